#pragma once

#include <map>
#include <string>
#include <string_view>

namespace opmigrate {

// Each takes any bytes, and throws only if the result breaks a promise of its parser. Its seeds are
// in the folder of its name under tests/fixtures/fuzz.
using FuzzTarget = void (*)(std::string_view);
const std::map<std::string, FuzzTarget>& FuzzTargets();

}  // namespace opmigrate
