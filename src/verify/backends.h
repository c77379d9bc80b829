#pragma once

#include <vector>

#include "verify/options.h"
#include "verify/result.h"
#include "verify/usage.h"

namespace opmigrate::verify {

// The stages Build and Run: fills in the result's backends and its bundle. `cases` are the
// user's; if there are none, input is derived.
void BuildAndRun(const Subject& subject, const std::vector<NamedUsage>& cases,
                 const Toolchain& tools, const Options& options, Result& result);

// Those that the options ask for, among the forward kernel's. Throws Error if it has no such dtype.
std::vector<std::string> DtypesToRun(const Subject& subject, const Options& options);

}  // namespace opmigrate::verify
