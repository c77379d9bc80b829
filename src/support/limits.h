#pragma once

#include <cstddef>

namespace opmigrate {

// Readers stop one byte past this, so that a larger file is seen to be so; see docs/limits.md.
inline constexpr size_t kMostFileBytes = 8 << 20;

}  // namespace opmigrate
