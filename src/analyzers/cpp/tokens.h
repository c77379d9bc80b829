#pragma once

#include <span>
#include <string>
#include <vector>

#include "analyzers/cpp/lexer.h"

// Small questions about a run of tokens. Indexes past the end are safe.
namespace opmigrate {

using Tokens = std::span<const Token>;

// An empty token past either end.
inline const Token& At(Tokens tokens, size_t i) {
  static constexpr Token kNothing;
  return i < tokens.size() ? tokens[i] : kNothing;
}

inline Tokens Between(Tokens tokens, size_t begin, size_t end) {
  end = std::min(end, tokens.size());
  return begin < end ? tokens.subspan(begin, end - begin) : Tokens();
}

// No space lies between them.
inline bool Touch(const Token& a, const Token& b) {
  return a.text.data() + a.text.size() == b.text.data();
}

// The bracket that closes the one at `open`, or tokens.size().
size_t Closer(Tokens tokens, size_t open);
// Past the `>` if the `<` at `open` reads as a template argument list, else `open`.
size_t SkipTemplateArguments(Tokens tokens, size_t open);
// Past a name such as `::a::B<int>::c` or `unsigned long`; `begin` if none starts there.
size_t SkipName(Tokens tokens, size_t begin);
// The first `c` outside brackets, from `begin` on; or where the enclosing bracket or the run ends.
size_t FindOutside(Tokens tokens, size_t begin, char c);
// At the commas outside brackets and, with `angles`, outside template arguments.
std::vector<Tokens> SplitArguments(Tokens tokens, bool angles);

// The first bracket that lies deeper than the limit, or null.
const Token* FindTooDeep(Tokens tokens);

bool HasToken(Tokens tokens, std::string_view text);
// Upper case, as macros are named.
bool LooksLikeMacro(const Token& token);
// In one canonical spacing.
std::string Spell(Tokens tokens);
// What lies between the quotes of a string literal.
std::string_view StringContent(const Token& token);

}  // namespace opmigrate
