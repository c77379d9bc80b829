#pragma once

#include <set>
#include <string_view>
#include <vector>

#include "model/edit.h"
#include "project/project.h"

namespace opmigrate {

// Takes the `removed` C++ files and their libraries out of a CMake file. What depended on one of
// those libraries depends on `library` instead.
std::vector<Edit> WithoutSources(const Project& project, std::string_view path,
                                 const std::set<std::string_view>& removed,
                                 std::string_view library);

}  // namespace opmigrate
