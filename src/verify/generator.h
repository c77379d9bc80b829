#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "project/project.h"
#include "verify/options.h"

// Paddle's own static generator, run in scratch space on one operator's entries.
namespace opmigrate::verify {

struct Generated {
  std::string cannot_run;  // Why the generator could not be tried; empty if it was.
  std::string error;       // What it said, if it refused the YAML.
  std::string operators;   // C++
  std::string signatures;  // C++
};

bool HasGenerator(const Project& project);

// The first of `pythons` that has the generator's packages runs it. Results are cached.
Generated RunGenerator(const Project& project, const Definition& forward,
                       const std::vector<std::string>& pythons, const Options& options);

}  // namespace opmigrate::verify
