#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "rules/shared/pairing.h"

namespace opmigrate::rules {
namespace {

// The translator has mappings of its own, and code of its own for operators that it renames freely.
bool IsTranslatedAnyway(const Project& project, const Definition& definition,
                        const std::string& name, const std::string& legacy) {
  return !definition.generates &&
         (Folded(name) != Folded(legacy) ||
          (GeneratorNames(project, "/op_compat_gen.py", definition.legacy_name) &&
           GeneratorNames(project, "/op_compat_gen.py", legacy)));
}

void CheckAgainstMaker(const Project& project, const Pairing& pairing, Report& report) {
  const Definition& definition = *pairing.definition;
  // Names matter where a saved program is translated for PIR, or the generator builds from it.
  if (definition.is_backward ||
      !(definition.generates || (definition.compat != nullptr && Feeds(project, definition, kPir))))
    return;
  auto check = [&](const auto& items, const auto& theirs, std::string_view section) {
    for (const auto& item : items) {
      if (item.yaml_name.empty() || Lookup(pairing.unmapped, item.name) != item.yaml_name ||
          IsTranslatedAnyway(project, definition, item.yaml_name, item.name) ||
          definition.LegacyArgument(item.yaml_name) != item.yaml_name)
        continue;
      report
          .Add(ErrorIf(definition.generates), definition.Name(),
               definition.compat != nullptr ? definition.compat->entry.KeyAt(section) : item.where,
               "op_compat does not map `{}` to `{}`, its name in the Maker", item.yaml_name,
               item.name)
          .Also(item.where, "the YAML's name")
          .Also(Find(theirs, item.name, &std::decay_t<decltype(item)>::name)->where, "the Maker's")
          .Help(fmt::format("add `{} : {}` under `{}`", item.yaml_name, item.name, section));
    }
  };
  check(pairing.yaml.inputs, pairing.Maker().inputs, "inputs");
  check(pairing.yaml.outputs, pairing.Maker().outputs, "outputs");
  check(pairing.yaml.attributes, pairing.Maker().attributes, "attrs");
}

// Where a static-only entry is the operator, PIR's entry has to arrive at the same names.
void CheckAgainstStaticEntry(const Project& project, const Operator& op, const Definition& other,
                             Report& report) {
  const OpSchema& real = op.generated->schema;
  if (&other == op.generated || other.is_backward || other.compat == nullptr ||
      !Feeds(project, other, kPir) || other.family->overrides)
    return;
  for (const Attribute& attribute : other.schema.attributes) {
    if (real.Attr(attribute.name) != nullptr || attribute.name != attribute.yaml_name ||
        Has(real.extra_attributes, attribute.name, &Attribute::name))
      continue;
    const std::vector<std::string> meant = Nearest(
        attribute.name,
        Filter(Map(real.attributes, &Attribute::name),
               [&](const std::string& name) { return other.schema.Attr(name) == nullptr; }));
    if (meant.empty()) continue;
    report
        .Add(kWarning, other.Name(), attribute.where,
             "op_compat does not map `{}` to `{}`, its name in the static operator", attribute.name,
             meant[0])
        .Also(real.Attr(meant[0])->where, "the static operator's name")
        .Also(other.compat->entry.name.where, "the op_compat entry");
  }
}

}  // namespace

void MissingMapping(const Project& project, Report& report) {
  for (const Pairing& pairing : Pairings(project)) CheckAgainstMaker(project, pairing, report);
  for (const auto& [name, op] : project.Operators()) {
    if (op.generated == nullptr) continue;
    for (const Definition* other : op.definitions)
      CheckAgainstStaticEntry(project, op, *other, report);
  }
}

}  // namespace opmigrate::rules
