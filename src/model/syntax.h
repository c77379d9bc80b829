#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/location.h"

namespace opmigrate {

// C++ statements and expressions, with names left unresolved.
struct Syntax {
  enum class Kind : uint8_t {
    kBlock,    // children: statements
    kGuarded,  // text: the #if condition; children: one statement
    kIf,       // children: test, then, and perhaps else
    kForEach,  // text: the variable; children: range, body
    kRepeat,   // Any other loop, or a switch: children run an unknown number of times.
    kJump,     // break or continue
    kReturn,   // children: perhaps a value
    kDeclare,  // text: the variable; children: its first value
    kName,     // text: as written, with qualifiers and template arguments
    kMember,   // text: the member; children: the object
    kCall,     // children: callee, arguments
    kString,   // text: between the quotes, escapes unchanged
    kNumber,   // text: as written
    kList,     // children: items
    kUnary,    // text: the operator
    kBinary,   // text: the operator, "[]" included
    kChoice,   // children: test, then, else
    kOpaque,   // A lambda, or anything else that is not looked into; text: its tokens
  };

  Kind kind = Kind::kOpaque;
  std::string text;
  Location where;
  std::vector<Syntax> children;
};

// A function body. If it could not be parsed, `failure` says why and `root` is opaque.
struct Body {
  Syntax root;
  Word failure;
};

// The parts of a name such as `ops::Maker<A, B>::Make<int>`.
std::string_view LastName(std::string_view name);                        // Make
std::string_view Qualifier(std::string_view name);                       // ops::Maker<A, B>
std::vector<std::string_view> TemplateArguments(std::string_view name);  // int

}  // namespace opmigrate
