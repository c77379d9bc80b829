#include "rules/rule.h"

namespace opmigrate::rules {

void PublicXShape(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    if (definition.is_backward || definition.family->overrides) continue;
    for (const Slot& output : definition.schema.outputs) {
      if (output.intermediate || (output.name != "XShape" && output.yaml_name != "xshape"))
        continue;
      report
          .Add(ErrorIf(definition.generates), definition.Name(), output.where,
               "`{}` only carries a shape to the gradient, but is not `intermediate`",
               output.yaml_name)
          .Help(fmt::format("add `intermediate : {}`", output.yaml_name));
    }
  }
}

}  // namespace opmigrate::rules
