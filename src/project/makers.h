#pragma once

#include "model/schema.h"
#include "project/evaluator.h"

// What the parts of a REGISTER_OPERATOR add to a schema. What cannot be followed is marked unknown.
namespace opmigrate {

void ReadMaker(const CppIndex& index, const Hierarchy& maker, OpSchema& schema);
void ReadGradMaker(const CppIndex& index, const Hierarchy& maker, OpSchema& schema);
void ReadCompositeMaker(const CppIndex& index, const Hierarchy& maker, OpSchema& schema);
// DefaultGradOpMaker, which needs the slots to be read first.
void AddDefaultGradient(const Word& maker, OpSchema& schema);
// An in-place or no-need-buffer inferer, an InferShape functor, or REGISTER_OP_VERSION.
void ReadDeclared(const CppIndex& index, const Registration& declared, OpSchema& schema);

}  // namespace opmigrate
