#include "rules/rule.h"
#include "rules/shared/change.h"

namespace opmigrate::rules {

void UnversionedAddition(const Change& change, Report& report) {
  for (const ChangedOperator& op : change.operators) {
    for (const Difference& added : op.differences) {
      if (added.aspect == Aspect::kVersion && !added.IsGain()) {
        op.Say(report, kError, added)
            .Help("saved programs count checkpoints, so only add new ones at the end");
      }
      const bool is_slot = added.aspect == Aspect::kSlotAdded;
      if (!is_slot && added.aspect != Aspect::kAttributeAdded) continue;
      const bool is_input = added.of_input;
      const Slot* slot = !is_slot   ? nullptr
                         : is_input ? op.New().Input(added.subject)
                                    : op.New().Output(added.subject);
      const Attribute* attribute = is_slot ? nullptr : op.New().Attr(added.subject);
      // A rename is reported once, as the loss of the old name.
      const bool renamed = std::ranges::any_of(op.differences, [&](const Difference& other) {
        return other.aspect == (is_slot ? Aspect::kSlotRemoved : Aspect::kAttributeRemoved) &&
               other.of_input == added.of_input && !op.Records(other.subject) &&
               (is_slot || op.Old().Attr(other.subject) != nullptr);
      });
      if (renamed || (is_slot ? slot->extra : attribute->extra)) continue;
      if (is_slot ? is_input && !slot->optional : !attribute->default_value) {
        report
            .Add(kError, op.after->name, added.second.where,
                 "`{}` has gained the {}, which saved programs lack and yet must give",
                 op.after->legacy_name, added.what)
            .Help(is_slot ? "make it optional" : "give it a default");
      } else if (!op.Records(added.subject)) {
        report
            .Add(kError, op.after->name, added.second.where,
                 "`{}` has gained the {} with no checkpoint", op.after->legacy_name, added.what)
            .Help(fmt::format(
                "add a checkpoint with `add_{} : {}` to op_version, or to its REGISTER_OP_VERSION",
                !is_slot   ? "attr"
                : is_input ? "input"
                           : "output",
                added.subject));
      }
    }
  }
}

}  // namespace opmigrate::rules
