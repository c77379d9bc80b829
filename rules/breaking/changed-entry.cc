#include "rules/rule.h"
#include "rules/shared/change.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

// The entry that the API or PIR is built from, where the static operator has another source.
const Definition* EntryFor(const Project& project, const std::string& name, const Definition& like,
                           Feed feed) {
  for (const Definition* definition : project.DefinitionsNamed(name)) {
    if (definition->Name() == name && definition->family->space == like.family->space &&
        !definition->is_backward && !definition->family->overrides &&
        Feeds(project, *definition, feed))
      return definition;
  }
  return nullptr;
}

// Under the entry's own names, since op_compat means nothing to the API.
OpSchema UnderOwnNames(const Definition& definition) {
  OpSchema schema{definition.Name(), definition.Where()};
  auto own = [](const auto& items) {
    auto kept = Filter(items, [](const auto& item) { return !item.yaml_name.empty(); });
    for (auto& item : kept) {
      item.name = item.yaml_name;
      item.extra = false;
    }
    return kept;
  };
  schema.inputs = own(definition.schema.inputs);
  schema.outputs = own(definition.schema.outputs);
  schema.attributes = own(definition.schema.attributes);
  for (Attribute& attribute : schema.attributes) {
    attribute.type = attribute.yaml_type;
    attribute.support_tensor = false;
  }
  return schema;
}

}  // namespace

void ChangedEntry(const Change& change, Report& report) {
  for (const Definition& old : change.before.Definitions()) {
    if (old.is_backward || old.generates || old.family->overrides || !old.op->interface.readable)
      continue;
    const bool pir = Feeds(change.before, old, kPir);
    const Definition* now = EntryFor(change.after, old.Name(), old, pir ? kPir : kDygraph);
    // An entry that comes to generate the static operator is compared as that.
    if (now == nullptr || now->generates || now->op == old.op || !now->op->interface.readable ||
        EntryFor(change.before, old.Name(), old, pir ? kPir : kDygraph) != &old ||
        Essence(now->op->entry.node) == Essence(old.op->entry.node))
      continue;
    for (const Difference& difference : Compare(UnderOwnNames(old), UnderOwnNames(*now))) {
      if (difference.IsGain() || difference.aspect == Aspect::kUnknown) continue;
      report
          .Add(ErrorIf(pir), now->Name(), difference.second.where,
               "in the {} `{}`, {} was {} and is now {}", pir ? "PIR operator" : "API", now->Name(),
               difference.what, difference.first.text, difference.second.text)
          .Earlier(difference.first.where, "before this change");
    }
  }
}

}  // namespace opmigrate::rules
