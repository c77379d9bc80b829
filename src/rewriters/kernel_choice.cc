#include "rewriters/kernel_choice.h"

#include <fmt/format.h>

#include "rewriters/backward_entry.h"
#include "rewriters/key_functions.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

class KernelChoiceDrafter {
 public:
  KernelChoiceDrafter(Draft& draft, size_t order)
      : draft_(draft),
        order_(order),
        link_(draft.links[order]),
        schema_(link_.op->schema),
        key_(schema_.kernel_key),
        entry_(link_.entry) {}

  void Run() {
    const std::optional<Strings> data_type = DataType();
    // For `backend : out_grad` the generator asks for `Out_grad`, which no operator has.
    const bool by_input =
        key_.backend == KernelKey::Backend::kInput && !key_.backend_source.ends_with("@GRAD");
    const std::string backend = by_input ? InputName(key_.backend_source) : "";
    const bool has_keys = data_type && key_.details.empty() &&
                          (key_.backend == KernelKey::Backend::kCurrent || !backend.empty());
    if (!has_keys) link_.key_function = DraftKeyFunction(draft_, link_);
    if (!link_.key_function.empty()) {
      // The function overrides these for the static operator.
      for (const std::string key : {"kernel.data_type", "kernel.backend"}) {
        entry_.keys[key] = Filter(Inherited(key), [&](const std::string& item) {
          return draft_.keeps_base || !entry_.IsStray(item);
        });
      }
      return;
    }
    entry_.keys["kernel.data_type"] =
        data_type ? Preferred(*data_type) : Inherited("kernel.data_type");
    if (!backend.empty()) entry_.keys["kernel.backend"] = {backend};
    if (backend.empty() && draft_.keeps_base)
      entry_.keys["kernel.backend"] = Inherited("kernel.backend");
    if (key_.force_cpu) entry_.keys["kernel.force_backend"] = {"force_cpu"};
    if (order_ == 0 && key_.dtype == KernelKey::Dtype::kPromoted &&
        (draft_.compat == nullptr || draft_.compat->complex_promote.empty()))
      draft_.compat_settings.push_back(
          {"complex_promote", fmt::format("[{}, {}]", key_.first, key_.second)});
  }

 private:
  Strings Inherited(std::string_view key) const {
    return link_.base != nullptr ? entry_.Inherited(key, *link_.base->op) : Strings();
  }

  static std::string NameAmong(const std::vector<DraftArgument>& list, const std::string& legacy) {
    const DraftArgument* argument = Find(list, legacy, &DraftArgument::legacy);
    return argument != nullptr ? argument->name : "";
  }
  std::string InputName(const std::string& legacy) const {
    return NameAmong(entry_.interface.inputs, legacy);
  }

  // Nothing where no `data_type` can say it.
  std::optional<Strings> DataType() const {
    using Dtype = KernelKey::Dtype;
    const std::string attribute = NameAmong(entry_.interface.attributes, key_.first);
    Strings candidates;
    switch (key_.dtype) {
      case Dtype::kDefault:
        return candidates;
      case Dtype::kPromoted:
        return order_ == 0 ? std::optional(candidates) : std::nullopt;
      case Dtype::kCustom:
        return std::nullopt;
      case Dtype::kConstant:
        return Strings{"DataType::" + key_.first};
      case Dtype::kComplexInput:
        if (InputName(key_.first).empty()) return std::nullopt;
        return Strings{"complex(" + InputName(key_.first) + ")"};
      case Dtype::kInput:
        candidates = {InputName(key_.first)};
        break;
      case Dtype::kAttribute:
        candidates = {attribute};
        break;
      case Dtype::kAttributeOrInput:
        candidates = {attribute, InputName(key_.second)};
    }
    return Has(candidates, "") ? std::nullopt : std::optional(candidates);
  }

  // The input whose dtype a generated operator with this `data_type` always takes; else empty.
  std::string Decider(const Strings& data_type) const {
    if (!data_type.empty())
      return data_type.size() == 1 &&
                     Has(entry_.interface.inputs, data_type[0], &DraftArgument::name)
                 ? data_type[0]
                 : "";
    OpSchema generated{.attributes = schema_.attributes};
    for (const Slot& slot : schema_.inputs) {
      if (InputName(slot.name).empty() && slot.optional && order_ == 0)
        generated.inputs.push_back(slot);
    }
    for (const PassedAttribute& passed : link_.call.attributes) {
      for (const std::string& companion : {passed.tensor, passed.tensors}) {
        if (!companion.empty()) generated.inputs.push_back({.name = companion, .optional = true});
      }
    }
    for (const DraftArgument& input : entry_.interface.inputs) {
      generated.inputs.push_back({.name = GeneratedName(draft_, input.name),
                                  .optional = Has(Lookup(entry_.keys, "optional"), input.name),
                                  .yaml_name = input.name});
    }
    const Strings deciders = generated.DefaultDeciders();
    const Slot* only = deciders.size() == 1 ? generated.Input(deciders[0]) : nullptr;
    return only != nullptr ? only->yaml_name : "";
  }

  // An override that whole families of operators share says nothing where the output is like the
  // only input, so that every tensor of the gradients has one dtype.
  bool IsBoilerplate() const {
    const Link& root = draft_.links[0];
    const DraftInterface& forward = root.entry.interface;
    if (forward.inputs.size() != 1 || forward.outputs.size() != 1 ||
        root.op->schema.inputs.size() != 1 ||
        !Has(Lookup(root.entry.keys, "infer_meta.func"), "UnchangedInferMeta") ||
        Has(root.op->schema.attributes, true, &Attribute::support_tensor))
      return false;
    const Class* own = link_.op->op_class.classes[0].type;
    return !Contains(Folded(own->name.text), Folded(root.LegacyName())) &&
           !Contains(Folded(own->name.text), Folded(root.entry.name));
  }

  // The base's own `data_type` where it comes to the same.
  Strings Preferred(const Strings& exact) const {
    const bool is_default = key_.dtype == KernelKey::Dtype::kDefault;
    const Strings deciders = schema_.DefaultDeciders();
    const std::string decider = !is_default            ? (exact.empty() ? "" : Decider(exact))
                                : deciders.size() == 1 ? InputName(deciders[0])
                                                       : "";
    Strings inherited = Inherited("kernel.data_type");
    if (link_.base != nullptr && !decider.empty() && (is_default || !inherited.empty()) &&
        Decider(inherited) == decider)
      return inherited;
    if (link_.base != nullptr && !decider.empty() && IsBoilerplate() &&
        (inherited.empty() || !Decider(inherited).empty())) {
      link_.has_one_dtype = true;
      return inherited;
    }
    if (is_default && draft_.keeps_base && link_.base != nullptr) return inherited;
    // A gradient's slots may be more or have other names, and the default goes by name.
    if (is_default && !decider.empty() && Decider({}) != decider) return {decider};
    return exact;
  }

  Draft& draft_;
  size_t order_;
  Link& link_;
  const OpSchema& schema_;
  const KernelKey& key_;
  EntryDraft& entry_;
};

}  // namespace

void DraftKernelChoice(Draft& draft, size_t order) { KernelChoiceDrafter(draft, order).Run(); }

}  // namespace opmigrate
