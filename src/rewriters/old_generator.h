#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// Schemas are read from YAML as the newest generator reads it. This adds a loss for each thing in
// the draft that the tree's own generator would pass over, refuse or get wrong.
void InspectGenerator(Draft& draft);

}  // namespace opmigrate
