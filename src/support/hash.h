#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace opmigrate {

// The id that git gives a blob, so that files on disk and in git's objects share cache entries.
using ContentId = std::array<uint8_t, 20>;
inline constexpr ContentId kNoContent{};

ContentId IdOf(std::string_view content);
std::string ToHex(const ContentId& id);
ContentId FromHex(std::string_view hex);

}  // namespace opmigrate
