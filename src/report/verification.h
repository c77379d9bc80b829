#pragma once

#include <string>
#include <vector>

#include "verify/result.h"

// What `verify` found. `options` are those that the command which repeats a failure must be given.
namespace opmigrate {

std::string VerificationText(const verify::Result& result, const std::vector<std::string>& options);
std::string VerificationJson(const std::vector<verify::Result>& results, const verify::Sdk& sdk,
                             const std::vector<std::string>& options);

}  // namespace opmigrate
