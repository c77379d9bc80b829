#include "rewriters/backward_entry.h"

#include <fmt/format.h>

#include "project/evaluator.h"
#include "rewriters/attributes.h"
#include "rewriters/chain.h"
#include "rewriters/forward_entry.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Source = Binding::Source;

std::string AliasOf(const Draft& draft, std::string_view name) {
  const DraftArgument* own = draft.links[0].entry.interface.With(&DraftArgument::name, name);
  if (own != nullptr && !own->legacy.empty()) return own->legacy;
  if (draft.compat == nullptr) return std::string(name);
  for (const auto* section :
       {&draft.compat->inputs, &draft.compat->attributes, &draft.compat->outputs}) {
    for (const WordPair& alias : *section) {
      if (alias.from.text == name) return alias.to.text;
    }
  }
  return std::string(name);
}

class BackwardDrafter {
 public:
  BackwardDrafter(Draft& draft, size_t order)
      : draft_(draft),
        order_(order),
        parent_(draft.links[order - 1]),
        link_(draft.links[order]),
        gradient_(*parent_.op->schema.gradient),
        base_(link_.base != nullptr ? link_.base->op : nullptr),
        line_(link_.entry.forward_line),
        interface_(link_.entry.interface) {}

  void Run() {
    link_.entry.forward = parent_.entry.name;
    Restate(&DraftInterface::inputs, &Interface::inputs);
    Restate(&DraftInterface::outputs, &Interface::outputs);
    Restate(&DraftInterface::attributes, &Interface::attributes);
    link_.invokes ? Invoke() : Call();
    if (base_ != nullptr) FollowBase();
    FillDefaults(interface_.attributes, link_.base);
  }

 private:
  // The `forward` line binds by position, but slots and attributes get their legacy names from the
  // names in it.
  void Restate(std::vector<DraftArgument> DraftInterface::*list,
               std::vector<Argument> Interface::*old_list) {
    const bool is_attribute = list == &DraftInterface::attributes;
    for (const DraftArgument& above : parent_.entry.interface.*list) {
      DraftArgument local{above.type, above.name, "", above.legacy};
      if (order_ > 1 && !is_attribute && above.name.ends_with("_grad"))
        local.name = "grad_" + std::string(WithoutSuffix(above.name, "_grad"));
      if (const Argument* old = Restated(above, old_list)) {
        local.base = old->name.text;
        if (old->type.text == "Scalar" && above.type.starts_with("Scalar(")) local.type = "Scalar";
        const bool used = link_.base->FindArgument(local.base) != nullptr ||
                          link_.base->FindArgument(local.base + "_grad") != nullptr;
        const bool same_name = AliasOf(draft_, local.base) == AliasOf(draft_, above.name) &&
                               !IsTensorAttribute(above.type);
        if (same_name || (order_ > 1 && !is_attribute) || link_.invokes ||
            (!used && !Reads(above.legacy)))
          local.name = local.base;
      }
      while (line_.With(&DraftArgument::name, local.name) != nullptr)
        local.name = "fwd_" + local.name;
      (line_.*list).push_back(std::move(local));
    }
    if (!is_attribute) return;
    // The base may leave out trailing attributes.
    while (!line_.attributes.empty() && base_ != nullptr && line_.attributes.back().base.empty() &&
           !parent_.entry.interface.attributes[line_.attributes.size() - 1].base.empty() &&
           !Reads(line_.attributes.back().legacy) && !link_.invokes)
      line_.attributes.pop_back();
  }

  bool Reads(const std::string& legacy) const {
    return Has(link_.call.attributes, legacy, &PassedAttribute::name) ||
           Has(gradient_.inputs, legacy, &Binding::forward_slot) ||
           Has(gradient_.outputs, legacy, &Binding::forward_slot);
  }

  const Argument* Restated(const DraftArgument& above,
                           std::vector<Argument> Interface::*list) const {
    if (base_ == nullptr) return nullptr;
    const std::vector<Argument>& all = parent_.base->op->interface.*list;
    const Argument* old = FindArgument(all, above.base);
    const std::vector<Argument>& restated = base_->forward_interface.*list;
    const size_t position = old != nullptr ? old - all.data() : restated.size();
    return position < restated.size() ? &restated[position] : nullptr;
  }

