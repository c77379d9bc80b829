#pragma once

#include <vector>

#include "rewriters/dead_code.h"
#include "rewriters/draft.h"

// Takes the hand-written C++ away.
namespace opmigrate {

// The registrations whose place the generated code takes.
std::vector<const Registration*> ReplacedRegistrations(const Draft& draft);

// Adds what stands in the way of removing the draft's C++, and what goes with it unasked.
void InspectRemoval(Draft& draft, const DeadCode& dead);

// Removes the dead code, and the include lines and CMake words that name removed files. `library`
// is the CMake target that the operators are built into from now on.
void RemoveDeadCode(const Project& project, const DeadCodeFinder& finder, const DeadCode& dead,
                    std::string_view library, Migration& migration);

}  // namespace opmigrate
