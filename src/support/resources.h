#pragma once

#include <span>
#include <string_view>

namespace opmigrate {

// A data file built into the binary, named by its path in the repository.
struct Resource {
  std::string_view path;
  std::string_view text;
};

std::span<const Resource> Resources();

// Empty if there is no such file.
inline std::string_view ResourceText(std::string_view path) {
  for (const Resource& resource : Resources()) {
    if (resource.path == path) return resource.text;
  }
  return {};
}

}  // namespace opmigrate
