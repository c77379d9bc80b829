#pragma once

#include "model/schema.h"
#include "project/evaluator.h"

namespace opmigrate {

// Reduces a GetExpectedKernelType, or a function that stands in for one, to what it selects.
void ReadKernelKey(const CppIndex& index, const Function& function, const Hierarchy& op,
                   OpSchema& schema);

// Runs a GetKernelTypeForVar on each of the schema's inputs.
void ReadTransforms(const CppIndex& index, const Function& function, const Hierarchy& op,
                    OpSchema& schema);
// What each way through a GetKernelTypeForVar does with one input.
std::vector<Transform> PossibleTransforms(const CppIndex& index, const Function& function,
                                          const Hierarchy& op, const std::string& input);

}  // namespace opmigrate
