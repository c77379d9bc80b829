#include "support/strings.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <deque>
#include <mutex>
#include <numeric>
#include <utility>

#include "support/hash_map.h"

namespace opmigrate {
namespace {

// Counts a swap of neighbours as one edit, since that is the commonest typing slip.
size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> older(b.size() + 1);
  std::vector<size_t> old(b.size() + 1);
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] != b[j - 1] ? 1 : 0)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

bool IsIdentifier(std::string_view text) {
  return !text.empty() && !IsDigit(text[0]) && std::ranges::all_of(text, IsWordChar);
}

bool ContainsWord(std::string_view text, std::string_view word) {
  for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    if ((at == 0 || !IsWordChar(text[at - 1])) && (end == text.size() || !IsWordChar(text[end]))) {
      return true;
    }
  }
  return false;
}

std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view WithoutPrefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string_view WithoutSuffix(std::string_view text, std::string_view suffix) {
  return text.ends_with(suffix) ? text.substr(0, text.size() - suffix.size()) : text;
}

size_t StartOfLine(std::string_view text, size_t at) {
  const size_t start = text.substr(0, at).rfind('\n') + 1;
  return start == 0 && text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : start;
}

size_t EndOfLine(std::string_view text, size_t at) {
  const size_t end = std::min(text.find('\n', at), text.size());
  return end > 0 && text[end - 1] == '\r' ? end - 1 : end;
}

size_t PastLine(std::string_view text, size_t at) {
  const size_t end = text.find('\n', at);
  return end == std::string_view::npos ? text.size() : end + 1;
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t begin = 0; begin < text.size();) {
    const size_t end = std::min(text.find(separator, begin), text.size());
    parts.push_back(text.substr(begin, end - begin));
    begin = end + 1;
  }
  return parts;
}

std::vector<std::string_view> SplitOutside(std::string_view text, std::string_view brackets) {
  std::vector<std::string_view> parts;
  if (Trim(text).empty()) return parts;
  int depth = 0;
  size_t begin = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (const size_t bracket = brackets.find(text[i]); bracket != std::string_view::npos) {
      depth += bracket % 2 == 0 ? 1 : -1;
    } else if (text[i] == ',' && depth <= 0) {
      parts.push_back(Trim(text.substr(begin, i - begin)));
      begin = i + 1;
    }
  }
  parts.push_back(Trim(text.substr(begin)));
  return parts;
}

std::vector<std::string_view> Words(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t begin = i;
    while (i < text.size() && IsWordChar(text[i])) ++i;
    if (i > begin) words.push_back(text.substr(begin, i - begin));
  }
  return words;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string Listed(const std::vector<std::string>& names) {
  std::string text;
  for (size_t i = 0; i < names.size(); ++i) {
    if (i > 0) text += i + 1 == names.size() ? " and " : ", ";
    text += fmt::format("`{}`", names[i]);
  }
  return text;
}

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string PascalCase(std::string_view snake_case) {
  std::string text;
  for (std::string_view word : Split(snake_case, '_')) {
    for (size_t i = 0; i < word.size(); ++i) {
      const auto c = static_cast<unsigned char>(word[i]);
      text += static_cast<char>(i == 0 ? std::toupper(c) : std::tolower(c));
    }
  }
  return text;
}

std::string Folded(std::string_view name) {
  std::string text;
  for (const unsigned char c : name) {
    if (c != '_') text += static_cast<char>(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
  }
  return text;
}

std::vector<std::string> Nearest(std::string_view name, const std::vector<std::string>& candidates,
                                 size_t most) {
  constexpr size_t kLongestName = 200;
  if (name.size() > kLongestName) return {};
  const std::string folded = Folded(name);
  const size_t limit = (folded.size() + 1) / 4;
  // Each letter that only one side has takes an edit, which rules out most candidates cheaply.
  auto letters = [](std::string_view text) {
    uint32_t set = 0;
    for (const char c : text) set |= c == '_' ? 0 : 1U << (c & 31);
    return set;
  };
  const uint32_t own = letters(name);
  std::vector<std::pair<size_t, std::string>> close;
  for (const std::string& candidate : candidates) {
    const size_t size = candidate.size() - std::ranges::count(candidate, '_');
    if (size > folded.size() + limit || folded.size() > size + limit || candidate == name) continue;
    const uint32_t other = letters(candidate);
    if (std::cmp_greater(std::max(std::popcount(own & ~other), std::popcount(other & ~own)), limit))
      continue;
    if (const size_t distance = EditDistance(folded, Folded(candidate)); distance <= limit) {
      close.emplace_back(distance, candidate);
    }
  }
  std::ranges::sort(close);
  close.erase(std::unique(close.begin(), close.end()), close.end());
  std::vector<std::string> nearest;
  for (size_t i = 0; i < std::min(most, close.size()); ++i) nearest.push_back(close[i].second);
  return nearest;
}

Pattern::Pattern(std::string text) : text_(std::move(text)) {
  constexpr std::string_view kSpecial = "*?[]\\";
  const std::string_view rest = WithoutPrefix(text_, "*");
  head_ = rest.substr(0, rest.find_first_of(kSpecial));
  tail_ = text_.substr(text_.find_last_of(kSpecial) + 1);
}

bool Pattern::Matches(std::string_view text) const {
  if (!text.ends_with(tail_) ||
      !(text_.starts_with('*') ? Contains(text, head_) : text.starts_with(head_)))
    return false;
  const bool only_head = text_.size() == head_.size() + 1 && text_.ends_with('*');
  return only_head || fnmatch(text_.c_str(), std::string(text).c_str(), 0) == 0;
}

std::string_view Intern(std::string_view text) {
  static std::mutex mutex;
  static auto* const kTexts = new std::deque<std::string>();
  static auto* const kViews = new HashSet<std::string_view>();
  const std::lock_guard lock(mutex);
  const auto known = kViews->find(text);
  return known != kViews->end() ? *known : *kViews->insert(kTexts->emplace_back(text)).first;
}

}  // namespace opmigrate
