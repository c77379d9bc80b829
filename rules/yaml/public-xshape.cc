#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void PublicXShape(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    if (definition.is_backward || definition.family->overrides) continue;
    for (const Slot& output : definition.schema.outputs) {
      if (output.intermediate || output.list || output.yaml_name != "xshape") continue;
      report
          .Add(ErrorIf(Feeds(project, definition, kDygraph)), definition.Name(), output.where,
               "`{}` only carries a shape to the gradient, but is not `intermediate`",
               output.yaml_name)
          .Help(fmt::format("add `intermediate : {}`", output.yaml_name));
    }
  }
}

}  // namespace opmigrate::rules
