#pragma once

#include <memory>
#include <string>
#include <vector>

#include "analyzers/cpp/preprocessor.h"
#include "model/syntax.h"

namespace opmigrate {

// A function body, rewritten so that clang can parse it with none of Paddle's headers.
//
// Clang silently drops a statement that uses an undeclared name. So every name and string becomes
// one variable of a template parameter's type: all expressions are then dependent, nothing is
// looked up, and whatever clang rejects is a real syntax error. `pieces` map the result back.
struct Slice {
  struct Piece {
    uint32_t offset = 0;  // In `code`.
    Syntax::Kind kind = Syntax::Kind::kOpaque;
    std::string text;
    Location where;
    std::string condition;  // Of `#if`s inside the body.
  };

  std::string code;  // Statements for the inside of `template <class T> T f(T v) {}`.
  std::vector<Piece> pieces;
  Location where;
  std::shared_ptr<Body> body;  // Where the result goes.
};

// `statements` has no braces around it, and may lack its last semicolon. `#if` conditions are
// given relative to that of `head`.
Slice MakeSlice(const Unit& unit, Tokens statements, const Token& head);

}  // namespace opmigrate
