#include "rules/rule.h"

namespace opmigrate::rules {

void FluidDtype(const Project& project, Report& report) {
  for (const Kernel& kernel : project.Kernels()) {
    const std::string_view path = kernel.Where().path;
    if (!kernel.IsFunction() || !Contains(path, "/kernels/")) continue;
    for (const Word& type : kernel.dtypes) {
      if (!Contains(type.text, "platform::") && !type.text.starts_with("plat::")) continue;
      const std::string own =
          fmt::format("{}::dtype::{}", Contains(path, "/pten/") ? "pten" : "phi",
                      type.text.substr(type.text.find("::", type.text.find("plat")) + 2));
      const Draft draft =
          report.Add(kWarning, kernel.name, type.where, "the {} kernel `{}` uses fluid's name `{}`",
                     kernel.backend, kernel.name, type.text);
      draft.Help(fmt::format("write `{}`: phi must not depend on fluid", own));
      if (!kernel.registration->macro_made) draft.Fix({type.where, own});
    }
  }
}

}  // namespace opmigrate::rules
