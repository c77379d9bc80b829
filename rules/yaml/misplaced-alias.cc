#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void MisplacedAlias(const Project& project, Report& report) {
  for (const PlacedEntry& placed : AllEntries(project)) {
    if (placed.role == FileRole::kCompat) continue;
    for (const YamlNode& child : placed.entry->node.children) {
      const Word& value = child.value;
      if (!IsOneOf(child.key.text, {"op", "backward_op", "backward"}) || !Contains(value.text, "("))
        continue;
      report
          .Add(kError, placed.entry->name.text, value.where,
               "`{}` gives a legacy name, which only op_compat may do", value.text)
          .Help(fmt::format("write `{}` here, and `{}` in op_compat.yaml",
                            Trim(value.text.substr(0, value.text.find('('))), value.text));
    }
  }
}

}  // namespace opmigrate::rules
