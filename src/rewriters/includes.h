#pragma once

#include <string_view>
#include <vector>

#include "model/edit.h"
#include "project/project.h"

namespace opmigrate {

// The file itself, then the operators' headers that it includes, directly or not.
std::vector<const SourceFile*> OperatorFilesSeenBy(const Project& project, std::string_view path);

// Removes includes of the file, and adds in sorted position those of `added` that it lacks.
std::vector<Edit> ChangeIncludes(const Project& project, std::string_view path,
                                 const std::vector<Include>& added,
                                 const std::vector<const Include*>& removed);

}  // namespace opmigrate
