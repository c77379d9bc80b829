#pragma once

#include <string>
#include <vector>

#include "project/project.h"

namespace opmigrate {

// The arguments, as C++, of the call whose function is named at `callee`; none if no call is there.
std::vector<std::string> ArgumentsAt(const Project& project, const Location& callee);

}  // namespace opmigrate
