#pragma once

#include <vector>

#include "analyzers/cpp/slice.h"

namespace opmigrate {

// Parses the slices with libclang, many to a translation unit, and fills in their bodies.
void ParseSlices(const std::vector<Slice>& slices);

}  // namespace opmigrate
