#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "model/finding.h"
#include "project/project.h"

namespace opmigrate {

// Turns byte ranges into lines and columns.
class Places {
 public:
  explicit Places(const Project& project) : project_(project) {}

  Place Of(const Location& where);
  // `path:line:column`
  std::string Label(const Location& where);

 private:
  const Project& project_;
  std::map<std::string_view, std::vector<uint32_t>> line_starts_;
};

}  // namespace opmigrate
