#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "rules/shared/pairing.h"

namespace opmigrate::rules {

void InfererMismatch(const Project& project, Report& report) {
  for (const Pairing& pairing : Pairings(project)) {
    const Definition& definition = *pairing.definition;
    for (const Difference& difference : pairing.differences) {
      const Slot* input = pairing.yaml.Input(difference.subject);
      bool probable = false;
      if (difference.aspect == Aspect::kNoNeedBuffer) {
        if (input == nullptr) continue;
        // Only the dynamic graph's gradients keep tensors alive for want of it.
        probable =
            definition.is_backward && Feeds(project, definition, kDygraph) && difference.IsLoss();
      } else if (difference.aspect != Aspect::kInplace &&
                 difference.aspect != Aspect::kInferShape) {
        continue;
      }
      report
          .Add(probable || (definition.generates && difference.aspect != Aspect::kInferShape)
                   ? kWarning
                   : kNote,
               pairing.Name(), difference.second.where, "{}",
               Worded(difference, input != nullptr ? input->yaml_name : ""))
          .Also(difference.first.where, "the C++ side");
    }
  }
}

}  // namespace opmigrate::rules
