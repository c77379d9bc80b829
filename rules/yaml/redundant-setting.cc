#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void RedundantSetting(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    const OpEntry& op = *definition.op;
    std::vector<std::string> all = NamesOf(op.interface.inputs);
    Append(all, NamesOf(op.interface.attributes));
    if (op.kernel_parameters && Texts(*op.kernel_parameters) == all && !all.empty()) {
      report.Add(kNote, definition.Name(), op.entry.KeyAt("kernel.param"),
                 "`kernel.param` lists all the arguments in order, which is the default");
    }
    for (const auto* list : {&op.optional, &op.intermediate, &op.no_need_buffer}) {
      for (const Word& name : *list) {
        if (Find(*list, name.text, &Word::text) != &name)
          report.Add(kNote, definition.Name(), name.where, "`{}` is listed twice", name.text);
      }
    }
  }
  for (const CompatEntry& compat : project.CompatEntries()) {
    if (compat.legacy.text == compat.entry.name.text &&
        compat.legacy.where != compat.entry.name.where) {
      report.Add(kNote, compat.legacy.text, compat.legacy.where,
                 "the legacy name `{}` is the same as the new one", compat.legacy.text);
    }
  }
}

}  // namespace opmigrate::rules
