#include "project/folding.h"

#include <cmath>
#include <cstdlib>
#include <limits>

#include "model/knowledge.h"
#include "model/syntax.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

Value Real(long double number) { return {.kind = Value::Kind::kReal, .number = number}; }

Value Boolean(bool truth) { return Value::Integer(truth ? 1 : 0, truth ? "true" : "false"); }

std::optional<Value> Arithmetic(const std::string& op, const Value& left, const Value& right) {
  const long double a = left.number;
  const long double b = right.number;
  const bool whole = left.kind == Value::Kind::kInteger && right.kind == Value::Kind::kInteger;
  auto number = [&](long double result) {
    return whole ? Value::Integer(std::trunc(result)) : Real(result);
  };
  if (op == "+") return number(a + b);
  if (op == "-") return number(a - b);
  if (op == "*") return number(a * b);
  if (op == "/" && b != 0) return number(a / b);
  if (op == "%" && b != 0) return number(std::fmod(a, b));
  if (op == "==" || op == "!=") return Boolean((a == b) == (op == "=="));
  if (op == "<" || op == ">=") return Boolean((a < b) == (op == "<"));
  if (op == ">" || op == "<=") return Boolean((a > b) == (op == ">"));
  constexpr long double kLargest = 0x1p62L;
  if (!whole || !(std::abs(a) < kLargest) || !(std::abs(b) < kLargest)) return std::nullopt;
  const auto x = static_cast<int64_t>(a);
  const auto y = static_cast<int64_t>(b);
  if (op == "&") return Value::Integer(x & y);
  if (op == "|") return Value::Integer(x | y);
  if (op == "^") return Value::Integer(x ^ y);
  if ((op == "<<" || op == ">>") && y >= 0 && y < 64) {
    return Value::Integer(std::floor(std::ldexp(a, static_cast<int>(op == "<<" ? y : -y))));
  }
  return std::nullopt;
}

template <typename Number>
std::optional<Value> Limit(std::string_view which) {
  using Limits = std::numeric_limits<Number>;
  auto make = [](long double number) {
    return Limits::is_integer ? Value::Integer(number) : Real(number);
  };
  if (which == "max") return make(Limits::max());
  if (which == "min") return make(Limits::min());
  if (which == "lowest") return make(Limits::lowest());
  if (which == "epsilon") return make(Limits::epsilon());
  return std::nullopt;
}

std::optional<Value> Limit(std::string_view type, std::string_view which) {
  if (type == "int") return Limit<int32_t>(which);
  if (type == "int64_t") return Limit<int64_t>(which);
  if (type == "float") return Limit<float>(which);
  return type == "double" ? Limit<double>(which) : std::nullopt;
}

Value Converted(Value value, std::string_view type) {
  if (IsOneOf(type, {"str", "int", "int64_t", "bool", "float", "double"})) {
    value = AsType(std::move(value), type);
  }

  if (value.kind == Value::Kind::kInteger && IsOneOf(type, {"float", "double"}))
    return Real(value.number);
  return value;
}

std::optional<Value> Container(const std::vector<Value>& arguments) {
  constexpr int kLongestFill = 1000;
  Value list{Value::Kind::kList};
  if (arguments.empty()) return list;
  if (arguments[0].kind != Value::Kind::kInteger)
    return arguments.size() == 1 ? std::optional(arguments[0]) : std::nullopt;
  if (arguments[0].number < 0 || arguments[0].number > kLongestFill) return std::nullopt;
  list.items.assign(static_cast<size_t>(arguments[0].number),
                    arguments.size() > 1 ? arguments[1] : Value::Integer(0));
  return list;
}

}  // namespace

Value FoldNumber(std::string_view literal) {
  std::string digits(literal);
  if (digits.starts_with('\'')) return {};
  std::erase(digits, '\'');
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  Value value = !hex && digits.find_first_of(".eE") != std::string::npos
                    ? Real(std::strtold(digits.c_str(), nullptr))
                    : Value::Integer(std::strtoull(digits.c_str(), nullptr, 0));
  if (value.kind == Value::Kind::kReal && Folded(digits).ends_with('f'))
    value.number = std::strtof(digits.c_str(), nullptr);
  value.text = literal;
  return value;
}

Value FoldString(std::string_view content) {
  std::string text;
  for (size_t at = 0; (at = content.find('\\')) != std::string_view::npos;) {
    const std::string digits(content.substr(at + 1, 3));
    const bool octal =
        digits.size() == 3 && digits.find_first_not_of("01234567") == std::string::npos;
    const int code = octal ? std::stoi(digits, nullptr, 8) : 0;
    const bool plain = code >= ' ' && code <= '~' && code != '"' && code != '\\';
    text += content.substr(0, plain ? at : at + 2);
    if (plain) text += static_cast<char>(code);
    content.remove_prefix(std::min(content.size(), at + (plain ? 4 : 2)));
  }
  return Value::String(text.append(content));
}

