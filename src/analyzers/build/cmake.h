#pragma once

#include <string_view>

#include "model/facts.h"

namespace opmigrate {

// Finds the C++ files that a CMake file names with no variable or pattern.
void AnalyzeCMake(std::string_view path, std::string_view text, FileFacts& facts);

}  // namespace opmigrate
