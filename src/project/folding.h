#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/value.h"

// What C++'s operators, literals and standard conversions make of values. Each gives a term where
// its operands are not constants.
namespace opmigrate {

Value FoldNumber(std::string_view literal);
// Escapes stay, but for octal ones of plain characters, which is how YAML `args` must spell commas.
Value FoldString(std::string_view content);
Value FoldUnary(const std::string& op, Value operand);
Value FoldBinary(const std::string& op, Value left, Value right);
Value Choose(Value test, Value then, Value otherwise);

// `true`, `INT_MAX`, `VarType::FP32`, ...; nothing for any other name.
std::optional<Value> FoldName(std::string_view name);
// Casts, containers and GradVarName; nothing for any other function.
std::optional<Value> FoldCall(std::string_view name, const std::vector<Value>& arguments);

}  // namespace opmigrate
