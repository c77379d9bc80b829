// Decides one case: runs it in every way there is, and compares.

#pragma once

#include <functional>
#include <string>

#include "plan.h"

namespace opmigrate::harness {

// Told, before anything runs that may crash or hang, what to report if it
// does. The message then names that code, and the index is its step.
using Checkpoint = std::function<void(const Result&)>;

// Only the first `step_limit` steps are run.
Result Judge(const Plan& plan, const Case& test, size_t step_limit, bool gpu,
             const Checkpoint& checkpoint);

}  // namespace opmigrate::harness
