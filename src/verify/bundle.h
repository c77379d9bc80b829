#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "verify/harness.h"

namespace opmigrate::verify {

// What one device ran, or would run.
struct BundleEntry {
  std::string op;
  Device device = Device::kCpu;
  std::filesystem::path library;
  harness::Plan plan;
};

// The files, by relative path, of a folder whose `run.sh` repeats these runs on another host.
std::map<std::string, std::string> BundleFiles(const std::vector<BundleEntry>& entries,
                                               const Sdk& sdk);

}  // namespace opmigrate::verify
