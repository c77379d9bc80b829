#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// Drafts an operator's entries and decides where they go. The dygraph API's entries serve the
// static operator too if they can do so unchanged in meaning; else it gets entries of its own.
Draft DraftOperator(const Project& project, const Dialect& dialect, const Operator& op);

}  // namespace opmigrate
