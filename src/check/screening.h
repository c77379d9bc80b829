#pragma once

#include <string_view>
#include <vector>

#include "check/settings.h"
#include "project/project.h"

namespace opmigrate {

// A file that cannot be read hides other findings, so only `exclude` can silence this rule.
inline constexpr std::string_view kUnreadableRule = "source/unreadable";

// Applies comments, levels and exceptions to findings, and returns how many were accepted. With
// `whole`, these are all of the tree's findings, so a suppression that meets none is reported.
size_t Screen(const Project& project, const Settings& settings, bool whole,
              std::vector<Finding>& findings);

}  // namespace opmigrate
