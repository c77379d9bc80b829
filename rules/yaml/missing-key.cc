#include "rules/rule.h"

namespace opmigrate::rules {

void MissingKey(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    const Entry& entry = definition.op->entry;
    auto has = [&](std::string_view path) { return entry.NodeAt(path) != nullptr; };
    auto require = [&](std::string_view path) {
      if (!has(path)) {
        report.Add(ErrorIf(path != "forward" || definition.family->feeds != kPir),
                   definition.Name(), definition.Where(), "`{}` has no `{}`", definition.Name(),
                   path);
      }
    };
    if (definition.family->overrides) continue;
    require("args");
    require("output");
    if (definition.is_backward) require("forward");
    // PIR's own operators may be implemented by hand.
    const bool needs_kernel =
        definition.family->feeds != kPir && !has("invoke") && (!has("composite") || has("kernel"));
    if (needs_kernel || has("kernel")) require("kernel.func");
    if (needs_kernel || has("infer_meta")) require("infer_meta.func");
  }
}

}  // namespace opmigrate::rules
