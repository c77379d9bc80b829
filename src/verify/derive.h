#pragma once

#include <string>
#include <vector>

#include "verify/subject.h"
#include "verify/usage.h"

// Input for an operator, derived from its schema.
namespace opmigrate::verify {

// Guesses at the plainest valid use, likeliest first. There is at least one.
std::vector<Usage> PlainUsages(const Subject& subject, const std::string& dtype, size_t most);

// Departures from a valid use that together reach every attribute, optional input, tensor
// attribute and signature branch.
std::vector<NamedUsage> Variations(const Subject& subject, const Usage& plain,
                                   const std::string& dtype);

}  // namespace opmigrate::verify
