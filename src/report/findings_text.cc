#include <fmt/format.h>

#include "report/findings.h"
#include "support/lists.h"
#include "support/strings.h"
#include "support/unicode.h"

namespace opmigrate {
namespace {

Ink InkOf(Severity severity) {
  return severity == Severity::kError     ? Ink::kRed
         : severity == Severity::kWarning ? Ink::kYellow
                                          : Ink::kCyan;
}

// The source line, cut down to the part around the caret, and the caret's line.
std::string Excerpt(const Place& place, Ink ink, const Painter& paint) {
  constexpr size_t kWidth = 100;
  constexpr size_t kLead = 30;
  std::u32string line = DecodeUtf8(place.source);
  if (Trim(place.source).empty() || place.column > line.size() + 1) return "";
  std::ranges::replace_if(line, IsControl, U' ');
  size_t begin = place.column - 1;
  size_t end = std::min<size_t>(place.end_column - 1, line.size());
  if (end > kWidth && begin > kLead + 1) {
    const size_t cut = begin - kLead;
    line.replace(0, cut + 1, U"…");
    begin -= cut;
    end -= cut;
  }
  if (line.size() > kWidth) line.replace(kWidth, line.size(), U"…");
  const std::u32string_view shown = line;
  const size_t indent = DisplayWidth(shown.substr(0, begin));
  const size_t length =
      DisplayWidth(shown.substr(std::min(begin, shown.size()), end - std::min(begin, end)));
  return fmt::format("{} {}\n{} {}{}\n", paint(Ink::kBlue, fmt::format("{:>6} |", place.line)),
                     Printable(EncodeUtf8(line)), paint(Ink::kBlue, "       |"),
                     std::string(indent, ' '),
                     paint(ink, "^" + std::string(std::max<size_t>(length, 1) - 1, '~')));
}

}  // namespace

std::string FindingsAsText(const Verdict& verdict, const std::filesystem::path& folder,
                           const Painter& paint) {
  auto label = [&](const Place& place) {
    return fmt::format("{}:{}:{}:",
                       folder.empty()
                           ? place.path
                           : std::filesystem::path(place.path).lexically_relative(folder).string(),
                       place.line, place.column);
  };
  std::string text;
  for (const Diagnostic& item : verdict.diagnostics) {
    const Ink ink = InkOf(item.severity);
    text += fmt::format("{} {} {} {}\n", paint(Ink::kBold, label(item.place)),
                        paint(ink, std::string(NameOf(item.severity)) + ":"),
                        paint(Ink::kBold, item.message), paint(Ink::kFaint, "[" + item.rule + "]"));
    text += Excerpt(item.place, ink, paint);
    for (const Remark& remark : item.related) {
      text += fmt::format("  {} {}\n", paint(Ink::kCyan, label(remark.place)),
                          Printable(remark.message));
      text += Excerpt(remark.place, Ink::kCyan, paint);
    }
    if (!item.help.empty()) {
      text += fmt::format("  {} {}{}\n", paint(Ink::kGreen, "help:"), Printable(item.help),
                          item.fixable ? paint(Ink::kFaint, " (`--fix` does this)") : "");
    }
    text += '\n';
  }
  return text;
}

std::string Summary(const Verdict& verdict, bool only_new, const Painter& paint) {
  const Tally& tally = verdict.tally;
  std::vector<std::string> counts;
  for (const Severity severity : {Severity::kError, Severity::kWarning, Severity::kNote}) {
    const auto count = std::ranges::count(verdict.diagnostics, severity, &Diagnostic::severity);
    if (count > 0)
      counts.push_back(paint(InkOf(severity), Counted(count, (only_new ? "new " : "") +
                                                                 std::string(NameOf(severity)))));
  }
  std::string text =
      fmt::format("Checked {}: {}.", Counted(tally.operators, "operator"),
                  counts.empty() ? paint(Ink::kGreen, only_new ? "no new problems" : "no problems")
                                 : Join(counts));
  auto add = [&](size_t count, std::string_view noun, std::string_view rest) {
    if (count > 0) text += paint(Ink::kFaint, fmt::format(" {} {}.", Counted(count, noun), rest));
  };
  add(std::ranges::count(verdict.diagnostics, true, &Diagnostic::fixable), "finding",
      "can be repaired with `--fix`");
  add(tally.accepted, "finding", "accepted");
  add(tally.baselined, "finding", "in the baseline");
  add(tally.outgrown, "baseline item", "no longer found: run `--write-baseline`");
  add(tally.hidden_notes, "note", "hidden: see `--notes`");
  return text + '\n';
}

}  // namespace opmigrate
