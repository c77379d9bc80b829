#include "rewriters/cmake_edits.h"

#include <utility>

#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

struct CMakeCommand {
  Word name;
  std::vector<Word> arguments;
  Location extent;
};

std::vector<CMakeCommand> CommandsIn(std::string_view path, std::string_view text) {
  std::vector<CMakeCommand> commands;
  int depth = 0;
  for (size_t at = StartOfLine(text, 0); at < text.size();) {
    const char c = text[at];
    size_t end = at + 1;
    if (c == '#') {
      end = text.substr(at).starts_with("#[[") ? std::min(text.find("]]", at), text.size() - 2) + 2
                                               : PastLine(text, at);
    } else if (c == '(' || c == ')') {
      depth += c == '(' ? 1 : -1;
      if (!commands.empty()) commands.back().extent.end = end;
    } else if (!IsSpace(c)) {
      while (end < text.size() &&
             (c == '"' ? text[end] != '"'
                       : !IsSpace(text[end]) && !Contains("()#", text.substr(end, 1))))
        end += text[end] == '\\' ? 2 : 1;
      end = std::min(end + (c == '"' ? 1 : 0), text.size());
      const Word word{
          std::string(WithoutSuffix(WithoutPrefix(text.substr(at, end - at), "\""), "\"")),
          Span(path, at, end)};
      if (depth <= 0) commands.push_back({word, {}, word.where});
      if (depth > 0 && !commands.empty()) commands.back().arguments.push_back(word);
    }
    at = end;
  }
  return commands;
}

// With the space before it, so that a closing bracket stays where CMake's formatter has it.
Edit WithoutWord(const CMakeCommand& command, const Word& word, std::string_view text) {
  const Location& at = word.where;
  const bool first = &word == command.arguments.data();
  const size_t begin = first ? at.begin : (&word - 1)->where.end;
  return {
      Span(at.path, Contains(text.substr(begin, at.begin - begin), "#") ? at.begin : begin, at.end),
      ""};
}

bool IsKeyword(const Word& word) {
  return std::ranges::all_of(word.text, [](char c) { return (c >= 'A' && c <= 'Z') || c == '_'; });
}

}  // namespace

std::vector<Edit> WithoutSources(const Project& project, std::string_view path,
                                 const std::set<std::string_view>& removed,
                                 std::string_view library) {
  const std::string_view text = project.Text(path);
  const std::string folder(path.substr(0, path.rfind('/') + 1));
  std::vector<std::string_view> targets;
  for (const std::string_view file : removed) {
    const std::string_view target = WithoutSuffix(file.substr(file.rfind('/') + 1), ".cc");
    if (file.ends_with(".cc") && Contains(text, target)) targets.push_back(target);
  }
  if (targets.empty()) return {};
  auto is_removed = [&](const Word& word) { return removed.contains(folder + word.text); };
  auto stays = [&](const Word& word) {
    return word.text.ends_with(".cc") && !word.text.ends_with(".cu.cc") && !is_removed(word);
  };
  const std::vector<CMakeCommand> commands = CommandsIn(path, text);
  // A library that has other sources lives on.
  for (const CMakeCommand& command : commands) {
    if (command.name.text.ends_with("_library") && std::ranges::any_of(command.arguments, stays))
      std::erase(targets, command.arguments[0].text);
  }

  std::vector<Edit> edits;
  std::vector<Location> erased;
  for (const CMakeCommand& command : commands) {
    const std::vector<Word>& arguments = command.arguments;
    if (arguments.empty() || IsOneOf(command.name.text, {"if", "elseif"})) continue;
    const bool only_file =
        is_removed(arguments[0]) && (arguments.size() == 1 || IsKeyword(arguments[1]));
    if (Has(targets, arguments[0].text) || only_file) {
      erased.push_back(command.extent);
      continue;
    }
    // Among the operators, lists of libraries say which ones to leave out.
    const bool depends = !Contains(path, "/fluid/operators/") ||
                         !IsOneOf(command.name.text, {"register_operators", "set", "SET", "list"});
    bool has_library = Has(arguments, library, &Word::text);
    for (const Word& word : arguments) {
      const bool is_target = Has(targets, word.text);
      if (is_target && depends && !std::exchange(has_library, true)) {
        edits.push_back({word.where, std::string(library)});
      } else if (is_target || is_removed(word)) {
        edits.push_back(WithoutWord(command, word, text));
      }
    }
  }
  Append(edits, Erase(text, erased, Language::kCMake));
  return edits;
}

}  // namespace opmigrate
