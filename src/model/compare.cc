#include "model/compare.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::string Quoted(std::string_view text) {
  return text.empty() ? kAbsent : fmt::format("`{}`", text);
}

// The branches of one kernel as one signature, since a sig function may branch where the
// generator writes `?:`.
std::map<std::string, Signature> MergedSignatures(const OpSchema& schema) {
  std::map<std::string, Signature> merged;
  for (const Signature& branch : schema.signatures) {
    if (branch.for_infer_meta) continue;
    Signature& signature =
        merged.try_emplace(branch.kernel.text, Signature{branch.kernel}).first->second;
    for (auto group : {&Signature::inputs, &Signature::attributes, &Signature::outputs}) {
      (signature.*group).resize(std::max((signature.*group).size(), (branch.*group).size()));
      for (size_t i = 0; i < (branch.*group).size(); ++i) {
        Alternatives& names = (signature.*group)[i];
        for (const Word& name : (branch.*group)[i]) {
          if (!Has(names, name.text, &Word::text)) names.push_back(name);
        }
        std::ranges::sort(names, {}, &Word::text);
      }
    }
  }
  return merged;
}

bool SameNames(const Signature& a, const Signature& b) {
  auto same = [](const Alternatives& x, const Alternatives& y) {
    return std::ranges::equal(x, y, {}, &Word::text, &Word::text);
  };
  return a.kernel.text == b.kernel.text && a.for_infer_meta == b.for_infer_meta &&
         std::ranges::equal(a.inputs, b.inputs, same) &&
         std::ranges::equal(a.attributes, b.attributes, same) &&
         std::ranges::equal(a.outputs, b.outputs, same);
}

std::string Summary(const Checkpoint& checkpoint) {
  return Join(Map(checkpoint.actions, [](const VersionAction& action) {
    return std::string(Trim(action.action.text + " " + action.subject.text));
  }));
}

class Comparison {
 public:
  Comparison(const OpSchema& first, const OpSchema& second) : first_(first), second_(second) {}

  std::vector<Difference> Run() {
    const bool whole = BothKnow(Part::kInterface);
    // A gradient's slots are compared where its grad maker binds them.
    if (!first_.is_gradient && !second_.is_gradient) {
      const size_t first = differences_.size();
      Slots("input", first_.inputs, second_.inputs, whole);
      for (size_t i = first; i < differences_.size(); ++i) differences_[i].of_input = true;
      Slots("output", first_.outputs, second_.outputs, whole);
      Attributes(whole);
    }
    if (BothKnow(Part::kKernelKey)) KernelKeys(whole);
    if (BothKnow(Part::kTransforms)) Placements();
    if (BothKnow(Part::kSignatures)) Signatures();
    if (BothKnow(Part::kInferShape)) InferShapes();
    if (BothKnow(Part::kInferers)) Inferers();
    if (BothKnow(Part::kGradient)) Gradients();
    if (BothKnow(Part::kVersions)) Versions();
    return std::move(differences_);
  }

 private:
  // Records a difference unless both sides read the same.
  void Note(Aspect aspect, const std::string& subject, std::string what, Word a, Word b,
            bool custom = false) {
    if (a.text == b.text) return;
    a.where = a.where.Or(first_.where);
    b.where = b.where.Or(second_.where);
    differences_.push_back(
        {aspect, subject, std::move(what), std::move(a), std::move(b), false, custom});
  }

  bool BothKnow(Part part) {
    const Unknown* a = Find(first_.unknown, part, &Unknown::part);
    const Unknown* b = Find(second_.unknown, part, &Unknown::part);
    if (a == nullptr && b == nullptr) return true;
    auto state = [](const Unknown* unknown, const OpSchema& schema) {
      return unknown == nullptr
                 ? Word{"known", schema.where}
                 : Word{"unknown (" + unknown->reason.text + ")", unknown->reason.where};
    };
    differences_.push_back({Aspect::kUnknown, "", fmt::format("the {}", NameOf(part)),
                            state(a, first_), state(b, second_)});
    return false;
  }

  template <typename Item>
  void Flag(Aspect aspect, const std::string& what, const Item& a, const Item& b, bool Item::*flag,
            const char* set, const char* unset) {
    if (a.*flag == b.*flag) return;
    Note(aspect, a.name, what, {a.*flag ? set : unset, a.where}, {b.*flag ? set : unset, b.where});
  }

