#include "rules/rule.h"

namespace opmigrate::rules {

void Unread(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    for (const Word& part : file.facts->unread)
      report.Add(kWarning, "", part.where, "this goes unchecked: {}", part.text);
  }
  for (const auto& [name, op] : project.Operators()) {
    if (op.Schema() == nullptr) continue;
    for (const Unknown& unknown : op.Schema()->unknown) {
      report.Add(kNote, op.name, unknown.reason.where.Or(op.Schema()->where),
                 "`{}` is not checked for its {}: {}", name, NameOf(unknown.part),
                 unknown.reason.text);
    }
  }
}

}  // namespace opmigrate::rules
