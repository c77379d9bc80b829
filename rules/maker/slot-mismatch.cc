#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "rules/shared/pairing.h"

namespace opmigrate::rules {

void SlotMismatch(const Project& project, Report& report) {
  for (const Pairing& pairing : Pairings(project)) {
    const Definition& definition = *pairing.definition;
    if (definition.is_backward) continue;
    const bool translated = Feeds(project, definition, kPir);
    for (const Difference& difference : pairing.differences) {
      const Aspect aspect = difference.aspect;
      if (aspect != Aspect::kList && aspect != Aspect::kOptional &&
          aspect != Aspect::kIntermediate && aspect != Aspect::kExtra)
        continue;
      const bool is_input = difference.of_input;
      const Slot* slot = is_input ? pairing.yaml.Input(difference.subject)
                                  : pairing.yaml.Output(difference.subject);
      if (slot == nullptr || slot->yaml_name.empty()) continue;
      // An API may ask for more than the operator does, and return what it likes. But a saved
      // program that omits a slot cannot be translated to an entry that requires it.
      // `Tensor[]` may mean one tensor array.
      const bool probable = (aspect == Aspect::kList && !slot->list) ||
                            (aspect == Aspect::kOptional && translated && !slot->optional);
      ReportArgument(pairing, difference, slot->yaml_name, probable, report);
    }
  }
}

}  // namespace opmigrate::rules
