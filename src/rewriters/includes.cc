#include "rewriters/includes.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {

std::vector<const SourceFile*> OperatorFilesSeenBy(const Project& project, std::string_view path) {
  std::vector<const SourceFile*> files = {project.Cpp().File(path)};
  for (size_t i = 0; i < files.size(); ++i) {
    for (const Include& include : files[i]->facts->cpp.includes) {
      const SourceFile* header = project.Cpp().Included(files[i]->path, include);
      if (header != nullptr && header->role == FileRole::kOperator) AddOnce(files, header);
    }
  }
  return files;
}

std::vector<Edit> ChangeIncludes(const Project& project, std::string_view path,
                                 const std::vector<Include>& added,
                                 const std::vector<const Include*>& removed) {
  const std::string_view text = project.Text(path);
  const std::string newline(NewlineOf(text));
  const std::vector<Include>& own = project.Facts(path).cpp.includes;
  auto line_of = [&](const Include& include) {
    return Span(path, StartOfLine(text, include.path.where.begin),
                PastLine(text, include.path.where.begin));
  };
  if (own.empty()) return {};
  // New lines join the block that loses one, else the last that is always compiled.
  const Include* anchor = removed.empty() ? own.data() : removed[0];
  for (const Include& include : own) {
    if (removed.empty() && include.condition.empty()) anchor = &include;
  }
  const Include* first = anchor;
  const Include* last = anchor;
  while (first != own.data() && line_of(first[-1]).end == line_of(*first).begin) --first;
  while (last != &own.back() && line_of(*last).end == line_of(last[1]).begin) ++last;

  std::map<std::string, std::set<std::string>> by_condition;
  for (const Include& include : added) {
    const bool present = std::ranges::any_of(own, [&](const Include& other) {
      return other.path.text == include.path.text &&
             (other.condition.empty() || other.condition == include.condition);
    });
    if (!present) by_condition[include.condition].insert(include.path.text);
  }
  std::vector<Edit> edits;
  for (const auto& [condition, headers] : by_condition) {
    std::string guarded;
    for (const std::string& header : headers) {
      const std::string line = fmt::format("#include \"{}\"{}", header, newline);
      // A source file's own header comes first whatever its name.
      const Include* next = first == own.data() && !path.ends_with(".h") ? first + 1 : first;
      while (next <= last && (next->path.text < header || text[next->path.where.begin - 1] == '<'))
        ++next;
      const size_t at = next <= last ? line_of(*next).begin : line_of(*last).end;
      if (condition.empty()) edits.push_back({Span(path, at, at), line});
      guarded += line;
    }
    const size_t end = line_of(*last).end;
    if (!condition.empty())
      edits.push_back({Span(path, end, end),
                       fmt::format("#if {0}{1}{2}#endif{1}", condition, newline, guarded)});
  }
  if (edits.empty()) {
    return Erase(text,
                 Map(removed,
                     [&](const Include* include) {
                       return Span(path, line_of(*include).begin,
                                   EndOfLine(text, include->path.where.begin));
                     }),
                 Language::kCpp);
  }
  for (const Include* include : removed) edits.push_back({line_of(*include), ""});
  return edits;
}

}  // namespace opmigrate
