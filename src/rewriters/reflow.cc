#include "rewriters/reflow.h"

#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

constexpr size_t kColumns = 80;
constexpr size_t kContinuation = 4;

struct CodeLine {
  size_t indent;
  std::string text;
};
using Statement = std::vector<CodeLine>;

bool Fits(const Statement& lines) {
  return std::ranges::all_of(
      lines, [](const CodeLine& line) { return line.indent + line.text.size() <= kColumns; });
}

std::string OnOneLine(const Statement& lines) {
  std::string text;
  for (const CodeLine& line : lines) {
    const bool touches = text.empty() || text.ends_with('(') || line.text.starts_with('.') ||
                         line.text.starts_with("->");
    text += (touches ? "" : " ") + line.text;
  }
  return text;
}

// The ways in which clang-format breaks a statement in two, in its order of liking.
std::vector<Statement> TwoLineForms(size_t indent, const std::string& text) {
  std::vector<Statement> forms;
  if (text.starts_with("if") || Contains(text, "?") || Contains(text, "<<")) return forms;
  const size_t open = text.find('(');
  if (const size_t equals = text.find(" = "); equals < open)
    forms.push_back(
        {{indent, text.substr(0, equals + 2)}, {indent + kContinuation, text.substr(equals + 3)}});
  if (open == std::string::npos || !text.ends_with(");")) return forms;
  const std::string_view inside = std::string_view(text).substr(open + 1, text.size() - open - 3);
  const std::vector<std::string_view> arguments = SplitOutside(inside, "(){}");
  if (arguments.size() == 2 && inside.find(')') >= inside.find('(')) {
    forms.push_back({{indent, text.substr(0, open + 1).append(arguments[0]) + ","},
                     {indent + open + 1, std::string(arguments[1]) + ");"}});
  }
  forms.push_back(
      {{indent, text.substr(0, open + 1)}, {indent + kContinuation, text.substr(open + 1)}});
  return forms;
}

// A statement keeps its breaks unless it now has room for fewer, or none for these.
Statement Rebroken(const Statement& lines) {
  const std::string text = OnOneLine(lines);
  if (Contains(text, "//") || Contains(text, "\" \"") || Contains(text, "R\"") ||
      text.starts_with('#'))
    return lines;
  std::vector<Statement> forms = TwoLineForms(lines[0].indent, text);
  forms.insert(forms.begin(), Statement{{lines[0].indent, text}});
  const auto fitting = std::ranges::find_if(forms, Fits);
  return fitting != forms.end() ? *fitting : lines;
}

// One line of the original, and where its text goes.
struct MovedLine {
  size_t begin;
  size_t indent;
  ptrdiff_t shift;
};

// A line that continues a statement keeps to what it was aligned with.
ptrdiff_t ShiftOf(size_t indent, const std::vector<MovedLine>& above,
                  const std::vector<Edit>& edits) {
  auto anchor = above.rbegin();
  while (anchor + 1 != above.rend() && anchor->indent > indent) ++anchor;
  ptrdiff_t shift = anchor->shift;
  for (const Edit& edit : edits) {
    if (edit.where.begin >= anchor->begin && edit.where.end < anchor->begin + indent)
      shift += std::ssize(edit.text) - (edit.where.end - edit.where.begin);
  }
  return shift;
}

}  // namespace

std::string Reflow(std::string_view body, const std::vector<Edit>& edits, size_t indent) {
  const std::string edited = ApplyEdits(body, edits);
  // Such a line would lose bytes of its string.
  if (Contains(body, "R\"") || std::ranges::count(edited, '\n') != std::ranges::count(body, '\n'))
    return "  " + std::string(Trim(edited)) + "\n";
  std::string result;
  Statement statement;
  std::vector<MovedLine> moved;
  size_t begin = 0;
  for (const std::string_view line : Split(edited, '\n')) {
    const std::string_view code = Trim(line);
    const size_t column = code.empty() ? 0 : code.data() - line.data();
    moved.push_back(
        {begin, column,
         moved.empty() ? -static_cast<ptrdiff_t>(indent) : ShiftOf(column, moved, edits)});
    const ptrdiff_t shifted = begin == 0 ? 2 : static_cast<ptrdiff_t>(column) + moved.back().shift;
    statement.push_back({code.empty() ? 0 : static_cast<size_t>(std::max<ptrdiff_t>(shifted, 0)),
                         std::string(code)});
    begin = PastLine(body, begin);
    if (!code.empty() && !Contains(";{}", code.substr(code.size() - 1)) && !Contains(code, "//") &&
        !code.starts_with('#') && !code.starts_with("/*") && !code.starts_with('*') &&
        !code.ends_with("*/") && begin < body.size())
      continue;
    for (const CodeLine& broken : Rebroken(statement)) {
      if (!result.empty() || !broken.text.empty())
        result += std::string(broken.indent, ' ') + broken.text + '\n';
    }
    statement.clear();
    moved.clear();
  }
  while (result.ends_with("\n\n")) result.pop_back();
  return result;
}

}  // namespace opmigrate
