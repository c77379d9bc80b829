#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "verify/bundle.h"
#include "verify/harness.h"

namespace opmigrate::verify {

enum class Status : uint8_t {
  kPassed,
  kFailed,
  kSkipped,    // There was nothing to do.
  kUndecided,  // Something could not be read or run.
  kBuiltNotRun,
  kNotBuilt,
};

std::string_view NameOf(Status status);

struct GenerateResult {
  Status status = Status::kSkipped;
  std::string summary;
  std::vector<std::string> differences;  // Those that change what a program computes.
  std::vector<std::string> unknown;
  std::vector<std::string> notes;  // The other differences.
};

struct CaseResult {
  std::string name;
  std::string input;  // As an item of a cases file.
  std::string dtype;
  std::vector<std::string> kernels;
};

struct BackendResult {
  Device device = Device::kCpu;
  Status status = Status::kNotBuilt;
  std::string reason;                // Empty when it passed.
  std::vector<std::string> sources;  // The checkout's files that were compiled.
  std::vector<CaseResult> passed;
  std::optional<CaseResult> failed;
  std::vector<std::string> comparisons;
  std::vector<std::string> notes;
  std::string starting_cases;  // A cases file to edit, where no valid input could be derived.
};

struct Result {
  std::string name;
  std::string legacy_name;
  std::string compared;  // Which two definitions, or why only one.
  GenerateResult generate;
  BackendResult cpu;
  BackendResult gpu{.device = Device::kGpu};
  std::vector<BundleEntry> bundle;
};

// 1 if anything failed; else 2 unless the CPU passed and the definitions could be compared; else 1
// if the GPU is needed and did not run; else 0.
int ExitStatus(const std::vector<Result>& results, bool needs_gpu);

}  // namespace opmigrate::verify
