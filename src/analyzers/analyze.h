#pragma once

#include <vector>

#include "analyzers/cpp/headers.h"
#include "model/facts.h"

namespace opmigrate {

// The facts of each source, in order. `read` supplies the headers whose macros they use.
std::vector<FileFacts> Analyze(const std::vector<Source>& sources,
                               const HeaderMacros::Reader& read);

}  // namespace opmigrate
