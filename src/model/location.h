#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace opmigrate {

// A byte range of a file. Lines and columns are worked out only for what gets reported.
struct Location {
  std::string_view path;  // Interned, and relative to the root. Empty for no place at all.
  uint32_t begin = 0;
  uint32_t end = 0;

  bool Known() const { return !path.empty(); }
  bool Holds(const Location& inner) const {
    return path == inner.path && begin <= inner.begin && inner.end <= end;
  }
  Location Or(const Location& other) const { return Known() ? *this : other; }
  auto operator<=>(const Location&) const = default;  // NOLINT(modernize-use-nullptr)
};

// A piece of text and where it stands. Empty text means that it is absent.
struct Word {
  std::string text;
  Location where;

  bool empty() const { return text.empty(); }
};

inline std::vector<std::string> Texts(const std::vector<Word>& words) {
  std::vector<std::string> texts;
  texts.reserve(words.size());
  for (const Word& word : words) texts.push_back(word.text);
  return texts;
}

struct WordPair {
  Word from;
  Word to;
};

}  // namespace opmigrate
