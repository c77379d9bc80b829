#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace opmigrate {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

inline bool Contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}
inline bool IsDigit(char c) { return c >= '0' && c <= '9'; }
inline bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
inline bool IsWordChar(char c) {
  return IsDigit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

bool IsIdentifier(std::string_view text);
bool ContainsWord(std::string_view text, std::string_view word);
std::string_view Trim(std::string_view text);
std::string_view WithoutPrefix(std::string_view text, std::string_view prefix);
std::string_view WithoutSuffix(std::string_view text, std::string_view suffix);

// Of the line that holds `at`: its first byte, its line break, and the first byte after that.
size_t StartOfLine(std::string_view text, size_t at);
size_t EndOfLine(std::string_view text, size_t at);
size_t PastLine(std::string_view text, size_t at);

// Views into `text`; a final separator adds no empty part.
std::vector<std::string_view> Split(std::string_view text, char separator);
// Trimmed parts between the commas that lie outside `brackets`, given in pairs such as "{}<>".
std::vector<std::string_view> SplitOutside(std::string_view text, std::string_view brackets);
// The runs of letters, digits and underscores.
std::vector<std::string_view> Words(std::string_view text);

std::string Join(const std::vector<std::string>& parts, std::string_view separator = ", ");
// `a`, `b` and `c`
std::string Listed(const std::vector<std::string>& names);
// "1 input", "2 inputs"
std::string Counted(size_t count, std::string_view noun);
std::string PascalCase(std::string_view snake_case);
// Lower case without underscores, so that `OutScale` and `out_scale` compare equal.
std::string Folded(std::string_view name);

// The candidates that `name` may be a misspelling of, closest first.
std::vector<std::string> Nearest(std::string_view name, const std::vector<std::string>& candidates,
                                 size_t most = 1);

// A shell pattern in which `*` also matches `/`.
class Pattern {
 public:
  explicit Pattern(std::string text);
  bool Matches(std::string_view text) const;

 private:
  std::string text_;
  // Nearly every text lacks the first or the last plain part, which is far cheaper to see.
  std::string head_;
  std::string tail_;
};

// A copy that lives as long as the process; equal texts share one.
std::string_view Intern(std::string_view text);

}  // namespace opmigrate