Value FoldUnary(const std::string& op, Value operand) {
  if (op == "*" || op == "&" || op == "+") return operand;
  if (op == "!" && operand.IsNumber()) return Boolean(operand.number == 0);
  if (op == "!" && operand.IsTerm("!")) return operand.items[0];
  if (op == "-" && operand.IsNumber()) {
    operand.number = -operand.number;
    operand.text =
        !operand.text.empty() && !IsIdentifier(operand.text.substr(0, 1)) && operand.text[0] != '-'
            ? "-" + operand.text
            : "";
    return operand;
  }
  return Value::Term(op, {std::move(operand)});
}

Value FoldBinary(const std::string& op, Value left, Value right) {
  if (op == "&&" || op == "||") {
    if (right.IsNumber()) std::swap(left, right);
    if (left.IsNumber()) return (left.number != 0) == (op == "||") ? Boolean(op == "||") : right;
  } else if (left.IsNumber() && right.IsNumber()) {
    if (auto result = Arithmetic(op, left, right)) return *result;
  } else if (left.kind == Value::Kind::kString && right.kind == Value::Kind::kString) {
    if (op == "+") return Value::String(left.text + right.text, left.where);
    if (op == "==" || op == "!=") return Boolean((left.text == right.text) == (op == "=="));
  } else if (op == "[]" && left.kind == Value::Kind::kList && right.kind == Value::Kind::kInteger &&
             right.number >= 0 && right.number < static_cast<long double>(left.items.size())) {
    return left.items[static_cast<size_t>(right.number)];
  }
  return Value::Term(op, {std::move(left), std::move(right)});
}

Value Choose(Value test, Value then, Value otherwise) {
  if (test.IsNumber()) return test.number != 0 ? then : otherwise;
  if (then.kind == otherwise.kind && then.text == otherwise.text &&
      ToString(then) == ToString(otherwise))
    return then;
  return {.kind = Value::Kind::kChoice,
          .items = {std::move(test), std::move(then), std::move(otherwise)}};
}

std::optional<Value> FoldName(std::string_view name) {
  if (name == "true" || name == "false") return Boolean(name == "true");
  if (name == "INT_MAX" || name == "INT_MIN") return Limit("int", Folded(name.substr(4)));
  if (name == "INT64_MAX" || name == "INT64_MIN") return Limit("int64_t", Folded(name.substr(6)));
  if (name == "FLT_MAX" || name == "FLT_MIN") return Limit("float", Folded(name.substr(4)));
  const std::string_view owner = LastName(Qualifier(name));
  const std::string_view last = WithoutPrefix(LastName(name), "VarType_Type_");
  const bool proto = owner == "VarType" || owner == "Type" || last != LastName(name);
  if (!proto && owner != "DataType") return std::nullopt;
  const Dtype* dtype = Find(Types().dtypes, last, proto ? &Dtype::proto : &Dtype::name);
  if (dtype == nullptr) return std::nullopt;
  return Value::Integer(dtype->code, "DataType::" + dtype->name);
}

std::optional<Value> FoldCall(std::string_view name, const std::vector<Value>& arguments) {
  const std::string_view last = LastName(name);
  if (IsOneOf(last, {"vector", "small_vector", "SmallVector", "set", "unordered_set"}))
    return Container(arguments);
  if (LastName(Qualifier(name)) == "numeric_limits") {
    const auto types = TemplateArguments(Qualifier(name));
    return types.empty() ? std::nullopt : Limit(YamlType(types[0]), last);
  }
  if (last == "string" && arguments.empty()) return Value::String("");
  if (arguments.empty()) return std::nullopt;
  const Value& argument = arguments.back();
  if (last == "GradVarName" && argument.kind == Value::Kind::kString)
    return Value::String(argument.text + "@GRAD", argument.where);
  if (IsOneOf(last, {"PADDLE_GET", "PADDLE_GET_CONST", "BOOST_GET", "BOOST_GET_CONST"}))
    return argument;
  if (arguments.size() > 1) return std::nullopt;
  if (last == "static_cast") {
    const auto types = TemplateArguments(name);
    return Converted(argument, types.empty() ? "" : YamlType(types[0]));
  }
  if (IsOneOf(last, {"string", "int", "int32_t", "int64_t", "size_t", "bool", "float", "double"})) {
    return Converted(argument, YamlType(last));
  }
  if (last == "data" || last == "c_str") return AsType(argument, "str");
  // These change how a thing is held, not what it is.
  if (IsOneOf(last, {"move", "any_cast", "Scalar", "IntArray", "Type", "TransToProtoVarType",
                     "TransToPhiDataType", "TransToPtenDataType", "TransToPhiBackend",
                     "TransToPhiPlace"})) {
    return argument;
  }
  return std::nullopt;
}

}  // namespace opmigrate
