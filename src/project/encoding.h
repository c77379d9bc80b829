#pragma once

#include <string>
#include <string_view>

namespace opmigrate {

// The cache's form of a plain value; encoding.cc lists the types. Locations in the file `home`
// leave out their path.
template <typename Item>
std::string Encode(const Item& item, std::string_view home = {});

// Returns how many bytes it took. Views in the item point into `bytes`.
template <typename Item>
size_t Decode(std::string_view bytes, Item& item, std::string_view home = {});

struct FileFacts;
bool SameButForLocations(const FileFacts& a, const FileFacts& b);

}  // namespace opmigrate
