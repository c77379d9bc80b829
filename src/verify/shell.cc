#include "verify/shell.h"

#include <algorithm>

#include "support/strings.h"

namespace opmigrate::verify {

std::vector<std::string> ShellWords(std::string_view line, std::string_view quotes) {
  std::vector<std::string> words;
  bool in_word = false;
  char open = '\0';
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (open == '\0' && IsSpace(c)) {
      in_word = false;
      continue;
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    if (c == '\\' && open != '\'' && i + 1 < line.size()) {
      words.back() += line[++i];
    } else if (c == open) {
      open = '\0';
    } else if (open == '\0' && quotes.find(c) != std::string_view::npos) {
      open = c;
    } else {
      words.back() += c;
    }
  }
  return words;
}

std::string ShellQuoted(std::string_view text) {
  const auto plain = [](char c) { return IsWordChar(c) || Contains("./-,=:", {&c, 1}); };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

}  // namespace opmigrate::verify
