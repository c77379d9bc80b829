#include "report/terminal.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"
#include "support/unicode.h"

namespace opmigrate {
namespace {

std::string_view Variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// `::error`, `::add-mask` and their like, but not a C++ name such as `::paddle::Tensor`.
bool IsWorkflowCommand(std::string_view text) {
  const std::string name = Folded(text.substr(2, text.find_first_of(": ", 2) - 2));
  return Contains(name, "-") ||
         IsOneOf(name, {"debug", "echo", "endgroup", "error", "group", "notice", "warning"});
}

}  // namespace

Painter::Painter(std::FILE* stream)
    : colours_(Variable("NO_COLOR").empty() &&
               (!Variable("FORCE_COLOR").empty() ||
                (isatty(fileno(stream)) != 0 && Variable("TERM") != "dumb"))) {}

std::string Painter::operator()(Ink ink, std::string_view text) const {
  static constexpr std::array kCodes = {"", "1", "2", "1;31", "1;32", "1;33", "1;34", "1;36"};
  if (!colours_ || ink == Ink::kPlain || text.empty()) return Printable(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(ink)), Printable(text));
}

std::string Printable(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }) &&
      !Contains(text, "##[") && !Trim(text).starts_with("::"))
    return std::string(text);
  std::u32string characters = DecodeUtf8(text);
  for (char32_t& c : characters) {
    if (IsControl(c)) c = c == '\t' || c == '\n' ? U' ' : U'\uFFFD';
  }
  // GitHub's runner obeys `##[` anywhere in a line, and `::` after any blanks that start one.
  for (size_t at = 0; (at = characters.find(U"##[", at)) != std::u32string::npos;)
    characters[++at] = U'\uFFFD';
  const size_t start = std::ranges::find_if_not(characters, IsBlank) - characters.begin();
  if (std::u32string_view(characters).substr(start).starts_with(U"::") &&
      IsWorkflowCommand(EncodeUtf8(characters.substr(start))))
    characters[start] = U'\uFFFD';
  return EncodeUtf8(characters);
}

void Print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    // A reader such as `head` may stop early; that changes no verdict.
    if (errno != EPIPE)
      throw Error(fmt::format("cannot write the output: {}", std::strerror(errno)));
  }
}

}  // namespace opmigrate
