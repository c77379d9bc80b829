#include "rules/rule.h"
#include "rules/shared/change.h"

namespace opmigrate::rules {

void RemovedArgument(const Change& change, Report& report) {
  for (const ChangedOperator& op : change.operators) {
    for (const Difference& removed : op.differences) {
      const bool is_slot = removed.aspect == Aspect::kSlotRemoved;
      if ((!is_slot && removed.aspect != Aspect::kAttributeRemoved) || op.Records(removed.subject))
        continue;
      // Extras tune a backend, and a program that sets an unknown one still runs.
      const Attribute* attribute = op.Old().Attr(removed.subject);
      const bool extra = !is_slot && (attribute == nullptr || attribute->extra);
      const auto added = Filter(op.differences, [&](const Difference& other) {
        return other.aspect == (is_slot ? Aspect::kSlotAdded : Aspect::kAttributeAdded) &&
               other.of_input == removed.of_input;
      });
      const Difference* successor =
          Find(added, Folded(removed.subject),
               [](const Difference& other) { return Folded(other.subject); });
      if (successor == nullptr && added.size() == 1) successor = added.data();
      report
          .Add(ErrorIf(!extra), op.after->name,
               successor != nullptr ? successor->second.where : op.New().where,
               "`{}` has lost its {}", op.after->legacy_name, removed.what)
          .Earlier(removed.first.where, "before this change")
          .Help(successor != nullptr && op.after->hand_written == nullptr
                    ? fmt::format("if it is now `{0}`, map `{0} : {1}` in op_compat",
                                  successor->subject, removed.subject)
                    : "keep it, or record its removal with a checkpoint in op_version");
    }
  }
}

}  // namespace opmigrate::rules
