#pragma once

#include <string_view>

#include "model/facts.h"

namespace opmigrate {

// A comment after code covers its own line, and one on a line of its own the next line of code.
// Where that line starts a YAML entry or a C++ declaration, it covers all of that; so this runs
// after the other facts are in.
void FindSuppressions(std::string_view path, std::string_view text, FileFacts& facts);

}  // namespace opmigrate
