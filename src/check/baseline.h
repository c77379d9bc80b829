#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"

namespace opmigrate {

inline constexpr std::string_view kBaselineFile = ".opmigrate-baseline.json";

// Throws Error if the text is no baseline.
std::vector<KnownFinding> ParseBaseline(std::string_view text);
// Sorted and without line numbers, so that the file changes only when the findings do.
std::string FormatBaseline(std::vector<KnownFinding> findings);

}  // namespace opmigrate
