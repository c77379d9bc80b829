#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/edit.h"
#include "project/project.h"

// The one way in which opmigrate changes a checkout.
namespace opmigrate {

// Applies edits of the project's files to the work tree: all of them or none. Throws Error, with
// nothing changed, if a file is no longer as the project read it, or lies behind a link. `wrote`
// hears of each file once it has changed.
void WriteEdits(const Project& project, const std::vector<Edit>& edits,
                const std::function<void(std::string_view path)>& wrote = {});

// Puts back what a killed WriteEdits had changed, and returns those paths. Call it before the work
// tree is read. Throws Error, with nothing changed, if one of them has been edited since.
std::vector<std::string> RestoreInterruptedWrite(const std::filesystem::path& root);

// Whether the work tree may hold a part of a write.
bool HasInterruptedWrite(const std::filesystem::path& root);

}  // namespace opmigrate
