#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.h"

namespace opmigrate {

// What a C++ expression comes to, as far as that can be told without running it.
struct Value {
  enum class Kind : uint8_t {
    kUnknown,
    kInteger,  // Also booleans and dtype codes. text: the spelling, where it was written out.
    kReal,
    kString,
    kList,
    kSymbol,  // A name with no known value.
    kTerm,    // text: a function or operator; items: its object, if it has one, and arguments.
    kChoice,  // items: test, then, else
  };

  Kind kind = Kind::kUnknown;
  std::string text;
  std::vector<Value> items;
  long double number = 0;  // Wide enough for every int64_t.
  Location where;
  int call = -1;  // For a term: the index of the call that made it, in the evaluator's trace.

  static Value Integer(long double number, std::string spelling = "");
  static Value String(std::string text, Location where = {});
  static Value Term(std::string name, std::vector<Value> items);

  bool IsNumber() const { return kind == Kind::kInteger || kind == Kind::kReal; }
  bool IsTerm(std::string_view name) const { return kind == Kind::kTerm && text == name; }
  // A number, a string or a list of such.
  bool IsConstant() const;
};

// As C++ would spell it.
std::string ToString(const Value& value);

// Whether two defaults give an attribute of the stored `type` the same value; nothing if that
// cannot be told.
std::optional<bool> SameValue(const Value& a, const Value& b, std::string_view type);

// As it is once stored: `{}` stands for 0, false or "" where `type` is no list.
Value AsType(Value value, std::string_view type);

}  // namespace opmigrate