  void Slots(std::string_view side, const std::vector<Slot>& old, const std::vector<Slot>& now,
             bool whole) {
    for (const Slot& a : old) {
      const std::string what = fmt::format("{} `{}`", side, a.name);
      const Slot* b = Find(now, a.name, &Slot::name);
      if (b == nullptr) {
        if (whole) Note(Aspect::kSlotRemoved, a.name, what, {"present", a.where}, {kAbsent});
        continue;
      }
      Flag(Aspect::kList, what, a, *b, &Slot::list, "a list", "a single tensor");
      Flag(Aspect::kOptional, what, a, *b, &Slot::optional, "optional", "required");
      Flag(Aspect::kIntermediate, what, a, *b, &Slot::intermediate, "intermediate",
           "not intermediate");
      Flag(Aspect::kExtra, what, a, *b, &Slot::extra, "an extra", "not an extra");
    }
    for (const Slot& b : now) {
      if (whole && !Has(old, b.name, &Slot::name)) {
        Note(Aspect::kSlotAdded, b.name, fmt::format("{} `{}`", side, b.name), {kAbsent},
             {"present", b.where});
      }
    }
  }

  static const Attribute* AnyAttribute(const OpSchema& schema, const std::string& name) {
    const Attribute* declared = schema.Attr(name);
    return declared != nullptr ? declared : Find(schema.extra_attributes, name, &Attribute::name);
  }

  void Attributes(bool whole) {
    for (const auto* list : {&first_.attributes, &first_.extra_attributes}) {
      for (const Attribute& a : *list) {
        if (AnyAttribute(first_, a.name) != &a) continue;
        const std::string what = fmt::format("attribute `{}`", a.name);
        if (const Attribute* b = AnyAttribute(second_, a.name)) {
          OneAttribute(what, a, *b);
        } else if (whole) {
          Note(Aspect::kAttributeRemoved, a.name, what, {"present", a.where}, {kAbsent});
        }
      }
    }
    for (const Attribute& b : second_.attributes) {
      if (whole && AnyAttribute(first_, b.name) == nullptr) {
        Note(Aspect::kAttributeAdded, b.name, fmt::format("attribute `{}`", b.name), {kAbsent},
             {"present", b.where});
      }
    }
  }

  void OneAttribute(const std::string& what, const Attribute& a, const Attribute& b) {
    if (a.type != b.type)
      Note(Aspect::kType, a.name, what, {Quoted(a.type), a.where}, {Quoted(b.type), b.where});
    Flag(Aspect::kSupportTensor, what, a, b, &Attribute::support_tensor, "allowed to be a tensor",
         "never a tensor");
    Flag(Aspect::kExtra, what, a, b, &Attribute::extra, "an extra", "not an extra");

    std::optional<bool> same = a.default_value.has_value() == b.default_value.has_value();
    if (a.default_value && b.default_value) {
      same = SameValue(*a.default_value, *b.default_value, b.type == "float" ? b.type : a.type);
    }
    auto spelled = [](const Attribute& attribute) {
      const auto& value = attribute.default_value;
      return value ? Word{Quoted(ToString(*value)), value->where.Or(attribute.where)}
                   : Word{kAbsent, attribute.where};
    };
    if (same != true) {
      differences_.push_back({same.has_value() ? Aspect::kDefault : Aspect::kUnknown, a.name,
                              "the default of " + what, spelled(a), spelled(b)});
    }
    if (a.checkers.empty() && b.checkers.empty()) return;
    Sets(Aspect::kChecker, a.name, "the check {} on " + what, a.checkers, b.checkers, a.where,
         b.where);
  }

  // One difference for each word that only one side has. `what` has a `{}` for it.
  void Sets(Aspect aspect, const std::string& subject, const std::string& what,
            const std::vector<Word>& old, const std::vector<Word>& now, Location old_home = {},
            Location new_home = {}) {
    auto name = [&](const Word& word) {
      return std::string(what).replace(what.find("{}"), 2, Quoted(word.text));
    };
    for (const Word& a : old) {
      if (Has(now, a.text, &Word::text)) continue;
      Note(aspect, subject.empty() ? a.text : subject, name(a), {"present", a.where},
           {kAbsent, new_home});
    }
    for (const Word& b : now) {
      if (Has(old, b.text, &Word::text)) continue;
      Note(aspect, subject.empty() ? b.text : subject, name(b), {kAbsent, old_home},
           {"present", b.where});
    }
  }

