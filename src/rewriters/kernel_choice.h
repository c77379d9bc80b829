#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// GetExpectedKernelType as keys of the entry of that order, or else as a function.
void DraftKernelChoice(Draft& draft, size_t order);

}  // namespace opmigrate