  // Null where the slot is not among the arguments of the entry above.
  const DraftArgument* LocalOf(const Binding& binding) const {
    if (binding.source == Source::kUnknown) return nullptr;
    const bool of_input = binding.source == Source::kInput || binding.source == Source::kInputGrad;
    return Find(of_input ? line_.inputs : line_.outputs, binding.forward_slot,
                &DraftArgument::legacy);
  }

  DraftArgument Bound(const Binding& binding, const DraftArgument& local) const {
    const std::string suffix =
        binding.source == Source::kInput || binding.source == Source::kOutput ? "" : "_grad";
    DraftArgument argument{local.type, local.name + suffix, "", binding.slot};
    if (base_ == nullptr || local.base.empty()) return argument;
    const Interface& own = base_->interface;
    if (FindArgument(binding.source == Source::kInputGrad ? own.outputs : own.inputs,
                     local.base + suffix) != nullptr)
      argument.base = local.base + suffix;
    return argument;
  }

  void Bind(const Binding& binding, bool is_output, bool needed) {
    std::vector<DraftArgument>& arguments = is_output ? interface_.outputs : interface_.inputs;
    if (Has(arguments, binding.slot, &DraftArgument::legacy)) return;
    const DraftArgument* local = LocalOf(binding);
    // An invoked operator may write to an input, as to an XShape.
    const bool writes_input = link_.invokes && is_output && binding.source == Source::kInput;
    if (local == nullptr ||
        (is_output != (binding.source == Source::kInputGrad) && !writes_input)) {
      if (!needed) return;
      return draft_.Block(
          "gradient",
          fmt::format("a backward entry cannot say what the grad maker passes as `{}`",
                      binding.slot),
          binding.where,
          "pass an input, an output or an output's gradient, and receive only inputs' gradients");
    }
    const DraftArgument argument = Bound(binding, *local);
    if (interface_.With(&DraftArgument::name, argument.name) != nullptr) return;
    // What neither the kernel nor the dygraph gradient reads is only kept alive for nothing.
    if (!needed && !is_output && base_ != nullptr && argument.base.empty()) return;
    arguments.push_back(argument);
    const Parameter* parameter = link_.call.ParameterFor(Parameter::Role::kInput, binding.slot);
    const bool may_be_absent = Has(Lookup(parent_.entry.keys, "optional"), Above(*local).name);
    const bool optional =
        argument.base.empty()
            ? !is_output && (parameter != nullptr ? parameter->optional : may_be_absent)
            : Has(base_->optional, argument.base, &Word::text);
    if (!link_.invokes && (optional || (binding.conditional && may_be_absent && !is_output)))
      link_.entry.keys["optional"].push_back(argument.name);
    if (is_output && binding.keeps_empty && !link_.invokes &&
        (draft_.compat == nullptr ||
         !Has(draft_.compat->drop_empty_grad, argument.name, &Word::text)))
      draft_.compat_settings.push_back({"drop_empty_grad", argument.name, true});
  }

  const DraftArgument& Above(const DraftArgument& local) const {
    const DraftInterface& above = parent_.entry.interface;
    if (Has(line_.inputs, local.name, &DraftArgument::name))
      return above.inputs[&local - line_.inputs.data()];
    return above.outputs[&local - line_.outputs.data()];
  }

  bool IsNeededLater(const std::string& slot) const {
    const OpSchema& schema = link_.op->schema;
    const KernelKey& key = schema.kernel_key;
    if (Contains(key.first + " " + key.second + " " + key.backend_source, "\"" + slot + "\"") ||
        IsOneOf(slot, {key.first, key.second, key.backend_source}))
      return true;
    for (const Signature& branch : schema.signatures) {
      for (const Alternatives& names : branch.inputs) {
        if (Has(names, slot, &Word::text)) return true;
      }
    }
    if (!schema.gradient || order_ + 1 >= draft_.links.size()) return false;
    const Link& next = draft_.links[order_ + 1];
    auto reads = [&](const Binding& binding) {
      return binding.forward_slot == slot && (next.invokes || Has(next.call.inputs, binding.slot) ||
                                              Has(next.call.outputs, binding.slot));
    };
    return std::ranges::any_of(schema.gradient->inputs, reads) ||
           std::ranges::any_of(schema.gradient->outputs, reads);
  }

