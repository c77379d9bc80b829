#pragma once

#include "rewriters/draft.h"
#include "rewriters/yaml_files.h"

namespace opmigrate {

// Writes a draft's entries, its op_compat entry and its versions, and adds those steps to its plan.
void WriteYaml(Draft& draft, YamlFiles& files);

// Whether op_version.yaml takes the place of the operator's REGISTER_OP_VERSION.
bool MovesVersions(const Draft& draft);

}  // namespace opmigrate
