#include <unordered_map>

#include "rewriters/lines.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

void ReportRepeat(const Project& project, const Entry& first, const Entry& second,
                  Severity severity, Report& report) {
  const Draft draft = report.Add(severity, second.name.text, second.name.where,
                                 "`{}` has a second entry", second.name.text);
  draft.Also(first.name.where, "the first is here").Help("merge the two");
  const Location& extent = second.extent;
  if (extent.path != first.extent.path || Essence(first.node) != Essence(second.node)) return;
  draft.Help("they are the same: remove one");
  const std::string_view text = project.Text(extent.path);
  if (text[extent.begin] != '-' || Contains(TextAt(text, extent), "#")) return;
  // The blank line that set it off goes with it.
  const size_t next = std::min(text.find_first_not_of("\r\n", extent.end), text.size());
  draft.Fix({{extent.path, extent.begin, static_cast<uint32_t>(next)}});
}

bool Collide(const Project& project, const Definition& a, const Definition& b) {
  if (a.Name() != b.Name() || a.is_backward != b.is_backward || a.family->space != b.family->space)
    return false;
  if (a.family->forward_file == b.family->forward_file) return true;
  if (a.family->overrides || b.family->overrides || IsForOneDnn(a) != IsForOneDnn(b)) return false;
  return std::ranges::any_of(std::array{kStatic, kDygraph, kPir}, [&](Feed feed) {
    return Feeds(project, a, feed) && Feeds(project, b, feed);
  });
}

}  // namespace

void DuplicateEntry(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    for (const Definition* earlier : project.DefinitionsNamed(definition.Name())) {
      if (earlier >= &definition || !Collide(project, *earlier, definition)) continue;
      ReportRepeat(project, earlier->op->entry, definition.op->entry, kError, report);
      break;
    }
  }
  // Some generators merge repeated op_compat entries, and others take the first or the last.
  std::unordered_map<std::string, const Entry*> seen;
  auto visit = [&](const Entry& entry, const std::string& key, Severity severity) {
    const auto [first, fresh] = seen.emplace(key, &entry);
    if (!fresh) ReportRepeat(project, *first->second, entry, severity, report);
  };
  for (const CompatEntry& compat : project.CompatEntries())
    visit(compat.entry, compat.entry.name.text + " " + compat.legacy.text, kWarning);
  for (const VersionEntry& version : project.VersionEntries())
    visit(version.entry, version.entry.name.text, kError);
}

}  // namespace opmigrate::rules
