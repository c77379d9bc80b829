#pragma once

#include <string>

#include "project/project.h"
#include "rewriters/yaml_text.h"

namespace opmigrate {

// The entry of op_version.yaml that says what the operator's REGISTER_OP_VERSION says.
std::string VersionEntryText(const Project& project, std::string_view name, const OpSchema& schema,
                             const Spelling& spelling);

}  // namespace opmigrate
