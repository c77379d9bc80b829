#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// Everything but the arguments, for the entry of that order: its kernels, InferMeta, kernel choice,
// input placement, inferers and gradient.
void DraftKeys(Draft& draft, size_t order);

}  // namespace opmigrate
