#pragma once

#include <string>
#include <vector>

#include "project/project.h"

namespace opmigrate {

// One attribute parameter of a kernel, and the inputs that may stand in for it.
struct PassedAttribute {
  std::string name;  // An input's, where no attribute ever feeds the parameter.
  std::string tensor;
  std::string tensors;
  bool varies = false;  // Other attributes than `name` feed it too.
};

// The one list of arguments that an entry can state for a hand-written operator's kernels.
struct KernelCall {
  std::vector<const Kernel*> kernels;  // One registration each; they differ in kinds of tensor.
  std::vector<std::string> inputs;
  std::vector<PassedAttribute> attributes;
  std::vector<std::string> outputs;

  // The kernel's parameter that a slot or an attribute feeds, or null.
  const Parameter* ParameterFor(Parameter::Role role, std::string_view name) const;
};

// One registration of a phi function kernel, with a prototype if any has one; or null.
const Kernel* FunctionKernel(const Project& project, std::string_view name);

// That of a branch that makes every output and can feed the InferMeta; among those, of a kernel
// that `entry` names, else the longest. No kernels if no branch calls a phi function kernel.
KernelCall ChooseCall(const Project& project, const OpSchema& schema, const OpEntry* entry);

// Whether the sig function that the generator writes for `call` always answers as the schema's
// does.
bool GeneratesSameSignature(const OpSchema& schema, const KernelCall& call);

// `scale {dense -> dense}`
std::string DispatchLine(const Kernel& kernel);

}  // namespace opmigrate
