#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// The operator and its gradients, each with its kernel call, its name and the entry that it is
// modelled on; and the blockers that show before anything is drafted.
Draft CollectChain(const Project& project, const Dialect& dialect, const Operator& op);

}  // namespace opmigrate
