#pragma once

#include <string>
#include <vector>

#include "model/finding.h"

namespace opmigrate {

KnownFinding Known(const Finding& finding);

// Removes from `findings` those that `known` has, wherever they have moved to, and returns how
// many of `known` were not met. Each known one stands for one finding, of its severity or less.
size_t RemoveKnown(std::vector<Finding>& findings, const std::vector<KnownFinding>& known);

}  // namespace opmigrate
