#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.h"

namespace opmigrate {

struct Token {
  enum class Kind : uint8_t { kName, kNumber, kString, kCharacter, kPunctuation };

  std::string_view text;
  uint32_t offset = 0;
  uint32_t arm = 0;
  uint32_t site = 0;  // The macro call that made it, or 0; see Unit.
  uint16_t file = 0;  // 0, or the header whose macro spells it; see Unit.
  Kind kind = Kind::kPunctuation;

  bool Is(char c) const { return text.size() == 1 && text[0] == c; }
  bool IsName() const { return kind == Kind::kName; }
  bool Opens() const { return Is('(') || Is('{') || Is('['); }
  bool Closes() const { return Is(')') || Is('}') || Is(']'); }
};

// One branch of an `#if`. Arm 0 is the whole file.
struct Arm {
  uint32_t parent = 0;
  uint32_t previous = 0;  // The arm before this one in its `#if`, or 0.
  std::string test;       // Empty for `#else` and for an include guard.
  bool dead = false;      // Under `#if 0`.
  // Left out of the first reading: it opens or closes the same brackets as an earlier arm.
  bool alternative = false;
  bool has_code = false;
};

struct Macro {
  std::string_view name;
  bool takes_arguments = false;
  bool variadic = false;
  bool undefines = false;
  std::vector<std::string_view> parameters;
  std::vector<Token> body;
  uint32_t arm = 0;
  Location extent;
};

struct IncludeLine {
  Word path;
  uint32_t arm = 0;
};

// A file's tokens with every `#if` arm kept, and its directives beside them.
struct Lexed {
  std::string_view path;
  std::vector<Token> tokens;
  std::vector<Arm> arms;
  std::vector<Macro> macros;
  std::vector<IncludeLine> includes;
  Word failure;  // Where lexing stopped, or the brackets do not match.

  // The conjunction of all that must hold in `arm`; empty if it is always compiled.
  std::string Condition(uint32_t arm) const;
};

// The result points into `text`. Without `keep_code` it holds no tokens, which is much faster.
Lexed Lex(std::string_view path, std::string_view text, bool keep_code = true);

}  // namespace opmigrate
