#pragma once

#include <string>
#include <string_view>

namespace opmigrate {

// Each byte that is not valid UTF-8 becomes one U+FFFD.
std::u32string DecodeUtf8(std::string_view text);
std::string EncodeUtf8(std::u32string_view characters);

// Control characters, line separators, and those that reorder text.
bool IsControl(char32_t character);
// A space of any width.
bool IsBlank(char32_t character);
// The terminal columns that the text takes.
size_t DisplayWidth(std::u32string_view characters);

}  // namespace opmigrate
