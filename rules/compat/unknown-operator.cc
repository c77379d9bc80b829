#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void UnknownCompatOperator(const Project& project, Report& report) {
  for (const CompatEntry& compat : project.CompatEntries()) {
    const Word& name = compat.entry.name;
    const Operator* legacy = project.OperatorNamed(StemOf(compat.legacy.text));
    const bool is_static = legacy != nullptr && legacy->hand_written != nullptr;
    if (!project.DefinitionsNamed(name.text).empty() || is_static ||
        project.UnreadYamlMayDefine(name.text) || project.UnreadCppMayDefine(compat.legacy.text))
      continue;
    // An entry may outlive its operator, for the sake of old programs. A misspelt one harms.
    const std::vector<std::string> nearest =
        Nearest(name.text, Filter(EntryNames(project, false), [&](const std::string& other) {
                  return project.CompatFor(other) == nullptr;
                }));
    report
        .Add(nearest.empty() ? kNote : kWarning, name.text, name.where,
             "op_compat has an entry for `{}`, which neither YAML nor C++ defines", name.text)
        .Suggest(name.text, nearest, "remove the entry")
        .WarnIfNew();
  }
}

}  // namespace opmigrate::rules