  void Call() {
    for (const bool is_output : {false, true}) {
      const std::vector<Binding>& bindings = is_output ? gradient_.outputs : gradient_.inputs;
      for (const std::string& slot : is_output ? link_.call.outputs : link_.call.inputs) {
        if (const Binding* binding = Find(bindings, slot, &Binding::slot))
          Bind(*binding, is_output, true);
      }
      for (const Binding& binding : bindings)
        Bind(binding, is_output,
             !is_output && LocalOf(binding) != nullptr && IsNeededLater(binding.slot));
    }
    for (const PassedAttribute& passed : link_.call.attributes) {
      AddAttribute(passed.name);
      const AttributeBinding* set =
          Find(gradient_.attributes, passed.name, &AttributeBinding::name);
      const DraftArgument* own = Find(interface_.attributes, passed.name, &DraftArgument::legacy);
      if (set == nullptr ||
          (set->value.IsConstant()
               ? own != nullptr && !Has(line_.attributes, own->name, &DraftArgument::name)
               : CopiedBy(*set) == set->name))
        continue;
      Refuse(*set);
    }
    const KernelKey& key = link_.op->schema.kernel_key;
    if (key.dtype == KernelKey::Dtype::kAttribute ||
        key.dtype == KernelKey::Dtype::kAttributeOrInput)
      AddAttribute(key.first);
    // An `invoke` can pass on only what the entry above it lists.
    if (order_ + 1 < draft_.links.size() && draft_.links[order_ + 1].invokes &&
        link_.op->schema.gradient->all_attributes) {
      for (const DraftArgument& attribute : line_.attributes) AddAttribute(attribute.legacy);
    }
  }

  void AddAttribute(const std::string& legacy) {
    if (Has(interface_.attributes, legacy, &DraftArgument::legacy)) return;
    const AttributeBinding* set = Find(gradient_.attributes, legacy, &AttributeBinding::name);
    const Parameter* parameter = link_.call.ParameterFor(Parameter::Role::kAttribute, legacy);
    if (const DraftArgument* local = Find(line_.attributes, legacy, &DraftArgument::legacy)) {
      const std::string& type =
          parent_.entry.interface.attributes[local - line_.attributes.data()].type;
      DraftArgument argument{type, local->name, "", legacy};
      if (const Argument* old = BaseAttribute(local->base, legacy)) {
        argument.base = old->name.text;
        if (IsTensorAttribute(old->type.text) == IsTensorAttribute(type))
          argument.type = old->type.text;
        if (argument.type == old->type.text) argument.value = old->default_value.text;
      }
      const bool needs_default =
          !interface_.attributes.empty() && !interface_.attributes.back().value.empty();
      if (needs_default && argument.value.empty() && argument.type == type)
        argument.value = parent_.entry.interface.attributes[local - line_.attributes.data()].value;
      interface_.attributes.push_back(std::move(argument));
    } else if (set != nullptr && set->value.IsConstant() && parameter != nullptr &&
               IsPlainType(parameter->type)) {
      const Argument* old = BaseAttribute(legacy, legacy);
      interface_.attributes.push_back({parameter->type, legacy,
                                       DefaultText(set->value, parameter->type), legacy,
                                       old != nullptr ? old->name.text : ""});
    }
  }

  // By its name in the `forward` line, else by the kernel parameter that it feeds.
  const Argument* BaseAttribute(const std::string& local, const std::string& legacy) const {
    if (base_ == nullptr) return nullptr;
    const std::vector<Argument>& own = base_->interface.attributes;
    if (const Argument* old = FindArgument(own, local)) return old;
    const PassedAttribute* passed = Find(link_.call.attributes, legacy, &PassedAttribute::name);
    if (passed == nullptr || own.size() != link_.call.attributes.size()) return nullptr;
    const Argument& old = own[passed - link_.call.attributes.data()];
    return FindArgument(base_->forward_interface.attributes, old.name.text) == nullptr ? &old
                                                                                       : nullptr;
  }

