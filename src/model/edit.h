#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.h"

namespace opmigrate {

// Replaces a byte range. An empty range inserts, and in a file that does not exist creates it.
struct Edit {
  Location where;
  std::string text;
  bool removes_file = false;

  bool operator==(const Edit&) const = default;
};

std::map<std::string_view, std::vector<Edit>> ByFile(const std::vector<Edit>& edits);

// Applies one file's edits. Insertions at one place keep their order, and an edit given twice
// counts once. Throws Error if two overlap.
std::string ApplyEdits(std::string_view content, std::vector<Edit> edits);

}  // namespace opmigrate
