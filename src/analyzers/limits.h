#pragma once

#include <cstddef>

// Far above anything in Paddle; see docs/architecture.md. Past them a file counts as broken.
namespace opmigrate {

inline constexpr size_t kMostFileBytes = 8 << 20;
inline constexpr size_t kMostNesting = 200;       // Brackets, `#if`s, macro calls and YAML levels.
inline constexpr size_t kMostTokens = 2'000'000;  // Of a file, and again of its macro expansions.
inline constexpr size_t kMostBodyTokens = 20'000;
inline constexpr size_t kMostYamlNodes = 500'000;  // With aliases expanded.

}  // namespace opmigrate