  void KernelKeys(bool whole) {
    const KernelKey& a = first_.kernel_key;
    const KernelKey& b = second_.kernel_key;
    auto differ = [](std::string text, bool custom_differs) {
      return custom_differs ? "chosen by other custom code" : std::move(text);
    };
    using Dtype = KernelKey::Dtype;
    if (whole || (a.dtype != Dtype::kDefault && b.dtype != Dtype::kDefault)) {
      const bool custom = a.dtype == Dtype::kCustom && b.dtype == a.dtype && a.first != b.first;
      Note(Aspect::kKernelDtype, "", "the kernel's dtype", {DescribeDtype(first_), a.where},
           {differ(DescribeDtype(second_), custom), b.where},
           a.dtype == Dtype::kCustom || b.dtype == Dtype::kCustom);
    }
    const bool custom = a.backend == KernelKey::Backend::kCustom && b.backend == a.backend &&
                        a.backend_source != b.backend_source;
    Note(Aspect::kKernelBackend, "", "the kernel's backend", {DescribeBackend(a), a.where},
         {differ(DescribeBackend(b), custom), b.where},
         a.backend == KernelKey::Backend::kCustom || b.backend == KernelKey::Backend::kCustom);
    Sets(Aspect::kKernelDetail, "", "{} in the choice of kernel", a.details, b.details, a.where,
         b.where);
  }

  static Transform Effective(const Slot& slot, const std::string& backend) {
    return Has(slot.left_by, backend, &Word::text) && !Has(slot.moved_by, backend, &Word::text)
               ? Transform::kSkip
               : slot.transform;
  }

  void Placements() {
    for (const Slot& a : first_.inputs) {
      const Slot* b = second_.Input(a.name);
      if (b == nullptr) continue;
      // Only what reaches a kernel is converted, and each backend's registration has its say.
      std::set<std::string> seen;
      for (const auto* registrations : {&b->moved_by, &b->left_by}) {
        for (const Word& now : *registrations) {
          const Transform was = Effective(a, now.text);
          const Transform is = Effective(*b, now.text);
          if (was == is) continue;
          const Word* old = Find(a.left_by, now.text, &Word::text);
          if (old == nullptr) old = Find(a.moved_by, now.text, &Word::text);
          const bool has_kernel = !a.left_by.empty() || !a.moved_by.empty();
          if ((old == nullptr && has_kernel) || !seen.insert(now.text).second) continue;
          const Location before = old != nullptr ? old->where : a.where;
          Note(Aspect::kPlacement, a.name, fmt::format("on {}, input `{}`", now.text, a.name),
               {std::string(NameOf(was)), first_.transforms_where.Or(before)},
               {std::string(NameOf(is)), now.where},
               was == Transform::kCustom || is == Transform::kCustom);
        }
      }
    }
  }

  void Signatures() {
    if (std::ranges::equal(first_.signatures, second_.signatures, SameNames)) return;
    auto spelled = [](const OpSchema& schema) {
      std::vector<std::string> texts;
      for (const auto& [kernel, merged] : MergedSignatures(schema))
        texts.push_back(ToString(merged));
      return Word{texts.empty() ? kAbsent : Listed(texts),
                  texts.empty() ? Location{} : schema.signatures.front().where};
    };
    Note(Aspect::kSignature, "", "the kernel call", spelled(first_), spelled(second_));
  }

  void InferShapes() {
    auto spelled = [](const OpSchema& schema) {
      if (schema.infer_meta.empty() && schema.infer_shape.Known()) {
        return Word{"a hand-written InferShape", schema.infer_shape};
      }
      return Word{Quoted(schema.infer_meta.text), schema.infer_meta.where};
    };
    Note(Aspect::kInferShape, "", "shape inference", spelled(first_), spelled(second_));
    auto inference = [](const Word& word) {
      return Word{word.empty() ? kAbsent : "present", word.where};
    };
    Note(Aspect::kVarType, "", "a VarTypeInference", inference(first_.var_type_inference),
         inference(second_.var_type_inference));
  }

