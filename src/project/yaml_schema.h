#pragma once

#include "project/definition.h"

namespace opmigrate {

class Project;

// What Paddle's static generator makes of an entry, but for its gradient.
OpSchema SchemaFromYaml(const Project& project, const Definition& definition);

// The grad maker that the generator writes for `forward`, once all schemas are there.
void AddYamlGradient(const Project& project, Definition& forward);

// One of op_compat's `extra.attrs`.
Attribute ExtraAttribute(const Project& project, const Argument& extra);

}  // namespace opmigrate
