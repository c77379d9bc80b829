#pragma once

#include <filesystem>
#include <string>

#include "model/finding.h"
#include "report/terminal.h"

// The forms in which `check` prints its verdict.
namespace opmigrate {

// Paths are given as seen from `folder`, which is relative to the root.
std::string FindingsAsText(const Verdict& verdict, const std::filesystem::path& folder,
                           const Painter& paint);
std::string Summary(const Verdict& verdict, bool only_new, const Painter& paint);

std::string FindingsAsJson(const Verdict& verdict);
std::string FindingsAsSarif(const Verdict& verdict);
std::string FindingsAsAnnotations(const Verdict& verdict);

}  // namespace opmigrate
