#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// Chooses the InferMeta of the entry of that order, once its kernel's parameters are drafted.
void DraftInferMeta(Draft& draft, size_t order);

}  // namespace opmigrate
