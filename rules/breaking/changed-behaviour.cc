#include "rules/rule.h"
#include "rules/shared/change.h"

namespace opmigrate::rules {

namespace {

// A new or renamed InferMeta function is a refactoring; one that was there all along is not.
bool TurnsToAnother(const Change& change, const ChangedOperator& op) {
  return !change.before.Cpp().Prototypes(op.New().infer_meta.text).empty() &&
         !change.after.Cpp().Prototypes(op.Old().infer_meta.text).empty();
}

}  // namespace

void ChangedBehaviour(const Change& change, Report& report) {
  for (const ChangedOperator& op : change.operators) {
    for (const Difference& difference : op.differences) {
      const bool gained = difference.IsGain();
      switch (difference.aspect) {
        case Aspect::kGradient:
          // Another gradient operator has other slots, which need no telling one by one.
          if (difference.subject.empty() ? !gained
                                         : op.Old().gradient->op.text == op.New().gradient->op.text)
            op.Say(report, ErrorIf(difference.subject.empty() && difference.IsLoss()), difference);
          break;
        case Aspect::kInplace:
        case Aspect::kNoNeedBuffer:
          // Either lets the executor reuse memory that the kernel may still read.
          op.Say(report, gained ? kWarning : kNote, difference);
          break;
        case Aspect::kInferShape:
          op.Say(report, TurnsToAnother(change, op) ? kError : kNote, difference);
          break;
        case Aspect::kSignature:
        case Aspect::kChecker:
        case Aspect::kVarType:
        case Aspect::kComposite:
        case Aspect::kKernelDetail:
        case Aspect::kExtra:
          op.Say(report, kNote, difference);
          break;
        case Aspect::kUnknown:
          // What was unread before the change too is source/unread's to tell.
          if (difference.first.text != difference.second.text) {
            report.Add(kWarning, op.after->name, op.New().where,
                       "in `{}`, {} cannot be compared: it was {} and is now {}",
                       op.after->legacy_name, difference.what, difference.first.text,
                       difference.second.text);
          }
          break;
        default:
          break;
      }
    }
  }
}

}  // namespace opmigrate::rules
