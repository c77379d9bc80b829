#pragma once

#include <string>

#include "rewriters/draft.h"

// Whether one entry can serve the static operator, the dygraph API and PIR.
namespace opmigrate {

// The family in which the base entries would also feed the static generator, and no other
// generator that they do not feed now. Null if there is none.
const Family* SharedHome(const Draft& draft);

// The first way in which the draft would change what the base entries mean; empty if there is none.
std::string WhyNotShared(const Draft& draft);

// A change to the dygraph API is a loss that can be accepted, but not one that breaks its build.
// `entry` is the link as the patched tree has it.
void InspectSharedEntry(Draft& draft, const Link& link, const Project& after,
                        const Definition& entry);

}  // namespace opmigrate
