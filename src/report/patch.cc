#include "report/patch.h"

#include <fmt/format.h>

#include <dtl/dtl.hpp>
#include <map>

#include "project/workspace.h"
#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

struct PatchLine {
  char mark;
  std::string_view text;  // With its line break, if it has one.
};

std::vector<std::string_view> LinesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t at = 0; at < text.size(); at = PastLine(text, at))
    lines.push_back(text.substr(at, PastLine(text, at) - at));
  return lines;
}

std::vector<PatchLine> Diff(std::string_view before, std::string_view after) {
  dtl::Diff<std::string_view> diff(LinesOf(before), LinesOf(after));
  diff.compose();
  std::vector<PatchLine> lines = Map(diff.getSes().getSequence(), [](const auto& step) {
    return PatchLine{step.second.type == dtl::SES_ADD      ? '+'
                     : step.second.type == dtl::SES_DELETE ? '-'
                                                           : ' ',
                     step.first};
  });
  for (auto run = lines.begin(); run != lines.end();) {
    const auto end =
        std::find_if(run, lines.end(), [](const PatchLine& line) { return line.mark == ' '; });
    std::stable_partition(run, end, [](const PatchLine& line) { return line.mark == '-'; });
    run = end == lines.end() ? end : end + 1;
  }
  return lines;
}

std::string Hunks(const std::vector<PatchLine>& lines) {
  constexpr size_t kContext = 3;
  std::vector<bool> shown(lines.size());
  for (size_t i = 0; i < lines.size(); ++i) {
    for (size_t near = i - std::min(i, kContext);
         lines[i].mark != ' ' && near < std::min(i + kContext + 1, lines.size()); ++near)
      shown[near] = true;
  }
  std::string text;
  size_t old_line = 0;
  size_t new_line = 0;
  for (size_t i = 0; i < lines.size();) {
    const bool is_hunk = shown[i];
    std::string body;
    size_t removed = 0;
    size_t added = 0;
    for (; i < lines.size() && shown[i] == is_hunk; ++i) {
      removed += lines[i].mark != '+' ? 1 : 0;
      added += lines[i].mark != '-' ? 1 : 0;
      if (!is_hunk) continue;
      (body += lines[i].mark) += lines[i].text;
      if (!body.ends_with('\n')) body += "\n\\ No newline at end of file\n";
    }
    if (is_hunk) {
      text += fmt::format("@@ -{},{} +{},{} @@\n{}", old_line + std::min<size_t>(removed, 1),
                          removed, new_line + std::min<size_t>(added, 1), added, body);
    }
    old_line += removed;
    new_line += added;
  }
  return text;
}

// As git quotes a name that is not plain.
std::string GitName(std::string_view side, std::string_view path) {
  std::string name(side);
  for (const unsigned char c : path)
    name += c < ' ' || c == '"' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  return Contains(name, "\\") || Contains(name, " ") ? "\"" + name + "\"" : name;
}

}  // namespace

std::string PatchOf(const Project& project, const std::vector<Edit>& edits) {
  namespace fs = std::filesystem;
  std::string patch;
  for (const auto& [path, own] : ByFile(edits)) {
    const std::string_view before = project.Text(path);
    const bool creates = project.GetSnapshot().Find(path) == nullptr;
    const bool removes = Has(own, true, &Edit::removes_file);
    const std::string after = removes ? "" : ApplyEdits(before, own);
    if (before == after && !creates && !removes) continue;
    const std::string a = GitName("a/", path);
    const std::string b = GitName("b/", path);
    patch += fmt::format("diff --git {} {}\n", a, b);
    if (creates) patch += "new file mode 100644\n";
    if (removes) {
      const fs::perms mode = fs::status(project.GetWorkspace().Root() / path).permissions();
      patch += (mode & fs::perms::owner_exec) != fs::perms::none ? "deleted file mode 100755\n"
                                                                 : "deleted file mode 100644\n";
    }
    if (before != after)
      patch += fmt::format("--- {}\n+++ {}\n{}", creates ? "/dev/null" : a,
                           removes ? "/dev/null" : b, Hunks(Diff(before, after)));
  }
  return patch;
}

std::string Highlighted(std::string_view patch, const Painter& paint) {
  std::string text;
  bool in_header = false;
  for (const std::string_view line : Split(patch, '\n')) {
    in_header = line.starts_with("diff ") || (in_header && !line.starts_with('@'));
    const Ink ink = in_header               ? Ink::kBold
                    : line.starts_with('@') ? Ink::kCyan
                    : line.starts_with('+') ? Ink::kGreen
                    : line.starts_with('-') ? Ink::kRed
                                            : Ink::kPlain;
    text += paint(ink, WithoutSuffix(line, "\r")) + '\n';
  }
  return text;
}

}  // namespace opmigrate
