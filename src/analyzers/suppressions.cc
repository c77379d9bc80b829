#include "analyzers/suppressions.h"

#include <fmt/format.h>

#include <cstring>

#include "analyzers/limits.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

constexpr std::string_view kMarker = "opmigrate:";

size_t LineEnd(std::string_view text, size_t at) {
  return std::min(text.find('\n', at), text.size());
}

void Widen(Location& line, const FileFacts& facts) {
  const Location first = line;
  auto widen = [&](const Location& extent) {
    if (first.Holds({extent.path, extent.begin, extent.begin}))
      line.end = std::max(line.end, extent.end);
  };
  for (const OpEntry& op : facts.yaml.ops) widen(op.entry.extent);
  for (const CompatEntry& compat : facts.yaml.compat) widen(compat.entry.extent);
  for (const VersionEntry& version : facts.yaml.versions) widen(version.entry.extent);
  for (const Registration& registration : facts.cpp.registrations) widen(registration.extent);
  for (const Function& function : facts.cpp.functions) widen(function.extent);
  for (const Declaration& declaration : facts.cpp.declarations) widen(declaration.extent);
}

}  // namespace

void FindSuppressions(std::string_view path, std::string_view text, FileFacts& facts) {
  auto place = [&](std::string_view part) {
    const auto begin = static_cast<uint32_t>(part.data() - text.data());
    return Location{path, begin, static_cast<uint32_t>(begin + part.size())};
  };
  for (size_t end = 0; end < text.size();) {
    const auto* found = static_cast<const char*>(
        memmem(text.data() + end, text.size() - end, kMarker.data(), kMarker.size()));
    if (found == nullptr) return;
    const size_t at = found - text.data();
    size_t begin = text.rfind('\n', at) + 1;
    end = LineEnd(text, at);
    const std::string_view before =
        Trim(WithoutPrefix(text.substr(begin, at - begin), kByteOrderMark));
    if (!before.ends_with("#") && !before.ends_with("//") && !before.ends_with("/*")) continue;

    const std::string_view comment = Trim(WithoutSuffix(Trim(text.substr(at, end - at)), "*/"));
    Suppression suppression{place(comment)};
    const std::string_view rest = Trim(comment.substr(kMarker.size()));
    if (!rest.starts_with("ignore")) continue;
    if (facts.suppressions.size() == kMostRemarks) {
      facts.suppressions.clear();
      return facts.broken.push_back(
          {fmt::format("it has more than {} suppressions", kMostRemarks), suppression.where});
    }
    if (const size_t close = rest.find(']');
        rest.starts_with("ignore[") && close != std::string_view::npos) {
      const size_t open = rest.find('[') + 1;
      for (std::string_view rule : SplitOutside(rest.substr(open, close - open), "")) {
        suppression.rules.push_back({std::string(rule), place(rule)});
      }
      suppression.reason = Trim(rest.substr(close + 1));
    }
    std::string_view line = text.substr(begin, end - begin);
    const bool alone = before.find_first_not_of("#/*") == std::string_view::npos;
    for (size_t stop = end; alone && stop < text.size();) {
      begin = stop + 1;
      stop = LineEnd(text, begin);
      line = text.substr(begin, stop - begin);
      const std::string_view code = Trim(line);
      if (!code.empty() && !code.starts_with(before)) break;
    }
    suppression.covers = place(line);
    Widen(suppression.covers, facts);
    facts.suppressions.push_back(std::move(suppression));
  }
}

}  // namespace opmigrate
