// Runs the steps of a case through phi. Nothing here exposes phi's types.

#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "plan.h"
#include "values.h"

namespace opmigrate::harness {

struct Setting {
  // Use the SDK's own kernel and InferMeta wherever it has them.
  bool released = false;
  bool gpu = false;
  char fill = '\xcd';  // Every byte of newly allocated host memory.
  int64_t input_seed = 0;
  int64_t kernel_seed = 1;  // For kernels that draw random numbers.
};

// Which code is about to run: it is blamed if the process dies.
enum class Code : char {
  kHarness = 'h',
  kInferMeta = 'i',
  kReleasedKernel = 'r',
  kCheckoutKernel = 'k',
};

struct StepOutcome {
  std::string kernel;  // With its dtype: "scale<float32>".
  std::string error;   // Why the step did not finish; empty if it did.
  // The error cannot be put down to unsuitable input.
  bool defect = false;
  bool no_kernel = false;  // None was built for this device and dtype.
  bool released = false;   // The SDK's kernel ran, not the checkout's.
  bool inferred = false;
  std::string infer_meta_mismatch;
  std::map<std::string, Value> outputs;
};

using Announce = std::function<void(size_t step, Code, const std::string& what)>;

// Once in each process, before anything else.
void InitializeSdk();

// Why no GPU can be used, or "".
std::string GpuProblem();

// Stops after the first step that does not finish.
std::vector<StepOutcome> Execute(const std::vector<Variable>& variables,
                                 const std::vector<Step>& steps, const Setting& setting,
                                 const Announce& announce);

}  // namespace opmigrate::harness
