#include "support/unicode.h"

#include <utf8proc.h>

#include <array>

namespace opmigrate {

std::u32string DecodeUtf8(std::string_view text) {
  std::u32string characters;
  while (!text.empty()) {
    utf8proc_int32_t character = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                         text.size(), &character);
    characters += length > 0 ? static_cast<char32_t>(character) : U'\uFFFD';
    text.remove_prefix(length > 0 ? length : 1);
  }
  return characters;
}

std::string EncodeUtf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(character, bytes.data()));
  }
  return text;
}

bool IsControl(char32_t character) {
  const utf8proc_category_t category = utf8proc_category(character);
  return category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
         category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

bool IsBlank(char32_t character) { return utf8proc_category(character) == UTF8PROC_CATEGORY_ZS; }

size_t DisplayWidth(std::u32string_view characters) {
  size_t width = 0;
  for (const char32_t character : characters)
    width += IsControl(character) ? 1 : utf8proc_charwidth(character);
  return width;
}

}  // namespace opmigrate
