#include "project/definition.h"

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

const Word* Mapped(const CompatEntry& compat, std::string_view name) {
  for (const auto* section : {&compat.outputs, &compat.attributes, &compat.inputs}) {
    for (const WordPair& pair : *section) {
      if (pair.from.text == name) return &pair.to;
    }
  }
  return nullptr;
}

// The generator renames `x_grad` after `x`, whatever op_compat says of `x_grad` itself.
std::string GradientName(const CompatEntry& compat, std::string_view name) {
  if (name.ends_with("_grad")) return GradientName(compat, WithoutSuffix(name, "_grad")) + "_grad";
  const Word* mapped = Mapped(compat, name);
  return mapped != nullptr ? mapped->text : std::string(name);
}

}  // namespace

std::vector<std::string> NamesOf(const std::vector<Argument>& arguments) {
  return Map(arguments, [](const Argument& argument) { return argument.name.text; });
}

std::vector<std::string> NamesOf(const Interface& interface) {
  std::vector<std::string> names = NamesOf(interface.inputs);
  Append(names, NamesOf(interface.attributes));
  Append(names, NamesOf(interface.outputs));
  return names;
}

std::string_view StemOf(std::string_view name) { return WithoutSuffix(name, "_"); }

const Argument* FindArgument(const std::vector<Argument>& arguments, std::string_view name) {
  return Find(arguments, name, [](const Argument& argument) { return NameOf(argument); });
}

std::string_view Definition::Stem() const { return StemOf(Name()); }

const Argument* Definition::FindArgument(std::string_view name) const {
  const Interface& interface = op->interface;
  for (const auto* list : {&interface.inputs, &interface.attributes, &interface.outputs}) {
    if (const Argument* argument = opmigrate::FindArgument(*list, name)) return argument;
  }
  return nullptr;
}

std::string Definition::LegacyArgument(std::string_view name) const {
  const bool is_attribute = opmigrate::FindArgument(op->interface.attributes, name) != nullptr;
  // Gradients past the first get legacy names only where op_compat lists them.
  const bool mapped = compat != nullptr && (order < 2 || compat->backward.size() >= order);
  if (!is_backward || is_attribute) {
    const Word* legacy = mapped ? Mapped(*compat, name) : nullptr;
    return legacy != nullptr ? legacy->text : std::string(name);
  }
  const std::string legacy = mapped ? GradientName(*compat, name) : std::string(name);
  return legacy.ends_with("_grad") ? std::string(WithoutSuffix(legacy, "_grad")) + "@GRAD" : legacy;
}

}  // namespace opmigrate
