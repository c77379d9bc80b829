#pragma once

#include "rewriters/draft.h"

// A GetExpectedKernelType that no YAML key can say lives on in get_expected_kernel_func.{h,cc}.
namespace opmigrate {

// The name of a function there that does what the override does, adding one to the draft if need
// be. Empty if the override cannot leave its class, or the tree has no such file.
std::string DraftKeyFunction(Draft& draft, const Link& link);

std::vector<Edit> KeyFunctionEdits(const Project& project, std::string_view file,
                                   const std::vector<KeyFunction>& functions);

}  // namespace opmigrate
