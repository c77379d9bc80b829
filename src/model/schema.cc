#include "model/schema.h"

#include <fmt/format.h>

#include <array>
#include <map>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {

bool OpSchema::Knows(Part part) const { return !Has(unknown, part, &Unknown::part); }

const Slot* OpSchema::Input(std::string_view slot) const { return Find(inputs, slot, &Slot::name); }

const Slot* OpSchema::Output(std::string_view slot) const {
  return Find(outputs, slot, &Slot::name);
}

const Attribute* OpSchema::Attr(std::string_view attribute) const {
  return Find(attributes, attribute, &Attribute::name);
}

std::vector<std::string> OpSchema::DefaultDeciders() const {
  std::map<std::string, bool, std::greater<>> always_present;
  for (const Slot& input : inputs) always_present[input.name] = !input.optional;
  for (const Attribute& attribute : attributes) {
    if (attribute.support_tensor) always_present[attribute.name] = false;
  }
  std::vector<std::string> deciders;
  for (const auto& [slot, always] : always_present) {
    deciders.push_back(slot);
    if (always) break;
  }
  return deciders;
}

std::string_view NameOf(Part part) {
  static constexpr std::array kNames = {
      "slots and attributes", "kernel choice", "input placement", "kernel signature",
      "InferShape",           "inferers",      "gradient",        "versions"};
  return kNames.at(static_cast<size_t>(part));
}

std::string_view NameOf(Transform transform) {
  static constexpr std::array kNames = {
      "moved to the kernel's backend", "left where it is", "moved and cast to the kernel's dtype",
      "moved, and cast if the kernel is complex", "converted by custom code"};
  return kNames.at(static_cast<size_t>(transform));
}

std::string DescribeDtype(const OpSchema& schema) {
  const KernelKey& key = schema.kernel_key;
  switch (key.dtype) {
    case KernelKey::Dtype::kDefault: {
      const std::vector<std::string> deciders = schema.DefaultDeciders();
      if (deciders.empty()) return "that of no input";
      return fmt::format("that of `{}`", Join(deciders, "`, else `"));
    }
    case KernelKey::Dtype::kInput:
      return fmt::format("that of `{}`", key.first);
    case KernelKey::Dtype::kComplexInput:
      return fmt::format("the complex form of that of `{}`", key.first);
    case KernelKey::Dtype::kAttribute:
      return fmt::format("the attribute `{}`", key.first);
    case KernelKey::Dtype::kAttributeOrInput:
      return fmt::format("the attribute `{}`, else that of `{}`", key.first, key.second);
    case KernelKey::Dtype::kConstant:
      return fmt::format("always `{}`", key.first);
    case KernelKey::Dtype::kPromoted:
      return fmt::format("promoted from `{}` and `{}`", key.first, key.second);
    case KernelKey::Dtype::kCustom:
      break;
  }
  return "chosen by custom code";
}

std::string DescribeBackend(const KernelKey& key) {
  std::string text = "chosen by custom code";
  if (key.backend == KernelKey::Backend::kCurrent) text = "the current place";
  if (key.backend == KernelKey::Backend::kInput) text = "that of `" + key.backend_source + "`";
  if (key.backend == KernelKey::Backend::kFixed) text = "always `" + key.backend_source + "`";
  return key.force_cpu ? text + ", or the CPU under `force_cpu`" : text;
}

std::string ToString(const Signature& signature) {
  auto list = [](const std::vector<Alternatives>& arguments) {
    return Join(Map(arguments, [](const Alternatives& names) { return Join(Texts(names), "|"); }));
  };
  const bool both = !signature.inputs.empty() && !signature.attributes.empty();
  return fmt::format("{}({}{}{}) -> {}", signature.kernel.text, list(signature.inputs),
                     both ? "; " : "", list(signature.attributes), list(signature.outputs));
}

std::string ToString(const Binding& binding) {
  static constexpr std::array kCalls = {"Input", "Output", "OutputGrad", "InputGrad"};
  if (binding.source == Binding::Source::kUnknown) return "?";
  return fmt::format("{}(\"{}\"{})", kCalls.at(static_cast<size_t>(binding.source)),
                     binding.forward_slot, binding.keeps_empty ? ", false" : "");
}

}  // namespace opmigrate
