#pragma once

#include <cstddef>
#include <string>

#include "support/limits.h"

// For one file, and far above anything in Paddle; see docs/limits.md. Past them it counts as
// broken.
namespace opmigrate {

inline constexpr size_t kMostNesting = 200;       // Brackets, `#if`s, macro calls and YAML levels.
inline constexpr size_t kMostTokens = 2'000'000;  // Of a file, and again of its macro expansions.
inline constexpr size_t kMostItems = 20'000;      // Directives, declarations, or listed headers.
inline constexpr size_t kMostBodies = 2'000;
inline constexpr size_t kMostBodyTokens = 20'000;
inline constexpr size_t kMostChained = 400;         // Operators and keywords in one statement.
inline constexpr size_t kMostTextBytes = 16 << 10;  // Of an `#if` condition or a YAML value.
inline constexpr size_t kMostYamlNodes = 500'000;   // With aliases expanded.
inline constexpr size_t kMostYamlItems = 1'000;     // Of a list or map inside an entry.
inline constexpr size_t kMostRemarks = 1'000;       // Suppressions, or parts that go unread.

inline std::string TooManyTokens() {
  return "the file has more than " + std::to_string(kMostTokens) + " tokens";
}
inline std::string TooDeep() {
  return "brackets nest more than " + std::to_string(kMostNesting) + " deep";
}

}  // namespace opmigrate
