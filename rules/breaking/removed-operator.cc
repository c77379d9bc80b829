#include "rules/rule.h"
#include "rules/shared/change.h"

namespace opmigrate::rules {

void RemovedOperator(const Change& change, Report& report) {
  auto is_gone = [&](const std::string& name) {
    const Operator* now = change.after.OperatorNamed(name);
    return now == nullptr || now->Schema() == nullptr;
  };
  for (const auto& [name, old] : change.before.Operators()) {
    if (old.Schema() == nullptr || !is_gone(name) || change.after.UnreadCppMayDefine(name) ||
        change.after.UnreadYamlMayDefine(old.name))
      continue;
    // A gradient goes with its forward operator, and is not reported apart.
    const HandWritten* forward = old.hand_written != nullptr ? old.hand_written->forward : nullptr;
    const Definition* parent = old.generated != nullptr ? old.generated->parent : nullptr;
    if ((forward != nullptr && is_gone(forward->schema.name)) ||
        (parent != nullptr && is_gone(parent->legacy_name)))
      continue;
    const Definition* const* renamed =
        Find(change.after.DefinitionsNamed(old.name), true,
             [](const Definition* item) { return item->generates && item->family->space.empty(); });
    if (renamed != nullptr) {
      report
          .Add(kError, old.name, (*renamed)->Where(), "the static operator `{}` is now called `{}`",
               name, (*renamed)->legacy_name)
          .Earlier(old.Schema()->where, "before this change")
          .Help(fmt::format("keep its name with `{} ({})` in op_compat", (*renamed)->Name(), name));
    } else {
      report
          .Add(kError, old.name, old.Schema()->where,
               "the static operator `{}` is gone, so programs that use it cannot be loaded", name)
          .InEarlierTree()
          .Help("if that is meant, add an exception for it to .opmigrate.yaml");
    }
  }
}

}  // namespace opmigrate::rules
