#include "rules/rule.h"
#include "rules/shared/change.h"

namespace opmigrate::rules {

void ChangedArgument(const Change& change, Report& report) {
  for (const ChangedOperator& op : change.operators) {
    for (const Difference& difference : op.differences) {
      const Aspect aspect = difference.aspect;
      const Attribute* old = op.Old().Attr(difference.subject);
      // Where there was no default or no tensor form, no saved program can have relied on one.
      const bool widens =
          old != nullptr && ((aspect == Aspect::kDefault && !old->default_value) ||
                             (aspect == Aspect::kSupportTensor && !old->support_tensor));
      if (widens || op.Records(difference.subject) ||
          !Has(std::array{Aspect::kList, Aspect::kOptional, Aspect::kIntermediate, Aspect::kType,
                          Aspect::kDefault, Aspect::kSupportTensor},
               aspect))
        continue;
      op.Say(report, kError, difference)
          .Help("undo it, or record it with a checkpoint in op_version");
    }
  }
}

}  // namespace opmigrate::rules
