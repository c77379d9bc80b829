#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// Adds to the plan each way in which the operators that `after` generates differ from the draft's
// hand-written ones.
void FindLosses(Draft& draft, const Project& after);

// Blocks the draft if the edits that led to `after` broke a file or changed an operator that is not
// among `migrated`.
void InspectBystanders(Draft& draft, const Strings& migrated, const Project& after);

}  // namespace opmigrate
