#pragma once

#include <vector>

#include "analyzers/cpp/preprocessor.h"
#include "analyzers/cpp/slice.h"
#include "model/facts.h"
#include "model/knowledge.h"

namespace opmigrate {

// Finds the declarations of a unit, and slices the bodies that libclang is to parse. What `facts`
// has from another reading of the same file is not added again.
void Outline(const Unit& unit, FileRole role, FileFacts& facts, std::vector<Slice>& slices);

// Whether the token is a call that defines part of an operator, such as AddInput.
bool DefinesOperator(const Token& token);

}  // namespace opmigrate
