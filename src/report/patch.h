#pragma once

#include <string>
#include <vector>

#include "model/edit.h"
#include "project/project.h"
#include "report/terminal.h"

namespace opmigrate {

// The edits as a patch that `git apply` takes in the root.
std::string PatchOf(const Project& project, const std::vector<Edit>& edits);

// For a person's eyes only: it may no longer apply.
std::string Highlighted(std::string_view patch, const Painter& paint);

}  // namespace opmigrate
