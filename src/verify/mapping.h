#pragma once

#include <string>
#include <vector>

#include "verify/runtime/plan.h"
#include "verify/subject.h"
#include "verify/usage.h"

namespace opmigrate::verify {

// The kernel calls that the static graph makes for a usage: the forward one, then the gradients.
struct Mapping {
  std::vector<harness::Step> steps;
  // For each step, the index of the signature that it takes; -1 where there is none.
  std::vector<int> branches;
};

Mapping MapUsage(const Subject& subject, const Chain& chain, const Usage& usage);

// Both sides' calls, for the harness.
harness::Case MakeCase(const Subject& subject, const NamedUsage& named);

// Whether the dtype that the operator chooses can be worked out. If not, the kernel is run with the
// dtype of its first input.
bool ChoiceIsKnown(const OpSchema& schema);

}  // namespace opmigrate::verify
