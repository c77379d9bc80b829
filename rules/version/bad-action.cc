#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

// Every name that the operator's arguments go by, new and legacy.
std::vector<std::string> NamesOfOperator(const Project& project, const std::string& name) {
  std::vector<std::string> names;
  auto add = [&](const OpSchema& schema) {
    Append(names, Map(schema.inputs, &Slot::name));
    Append(names, Map(schema.outputs, &Slot::name));
    Append(names, Map(schema.attributes, &Attribute::name));
    Append(names, Map(schema.extra_attributes, &Attribute::name));
    return schema.Knows(Part::kInterface);
  };
  for (const Definition* definition : project.DefinitionsNamed(name)) {
    const OpSchema* real = project.OperatorNamed(definition->legacy_name)->Schema();
    if (!add(definition->schema) || (real != nullptr && !add(*real))) return {};
    Append(names, NamesOf(definition->op->interface));
  }
  return names;
}

void CheckDefaults(const VersionEntry& version, const YamlNode& node, bool used, Report& report) {
  for (const YamlNode& child : node.children) CheckDefaults(version, child, used, report);
  const std::string& op = version.entry.name.text;
  const YamlNode* value = node.Get("default");
  const YamlNode* action = node.Get(node.Get("add_attr") != nullptr ? "add_attr" : "modify_attr");
  if (action == nullptr) return;
  if (value == nullptr) {
    report.Add(ErrorIf(used), op, action->key.where, "`{}` of `{}` has no `default`",
               action->key.text, action->value.text);
  } else if (!value->flow && IsOneOf(Folded(value->value.text), {"true", "false"})) {
    const std::string quoted = '"' + Folded(value->value.text) + '"';
    report
        .Add(ErrorIf(used), op, value->value.where,
             "the default of `{}` is a YAML boolean, which comes out capitalised in C++",
             action->value.text)
        .Help("write " + quoted)
        .Fix({value->value.where, quoted});
  }
}

}  // namespace

void BadAction(const Project& project, Report& report) {
  for (const VersionEntry& version : project.VersionEntries()) {
    const std::string& op = version.entry.name.text;
    CheckDefaults(version, version.entry.node,
                  Has(project.DefinitionsNamed(op), true, &Definition::generates), report);
    const std::vector<std::string> names = NamesOfOperator(project, op);
    std::vector<const VersionAction*> added;
    for (const Checkpoint& checkpoint : version.checkpoints) {
      for (const VersionAction& action : checkpoint.actions) {
        if (action.subject.empty() && action.action.text != "fix_bug")
          report.Add(kError, op, action.action.where, "`{}` names nothing", action.action.text);
        if (action.action.text.starts_with("add_")) added.push_back(&action);
        if (action.action.text.starts_with("delete_"))
          std::erase_if(added, [&](const VersionAction* item) {
            return item->subject.text == action.subject.text;
          });
      }
    }
    for (const VersionAction* action : added) {
      const Word& subject = action->subject;
      if (names.empty() || subject.empty() || Has(names, Folded(subject.text), Folded)) continue;
      report
          .Add(kWarning, op, subject.where, "a checkpoint adds `{}`, which `{}` does not have",
               subject.text, op)
          .Also(project.DefinitionsNamed(op)[0]->Where(), "the operator")
          .Suggest(subject.text, names);
    }
  }
}

}  // namespace opmigrate::rules
