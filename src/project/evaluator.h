#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/schema.h"
#include "model/value.h"
#include "project/cpp_index.h"

// Runs the functions that define an operator, symbolically. Calls into the operators' own code are
// followed; calls into the framework become terms and are recorded. Where a test cannot be decided
// both arms run, and variables become choices.
namespace opmigrate {

struct Call {
  std::string name;  // As written, with template arguments.
  int object = -1;   // The call whose result it is made on, as in `AddInput(...).AsExtra()`.
  std::vector<Value> arguments;
  std::vector<Value> tests;  // What holds when it is reached; `#if`s are terms of that name.
  bool is_statement = false;
  Location where;
  bool on_context = true;  // Not on a local variable, or on another call's result.
};

struct Return {
  std::vector<Value> tests;  // Earlier returns take precedence.
  Value value;
};

struct Trace {
  std::vector<Call> calls;
  std::vector<Return> returns;
  Word failure;  // Something was skipped, so calls may be missing.

  // All the returns as one value, with choices.
  Value Result() const;
};

// The contexts that Paddle passes, and `this`. It is left out of the terms that it takes part in,
// so `this->IndicateVarDataType(ctx, "X")` is IndicateVarDataType("X").
Value ContextValue();

struct Receiver {
  Hierarchy hierarchy;
  const OpSchema* forward = nullptr;  // For a grad maker: the operator that it is asked about.
};

// The override that a call on the object reaches, or null.
const Function* FindOverride(const CppIndex& index, const Hierarchy& hierarchy,
                             std::string_view method);

// Parameters past the given `arguments` get ContextValue().
Trace TraceFunction(const CppIndex& index, const Function& function, const Receiver& receiver = {},
                    std::vector<Value> arguments = {});
Trace TraceBody(const CppIndex& index, const Body& body, std::string_view path);
// `text` stands in the file `from`.
Value EvaluateText(const CppIndex& index, std::string_view text, std::string_view from);

// The `#if` conditions among the tests, as C++.
std::string BuildCondition(const std::vector<Value>& tests);
// Whether any of the tests is decided only at run time.
bool DependsOnRun(const std::vector<Value>& tests);
// Each way through the choices at the top of a value.
std::vector<Return> Outcomes(const Value& value);

}  // namespace opmigrate