  void FollowBase() {
    const Interface& own = base_->interface;
    auto kept = [&](const Argument& old) {
      return interface_.With(&DraftArgument::base, old.name.text) != nullptr;
    };
    for (const Argument& old : own.attributes) {
      const DraftArgument* local = Find(line_.attributes, old.name.text, &DraftArgument::base);
      if (kept(old)) continue;
      if (local != nullptr && !local->legacy.empty()) {
        AddAttribute(local->legacy);
      } else if (draft_.keeps_base) {
        interface_.attributes.push_back(
            {old.type.text, old.name.text, old.default_value.text, "", old.name.text});
      }
    }
    for (const bool is_output : {false, true}) {
      for (const Argument& old : is_output ? own.outputs : own.inputs) {
        const bool gives_shape = !is_output && order_ == 1 && link_.op != nullptr &&
                                 link_.op->schema.infer_meta.empty() &&
                                 Has(KeyOf(*base_, "infer_meta.param"), old.name.text);
        if (kept(old) || !(draft_.keeps_base || gives_shape)) continue;
        const std::string_view stem = WithoutSuffix(old.name.text, "_grad");
        const DraftArgument* local = line_.With(&DraftArgument::base, stem);
        const std::string name =
            local != nullptr ? local->name + old.name.text.substr(stem.size()) : old.name.text;
        std::vector<DraftArgument>& arguments = is_output ? interface_.outputs : interface_.inputs;
        // A base for PIR may have no `forward` line to tie its arguments by.
        if (DraftArgument* namesake = Find(arguments, name, &DraftArgument::name)) {
          if (namesake->base.empty()) namesake->base = old.name.text;
          continue;
        }
        arguments.push_back({old.type.text, name, "", "", old.name.text});
        if (Has(base_->optional, old.name.text, &Word::text))
          link_.entry.keys["optional"].push_back(name);
      }
    }
    for (DraftArgument& output : interface_.outputs) {
      if (const Argument* old = FindArgument(own.outputs, output.base))
        output.value = link_.entry.Renamed(old->default_value.text, *base_).value_or("");
    }
    OrderLikeBase(interface_.inputs, own.inputs, link_.call.inputs);
    OrderLikeBase(interface_.attributes, own.attributes,
                  Map(link_.call.attributes, &PassedAttribute::name));
    OrderLikeBase(interface_.outputs, own.outputs, Map(interface_.outputs, &DraftArgument::legacy));
  }

  // The invoked operator's arguments, as the generator will see them.
  std::optional<EntryDraft> Target() const {
    if (gradient_.op.text == draft_.links[0].LegacyName()) return draft_.links[0].entry;
    const Operator& invoked = *draft_.project.OperatorNamed(gradient_.op.text);
    if (invoked.hand_written != nullptr) {
      Draft other = CollectChain(draft_.project, draft_.dialect, invoked);
      if (other.links[0].call.kernels.empty()) return std::nullopt;
      DraftForward(other);
      return other.links[0].entry;
    }
    const Definition* target = invoked.generated;
    EntryDraft entry{target->Name()};
    auto copy = [&](const Argument& argument) {
      return DraftArgument{argument.type.text, argument.name.text, argument.default_value.text,
                           target->LegacyArgument(argument.name.text)};
    };
    const Interface& own = target->op->interface;
    entry.interface = {Map(own.inputs, copy), Map(own.attributes, copy), Map(own.outputs, copy)};
    return entry;
  }

