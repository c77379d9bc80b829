#pragma once

#include <vector>

#include "model/schema.h"
#include "project/cpp_index.h"

namespace opmigrate {

// An operator that a REGISTER_OPERATOR defines.
struct HandWritten {
  const Registration* registration = nullptr;
  OpSchema schema;
  Hierarchy op_class;
  Hierarchy maker;                            // Empty for most gradients.
  std::vector<const Class*> classes;          // All that the registration names, and their bases.
  std::vector<const Registration*> inferers;  // The DECLARE_ macros that it names.
  const HandWritten* forward = nullptr;       // The operator whose grad maker makes this one.
};

// Reads every registration. Signatures, versions and extras are left to the Project, since
// generated operators get theirs from the same places.
std::vector<HandWritten> LinkHandWritten(const CppIndex& index);

}  // namespace opmigrate
