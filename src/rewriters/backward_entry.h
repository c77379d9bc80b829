#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// The `forward` line and the arguments of the gradient of that order, or its `invoke`.
void DraftBackward(Draft& draft, size_t order);

// The name that the generator gives to an argument of a gradient, once op_compat is written.
std::string GeneratedName(const Draft& draft, std::string_view argument);

}  // namespace opmigrate
