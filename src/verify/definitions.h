#pragma once

#include <string>
#include <vector>

#include "project/project.h"
#include "verify/options.h"
#include "verify/result.h"
#include "verify/subject.h"

namespace opmigrate::verify {

// The stage Generate. `old_chain` may be empty. Where the tree has a generator, the C++ that it
// emits is what is compared, and it replaces `new_chain`.
GenerateResult CompareDefinitions(const Project& project, const Chain& old_chain, Chain& new_chain,
                                  const std::vector<std::string>& pythons, const Options& options);

// Whether the two are defined alike in every respect that is known.
bool SameDefinition(const Chain& first, const Chain& second);

}  // namespace opmigrate::verify
