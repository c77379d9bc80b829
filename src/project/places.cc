#include "project/places.h"

#include <fmt/format.h>

#include "support/strings.h"
#include "support/unicode.h"

namespace opmigrate {

Place Places::Of(const Location& where) {
  const std::string_view text = project_.Text(where.path);
  std::vector<uint32_t>& starts = line_starts_[where.path];
  if (starts.empty()) {
    starts.push_back(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
    for (size_t at = text.find('\n'); at < text.size() - 1; at = text.find('\n', at + 1))
      starts.push_back(at + 1);
  }
  const size_t line =
      std::upper_bound(starts.begin() + 1, starts.end(), where.begin) - starts.begin();
  const size_t start = starts[line - 1];
  const std::string_view source =
      WithoutSuffix(text.substr(start, text.find('\n', start) - start), "\r");
  auto column = [&](size_t offset) {
    return static_cast<uint32_t>(
        DecodeUtf8(source.substr(0, std::max(offset, start) - start)).size() + 1);
  };
  constexpr size_t kLongestLine = 4000;
  const uint32_t first = column(where.begin);
  return {std::string(where.path), static_cast<uint32_t>(line), first,
          std::max(column(where.end), first + 1), std::string(source.substr(0, kLongestLine))};
}

std::string Places::Label(const Location& where) {
  const Place place = Of(where);
  return fmt::format("{}:{}:{}", place.path, place.line, place.column);
}

}  // namespace opmigrate
