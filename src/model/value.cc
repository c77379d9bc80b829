#include "model/value.h"

#include <fmt/format.h>

#include <cmath>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {

Value Value::Integer(long double number, std::string spelling) {
  return {.kind = Kind::kInteger, .text = std::move(spelling), .number = number};
}

Value Value::String(std::string text, Location where) {
  return {.kind = Kind::kString, .text = std::move(text), .where = where};
}

Value Value::Term(std::string name, std::vector<Value> items) {
  return {.kind = Kind::kTerm, .text = std::move(name), .items = std::move(items)};
}

bool Value::IsConstant() const {
  return IsNumber() || kind == Kind::kString ||
         (kind == Kind::kList && std::ranges::all_of(items, &Value::IsConstant));
}

std::string ToString(const Value& value) {
  const std::vector<std::string> items =
      Map(value.items, [](const Value& item) { return ToString(item); });
  switch (value.kind) {
    case Value::Kind::kUnknown:
      return "?";
    case Value::Kind::kInteger:
      return value.text.empty() ? fmt::format("{:.0f}", value.number) : value.text;
    case Value::Kind::kReal:
      return value.text.empty() ? fmt::format("{:#}", static_cast<double>(value.number))
                                : value.text;
    case Value::Kind::kString:
      return fmt::format("\"{}\"", value.text);
    case Value::Kind::kList:
      return fmt::format("{{{}}}", Join(items));
    case Value::Kind::kSymbol:
      return value.text;
    case Value::Kind::kChoice:
      return fmt::format("({} ? {} : {})", items[0], items[1], items[2]);
    case Value::Kind::kTerm:
      break;
  }
  if (IsWordChar(value.text[0]) || value.text == "#if")
    return fmt::format("{}({})", value.text, Join(items));
  if (items.size() == 1) return value.text + items[0];
  if (value.text == "[]") return fmt::format("{}[{}]", items[0], items[1]);
  return fmt::format("({})", Join(items, " " + value.text + " "));
}

Value AsType(Value value, std::string_view type) {
  if (value.kind == Value::Kind::kReal && type.starts_with("int"))
    return Value::Integer(std::trunc(value.number));
  if (value.kind != Value::Kind::kList || type.ends_with("[]")) return value;
  if (value.items.size() == 1) return value.items[0];
  if (!value.items.empty()) return value;
  return type == "str" ? Value::String("") : Value::Integer(0);
}

std::optional<bool> SameValue(const Value& a, const Value& b, std::string_view type) {
  if (!a.IsConstant() || !b.IsConstant()) {
    const std::string text = ToString(a);
    if (text == ToString(b) && !Contains(text, "?")) return true;
    // Two enumerators of one type.
    if (a.kind == Value::Kind::kSymbol && b.kind == a.kind && Contains(a.text, "::") &&
        a.text.substr(0, a.text.rfind(':')) == b.text.substr(0, b.text.rfind(':'))) {
      return false;
    }
    return std::nullopt;
  }
  if (a.IsNumber() && b.IsNumber()) {
    if (type == "bool") return (a.number != 0) == (b.number != 0);
    if (type == "float") return static_cast<float>(a.number) == static_cast<float>(b.number);
    if (type.starts_with("int")) return std::trunc(a.number) == std::trunc(b.number);
    return static_cast<double>(a.number) == static_cast<double>(b.number);
  }
  if (a.kind != b.kind || a.items.size() != b.items.size()) return false;
  for (size_t i = 0; i < a.items.size(); ++i) {
    if (SameValue(a.items[i], b.items[i], WithoutSuffix(type, "[]")) != true) return false;
  }
  return a.kind == Value::Kind::kList || a.text == b.text;
}

}  // namespace opmigrate
