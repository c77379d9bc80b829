#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "verify/object_cache.h"
#include "verify/runtime/plan.h"
#include "verify/sdk.h"
#include "verify/sdk_sources.h"
#include "verify/subject.h"

// The library that holds an operator's kernels from the checkout and the code that calls them.
namespace opmigrate::verify {

enum class Device : uint8_t { kCpu, kGpu };

inline std::string NameOf(Device device) { return device == Device::kCpu ? "cpu" : "gpu"; }

// What harnesses are built with.
struct Toolchain {
  const Sdk& sdk;
  const SdkSources& sdk_sources;
  ObjectCache& cache;
};

struct Harness {
  std::filesystem::path library;
  // Changed sources of functions that the kernels may call, which would else be the SDK's.
  std::vector<std::string> helpers;
  bool same_source = false;  // The SDK was built from the very same files.
};

// Each kernel is built for those of `dtypes` that it has, or else for its most usual one. A GPU
// harness holds the CPU kernels too, to compare with. Throws BuildFailure.
Harness BuildHarness(const Subject& subject, const Toolchain& tools, Device device,
                     const std::vector<std::string>& dtypes);

// Throws Error if the harness cannot be started.
harness::Results RunHarness(const std::filesystem::path& library, const Sdk& sdk, Device device,
                            const harness::Plan& plan);

std::string PlanText(const harness::Plan& plan);

// The dtypes of a kernel, on the CPU if it runs there, the most usual first.
std::vector<std::string> DtypesOf(const KernelInfo& kernel);

}  // namespace opmigrate::verify
