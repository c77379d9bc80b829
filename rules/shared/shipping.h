#pragma once

#include <string_view>
#include <unordered_map>
#include <vector>

#include "project/project.h"

namespace opmigrate::rules {

// What one packaging script puts into the wheel.
struct Shipment {
  const SourceFile* script = nullptr;
  std::unordered_map<std::string_view, const HeaderPattern*> headers;
  std::vector<const HeaderPattern*> unmatched;

  std::string_view Name() const { return script->path.substr(script->path.rfind('/') + 1); }
  // With a part of the list unread, a header that is not here may be shipped all the same.
  bool IsWhole() const { return script->facts->unread.empty() && script->facts->broken.empty(); }
};

// One for each script that lists headers.
std::vector<Shipment> Shipments(const Project& project);

}  // namespace opmigrate::rules
