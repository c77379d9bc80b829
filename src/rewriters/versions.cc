#include "rewriters/versions.h"

#include <fmt/format.h>

#include "rewriters/call_text.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::string OneLine(std::string_view text) {
  std::string line;
  for (const char c : Trim(text)) {
    if (!IsSpace(c) || !line.ends_with(' ')) line += IsSpace(c) ? ' ' : c;
  }
  return line;
}

// The generator pastes a comment between quotes, so one from a raw string needs escapes.
std::string CommentText(std::string_view comment) {
  std::string text;
  for (const char c : OneLine(comment)) {
    const bool escaped = (text.size() - text.find_last_not_of('\\') - 1) % 2 == 1;
    text += c == '"' && !escaped ? "\\\"" : std::string(1, c);
  }
  return YamlScalar(text);
}

// The C++ type of a default is part of it: a bare "a" would be stored as `true`.
std::string DefaultAsWritten(const Project& project, const VersionAction& action) {
  const std::vector<std::string> arguments = ArgumentsAt(project, action.action.where);
  // A name of the operator's own file would mean nothing in the generated one.
  if (arguments.size() == 3 && !IsIdentifier(arguments[2])) return arguments[2];
  return action.default_value.text;
}

}  // namespace

std::string VersionEntryText(const Project& project, std::string_view name, const OpSchema& schema,
                             const Spelling& spelling) {
  std::string text = NewEntry(name, {}, spelling);
  auto line = [&](std::string_view key, std::string_view value) {
    text += fmt::format("{}{}{}{}", key, WithoutSuffix(spelling.colon, value.empty() ? " " : ""),
                        value, spelling.newline);
  };
  line("  version", "");
  for (const Checkpoint& checkpoint : schema.versions) {
    line("    - checkpoint", YamlScalar(OneLine(checkpoint.note.text)));
    line("      action", checkpoint.actions.empty() ? "[]" : "");
    for (const VersionAction& action : checkpoint.actions) {
      line("        - " + action.action.text,
           action.subject.empty() ? "fix_bug" : YamlScalar(action.subject.text));
      line("          comment", CommentText(action.comment));
      if (action.default_value.empty()) continue;
      const std::string value = DefaultAsWritten(project, action);
      const std::string_view digits = WithoutPrefix(value, "-");
      const bool whole =
          std::ranges::all_of(digits, IsDigit) && (digits == "0" || !digits.starts_with('0'));
      line("          default", whole ? value : YamlScalar(value));
    }
  }
  return text;
}

}  // namespace opmigrate
