#pragma once

#include <string_view>
#include <vector>

#include "model/edit.h"
#include "support/strings.h"

// Lines of a text, and how to take some out without leaving a scar.
namespace opmigrate {

inline Location Span(std::string_view path, size_t begin, size_t end) {
  return {path, static_cast<uint32_t>(begin), static_cast<uint32_t>(end)};
}
inline std::string_view TextAt(std::string_view text, const Location& where) {
  return text.substr(where.begin, where.end - where.begin);
}

// The line break of the first line.
std::string_view NewlineOf(std::string_view text);

// Whole lines, each with that line break.
std::string WithNewlines(std::string_view text, std::string_view newline);

enum class Language : uint8_t { kCpp, kCMake };

// Removes the ranges, with the comments that stand on them, the blocks that they leave empty and
// the blank lines that they leave doubled.
std::vector<Edit> Erase(std::string_view text, const std::vector<Location>& ranges,
                        Language language);

}  // namespace opmigrate