  void Inferers() {
    auto pairs = [](const OpSchema& schema) {
      return Map(schema.inplace, [](const WordPair& pair) {
        return Word{pair.from.text + " -> " + pair.to.text, pair.from.where};
      });
    };
    Sets(Aspect::kInplace, "", "the in-place pair {}", pairs(first_), pairs(second_));
    Sets(Aspect::kNoNeedBuffer, "", "`no_need_buffer` for {}", first_.no_need_buffer,
         second_.no_need_buffer);
  }

  void Gradients() {
    Note(Aspect::kComposite, "", "the composite gradient",
         {Quoted(first_.composite.text), first_.composite.where},
         {Quoted(second_.composite.text), second_.composite.where});
    const Gradient none;
    const Gradient& a = first_.gradient ? *first_.gradient : none;
    const Gradient& b = second_.gradient ? *second_.gradient : none;
    Note(Aspect::kGradient, "", "the gradient operator", {Quoted(a.op.text), a.op.where},
         {Quoted(b.op.text), b.op.where});
    if (!first_.gradient || !second_.gradient) return;
    Bindings(fmt::format("`{}`'s input", a.op.text), a.inputs, b.inputs, b.op.where);
    Bindings(fmt::format("`{}`'s output", a.op.text), a.outputs, b.outputs, b.op.where);
    for (const AttributeBinding& old : a.attributes) {
      const AttributeBinding* now = Find(b.attributes, old.name, &AttributeBinding::name);
      const Value copied = Value::Term("GetAttr", {Value::String(old.name)});
      const Value& value = now != nullptr ? now->value : copied;
      const bool set = now != nullptr || b.all_attributes;
      if (set && SameValue(old.value, value, "float") == true) continue;
      Note(Aspect::kGradient, old.name, fmt::format("`{}`'s attribute `{}`", a.op.text, old.name),
           {Quoted(ToString(old.value)), old.value.where},
           {set ? Quoted(ToString(value)) : kAbsent, b.op.where});
    }
    for (const AttributeBinding& now : b.attributes) {
      const Attribute* copied = a.all_attributes ? first_.Attr(now.name) : nullptr;
      if (copied == nullptr || !now.value.IsConstant() ||
          Has(a.attributes, now.name, &AttributeBinding::name))
        continue;
      Note(Aspect::kGradient, now.name, fmt::format("`{}`'s attribute `{}`", a.op.text, now.name),
           {"the operator's", copied->where}, {Quoted(ToString(now.value)), now.value.where});
    }
  }

  void Bindings(const std::string& side, const std::vector<Binding>& old,
                const std::vector<Binding>& now, Location home) {
    for (const Binding& a : old) {
      const Binding* b = Find(now, a.slot, &Binding::slot);
      if (b != nullptr && ToString(a) == ToString(*b)) continue;
      Note(Aspect::kGradient, a.slot, fmt::format("{} `{}`", side, a.slot),
           {Quoted(ToString(a)), a.where},
           b != nullptr ? Word{Quoted(ToString(*b)), b->where} : Word{kAbsent, home});
    }
    for (const Binding& b : now) {
      if (Has(old, b.slot, &Binding::slot)) continue;
      Note(Aspect::kGradient, b.slot, fmt::format("{} `{}`", side, b.slot), {kAbsent},
           {Quoted(ToString(b)), b.where});
    }
  }

  void Versions() {
    auto spelled = [](const OpSchema& schema, size_t i) {
      if (i >= schema.versions.size()) return Word{kAbsent};
      return Word{Quoted(Summary(schema.versions[i])), schema.versions[i].note.where};
    };
    for (size_t i = 0; i < std::max(first_.versions.size(), second_.versions.size()); ++i) {
      Note(Aspect::kVersion, "", fmt::format("version checkpoint {}", i + 1), spelled(first_, i),
           spelled(second_, i));
    }
  }

  const OpSchema& first_;
  const OpSchema& second_;
  std::vector<Difference> differences_;
};

}  // namespace

std::string Difference::Describe(std::string_view first_side, std::string_view second_side) const {
  return fmt::format("{} is {} {} but {} {}", what, first.text, first_side, second.text,
                     second_side);
}

std::vector<Difference> Compare(const OpSchema& first, const OpSchema& second) {
  return Comparison(first, second).Run();
}

}  // namespace opmigrate
