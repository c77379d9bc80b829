#pragma once

#include <string>

#include "model/schema.h"
#include "project/evaluator.h"

namespace opmigrate {

// Every branch of the sig function that a PD_REGISTER_ARG_MAPPING_FN names.
void ReadSigFunction(const CppIndex& index, const Registration& mapping, OpSchema& schema);

// The signature that Paddle makes from the Maker of an operator with no sig function.
void AddDefaultSignature(const Word& kernel, OpSchema& schema);

}  // namespace opmigrate
