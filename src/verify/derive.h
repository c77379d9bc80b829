#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "verify/subject.h"
#include "verify/usage.h"

// Input for an operator, derived from its schema.
namespace opmigrate::verify {

// Guesses at the plainest valid use, likeliest first. There is at least one.
std::vector<Usage> PlainUsages(const Subject& subject, const std::string& dtype, size_t most);

// Gives the reason why each usage is not valid, or nothing to end the search.
using Referee = std::function<std::optional<std::vector<std::string>>(const std::vector<Usage>&)>;

// Puts guesses to the referee, in batches. A guess that draws a new reason has got past some check,
// so those that differ from it in one respect are tried next.
void SearchPlainUsage(const Subject& subject, const std::string& dtype, const Referee& referee);

// Departures from a valid use that together reach every attribute, optional input, tensor
// attribute and signature branch.
std::vector<NamedUsage> Variations(const Subject& subject, const Usage& plain,
                                   const std::string& dtype);

}  // namespace opmigrate::verify
