#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "verify/object_cache.h"

namespace opmigrate::verify {

struct Options {
  std::string against = "HEAD";
  std::string dtype;            // A dtype, `all`, or empty for the kernel's most usual one.
  std::filesystem::path cases;  // Empty for .opmigrate/cases/<legacy name>.yaml, if it exists.
  std::string only_case;
  int64_t seed = 0;
  int64_t timeout_seconds = 20;
  bool gpu = true;
  std::filesystem::path cache;  // For objects and the generator's output.
  Progress progress = [](const std::string&) {};
};

}  // namespace opmigrate::verify