  void Invoke() {
    const std::optional<EntryDraft> target = Target();
    if (!target) {
      return draft_.Block(
          "gradient",
          fmt::format("its gradient is `{}`, which has no phi kernel, and the generator can invoke "
                      "only what it generates",
                      gradient_.op.text),
          gradient_.op.where,
          fmt::format("`opmigrate migrate {}` says what that one needs", gradient_.op.text));
    }
    Strings call = {std::string(StemOf(target->name))};
    for (const bool is_output : {false, true}) {
      for (const DraftArgument& slot :
           is_output ? target->interface.outputs : target->interface.inputs) {
        const Binding* binding =
            Find(is_output ? gradient_.outputs : gradient_.inputs, slot.legacy, &Binding::slot);
        if (binding != nullptr) Bind(*binding, is_output, true);
        if (binding != nullptr && !is_output && LocalOf(*binding) != nullptr)
          call.push_back(Bound(*binding, *LocalOf(*binding)).name);
        if (binding != nullptr) continue;
        draft_.Block(
            "gradient",
            fmt::format("its gradient is `{}` without `{}`, but `invoke` passes every tensor",
                        gradient_.op.text, slot.legacy),
            gradient_.op.where, "give the gradient an operator of its own");
      }
    }
    size_t set = call.size();
    for (const DraftArgument& attribute : target->interface.attributes) {
      const std::string value = InvokedWith(attribute);
      call.push_back(!value.empty()             ? value
                     : !attribute.value.empty() ? attribute.value
                                                : NeutralDefault(attribute.type));
      if (!value.empty()) set = call.size();
    }
    call.resize(std::max(
        set, std::min(call.size(), base_ != nullptr ? KeyOf(*base_, "invoke").size() : 0)));
    // The generator looks for a passed attribute at the same position among the operator's own.
    const size_t inputs = target->interface.inputs.size();
    for (size_t i = parent_.entry.interface.attributes.size(); i + inputs + 1 < call.size(); ++i) {
      const std::string& legacy = target->interface.attributes[i].legacy;
      if (!Has(line_.attributes, legacy, &DraftArgument::legacy)) continue;
      draft_.Block("gradient",
                   fmt::format("the generator fails on an `invoke` that has `{}` in a later "
                               "position than the operator has",
                               legacy),
                   gradient_.op.where, "give the gradient an operator of its own");
    }
    link_.entry.keys["invoke"] = SpelledLikeBase(std::move(call));
  }

  // The forward operator's attribute that a SetAttr passes on. Anything else would be lost, and
  // with it the gradient's value.
  std::string CopiedBy(const AttributeBinding& set) {
    const Value& value = set.value;
    if ((value.IsTerm("GetAttr") || value.IsTerm("Attr")) && value.items.size() == 1)
      return value.items[0].text;
    Refuse(set);
    return "";
  }

  void Refuse(const AttributeBinding& set) {
    draft_.Block(
        "gradient",
        fmt::format("the grad maker sets attribute `{}` to `{}`, which a backward entry cannot say",
                    set.name, ToString(set.value)),
        set.value.where.Or(gradient_.op.where),
        "pass the attribute on as it is, and let a gradient kernel work with it");
  }

  // Empty where the grad maker leaves the attribute to its default.
  std::string InvokedWith(const DraftArgument& attribute) {
    std::string copied = gradient_.all_attributes ? attribute.legacy : "";
    for (const AttributeBinding& set : gradient_.attributes) {
      if (set.name != attribute.legacy) continue;
      if (set.value.IsConstant())
        return DefaultText(set.value, attribute.type == "bool" ? "bool" : "");
      copied = CopiedBy(set);
    }
    if (!copied.empty()) AddAttribute(copied);
    const DraftArgument* own =
        copied.empty() ? nullptr : Find(interface_.attributes, copied, &DraftArgument::legacy);
    return own != nullptr ? own->name : "";
  }

  // The base's own call if it differs only in how it spells numbers.
  Strings SpelledLikeBase(Strings call) const {
    if (base_ == nullptr) return call;
    const Strings old = link_.entry.Inherited("invoke", *base_);
    const CppIndex& cpp = draft_.project.Cpp();
    const bool same =
        std::ranges::equal(call, old, [&](const std::string& a, const std::string& b) {
          // The text is pasted into `SetAttr`, where `0.0` would be a double.
          return a == b ||
                 (a.ends_with('f') == b.ends_with('f') && Contains(a, ".") == Contains(b, ".") &&
                  SameValue(EvaluateText(cpp, a, ""), EvaluateText(cpp, b, ""), "float") == true);
        });
    return same ? old : call;
  }

  Draft& draft_;
  size_t order_;
  const Link& parent_;
  Link& link_;
  const Gradient& gradient_;
  const OpEntry* base_;
  DraftInterface& line_;
  DraftInterface& interface_;
};

}  // namespace

void DraftBackward(Draft& draft, size_t order) { BackwardDrafter(draft, order).Run(); }

std::string GeneratedName(const Draft& draft, std::string_view argument) {
  const std::string_view stem = WithoutSuffix(argument, "_grad");
  return AliasOf(draft, stem) + (stem == argument ? "" : "@GRAD");
}

}  // namespace opmigrate
