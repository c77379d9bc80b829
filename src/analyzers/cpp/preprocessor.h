#pragma once

#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "analyzers/cpp/lexer.h"
#include "analyzers/cpp/tokens.h"

namespace opmigrate {

// One reading of a file, with its macros expanded. Arms of an `#if` stand one after another.
struct Unit {
  const Lexed* lexed = nullptr;
  std::vector<Token> tokens;
  std::vector<std::string_view> paths;  // By Token::file.
  std::vector<Location> sites;          // By Token::site: the outermost macro call.
  std::vector<std::string> conditions;  // For arms past the file's own, which macros bring.
  std::deque<std::string> pasted;       // Owns the text that `#` and `##` make.
  Word failure;

  // Where the tokens are spelled, which may be in a macro's definition.
  Location Where(Tokens run) const;
  Location Where(const Token& token) const { return Where(Tokens(&token, 1)); }
  // Where they stand in this file, with macro calls unexpanded.
  Location Extent(Tokens run) const;
  Word WordOf(Tokens run) const { return {Spell(run), Where(run)}; }
  std::string Condition(const Token& token) const;
};

// The included header that defines a macro, or null.
using MacroFinder = std::function<const Lexed*(std::string_view name)>;

// Reads the first of any alternative arms, or those that lead to `arm`. Paddle's registration
// macros stay as they are. Without `inside_braces`, so does whatever is not at namespace scope.
Unit Preprocess(const Lexed& lexed, uint32_t arm, bool inside_braces, const MacroFinder& find);

}  // namespace opmigrate
