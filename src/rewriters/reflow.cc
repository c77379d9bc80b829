#include "rewriters/reflow.h"

#include <array>

#include "analyzers/cpp/tokens.h"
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

// The `(` that the statement's last `)` closes, if no other stands before it.
size_t OnlyCall(const std::string& text) {
  const size_t open = text.find('(');
  int depth = 0;
  for (size_t i = open; i < text.size() && text.ends_with(");"); ++i) {
    depth += text[i] == '(' ? 1 : text[i] == ')' ? -1 : 0;
    if (depth == 0) return i + 2 == text.size() ? open : std::string::npos;
  }
  return std::string::npos;
}

// A list in braces that does not fit on its line gets a line for each item.
Statement WithListsBroken(const Statement& lines) {
  Statement broken;
  for (const CodeLine& line : lines) {
    if (Fits({line}) || !line.text.starts_with('{')) {
      broken.push_back(line);
      continue;
    }
    const size_t close = line.text.rfind('}');
    const size_t first = broken.size();
    for (const std::string_view item :
         SplitOutside(std::string_view(line.text).substr(1, close - 1), "(){}"))
      broken.push_back({line.indent + 1, std::string(item) + ","});
    broken[first] = {line.indent, "{" + broken[first].text};
    broken.back().text.replace(broken.back().text.size() - 1, 1, line.text, close);
  }
  return broken;
}

// `x = test ? a : b;`
std::vector<Statement> BrokenChoices(size_t indent, const std::string& text) {
  const size_t equals = text.find(" = ");
  const size_t then = text.find(" ? ");
  const size_t otherwise = text.find(" : ");
  if (equals > text.find('(') || equals > then || then > otherwise ||
      otherwise == std::string::npos || std::ranges::count(text, '?') > 1 ||
      SplitOutside(text.substr(equals, then - equals) + ",x", "(){}").size() != 2)
    return {};
  const size_t value = equals + 3;
  const size_t hanging = indent + kContinuation;
  const CodeLine target{indent, text.substr(0, equals + 2)};
  const std::string a = text.substr(then + 1, otherwise - then - 1);
  const std::string b = text.substr(otherwise + 1);
  return {{target, {hanging, text.substr(value)}},
          {{indent, text.substr(0, otherwise)}, {indent + then + 1, b}},
          {{indent, text.substr(0, then)}, {hanging + value, a}, {hanging + value, b}},
          {target,
           {hanging, text.substr(value, then - value)},
           {hanging + kContinuation, a},
           {hanging + kContinuation, b}}};
}

// The simple ways in which clang-format breaks a statement, in its order of liking.
std::vector<Statement> BrokenForms(size_t indent, const std::string& text) {
  std::vector<Statement> forms;
  if (text.starts_with("if") || Contains(text, "<<")) return forms;
  if (Contains(text, "?")) return BrokenChoices(indent, text);
  if (const size_t equals = text.find(" = "); equals < text.find('('))
    forms.push_back(
        {{indent, text.substr(0, equals + 2)}, {indent + kContinuation, text.substr(equals + 3)}});
  const size_t open = OnlyCall(text);
  if (open == std::string::npos || open + 3 == text.size()) return forms;
  const CodeLine head{indent, text.substr(0, open + 1)};
  Statement aligned;
  Statement hanging = {head};
  const std::vector<std::string_view> arguments =
      SplitOutside(std::string_view(text).substr(open + 1, text.size() - open - 3), "(){}");
  for (const std::string_view& argument : arguments) {
    const std::string item = std::string(argument) + (&argument == &arguments.back() ? ");" : ",");
    aligned.push_back(aligned.empty() ? CodeLine{indent, head.text + item}
                                      : CodeLine{indent + open + 1, item});
    hanging.push_back({indent + kContinuation, item});
  }
  if (arguments.size() == 2) forms.push_back(aligned);
  forms.push_back({head, {indent + kContinuation, text.substr(open + 1)}});

  Append(forms, std::array{aligned, hanging, WithListsBroken(aligned)});
  return forms;
}

// A statement keeps its breaks unless it now has room for fewer, or none for these.
Statement Rebroken(const Statement& lines) {
  const std::string text = OnOneLine(lines);
  if (Contains(text, "//") || Contains(text, "\" \"") || Contains(text, "R\"") ||
      text.starts_with('#'))
    return lines;
  std::vector<Statement> forms = BrokenForms(lines[0].indent, text);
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

std::string WithStarsOnTypes(std::string code) {
  const std::string original = code;
  const Lexed lexed = Lex("", original);
  const Tokens tokens = lexed.tokens;
  for (size_t i = 1; i + 1 < tokens.size(); ++i) {
    const Token& type = tokens[i - 1];
    const bool is_type =
        type.IsName() ? !IsOneOf(type.text, {"return", "else", "case", "delete", "throw", "do"})
                      : type.Is('>') && i > 1 && Touch(tokens[i - 2], type);
    if (is_type && (tokens[i].Is('*') || tokens[i].Is('&')) &&
        type.offset + type.text.size() + 1 == tokens[i].offset &&
        original[tokens[i].offset - 1] == ' ' && tokens[i + 1].IsName() &&
        Touch(tokens[i], tokens[i + 1]))
      std::swap(code[tokens[i].offset - 1], code[tokens[i].offset]);
  }
  return code;
}

std::string Reflow(std::string_view body, const std::vector<Edit>& edits, size_t indent) {
  const std::string edited = WithStarsOnTypes(ApplyEdits(body, edits));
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
