#pragma once

#include <string_view>
#include <vector>

#include "project/project.h"
#include "support/hash_map.h"

namespace opmigrate::rules {

// What one packaging script puts into the wheel.
struct Shipment {
  const SourceFile* script = nullptr;
  HashMap<std::string_view, const HeaderPattern*> headers;
  std::vector<const HeaderPattern*> unmatched;

  std::string_view Name() const { return script->path.substr(script->path.rfind('/') + 1); }
  // With a part of the list unread, a header that is not here may be shipped all the same.
  bool IsWhole() const { return script->facts->unread.empty() && script->facts->broken.empty(); }
};

// One for each script that lists headers.
const std::vector<Shipment>& Shipments(const Project& project);

}  // namespace opmigrate::rules
