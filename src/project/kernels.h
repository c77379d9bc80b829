#pragma once

#include <span>
#include <string>
#include <vector>

#include "project/cpp_index.h"

namespace opmigrate {

// `kernel->InputAt(index).SetBackend(value)` and the like, in a registration's body.
struct KernelSetting {
  bool on_input = false;
  int index = -1;        // -1 if it is not a constant.
  std::string property;  // SetBackend, SetDataType or SetDataLayout
  std::string value;     // `ALL_BACKEND`, `INT64`; empty if it is not a constant.
  bool conditional = false;
  Location where;
};

// One registration of a kernel.
struct Kernel {
  const Registration* registration = nullptr;
  std::string name;
  std::string backend;
  std::string layout;
  Word function;                         // Empty unless it is a phi function kernel.
  std::span<const Word> dtypes;          // As written. For a function kernel, none stands for all.
  const Prototype* prototype = nullptr;  // Null if it is unknown.
  std::vector<KernelSetting> settings;
  Word unread;  // Why settings may be missing.

  bool IsFunction() const { return !function.empty(); }
  const Location& Where() const { return registration->Name().where; }
  bool LeavesInPlace(size_t input) const;
};

// Phi's kernels, then the OpKernel classes from before phi.
std::vector<Kernel> LinkKernels(const CppIndex& index);

}  // namespace opmigrate
