#include "verify/frame.h"

#include <cstdlib>

#include "model/syntax.h"
#include "project/folding.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::verify {
namespace {

Value Truth(bool holds) { return Value::Integer(holds ? 1 : 0); }

Value ValueOf(const harness::Attribute& attribute) {
  const auto item = [&](const std::string& text) -> Value {
    if (attribute.type.starts_with("str")) return Value::String(text);
    return {.kind = Value::Kind::kReal, .number = std::strtold(text.c_str(), nullptr)};
  };
  if (attribute.type.ends_with("[]")) {
    return {.kind = Value::Kind::kList, .items = Map(attribute.values, item)};
  }
  return attribute.values.empty() ? Value{} : item(attribute.values[0]);
}

std::optional<Value> Ask(std::string_view question, const std::string& name, const Frame& frame) {
  const auto attribute = frame.attributes.find(name);
  if (question == "HasAttr") return Truth(attribute != frame.attributes.end());
  if (question == "Attr" && attribute != frame.attributes.end()) return ValueOf(attribute->second);

  const auto& slots = Contains(question, "Output") ? frame.outputs : frame.inputs;
  const bool present = slots.contains(name);
  const harness::Output& slot = Lookup(slots, name);
  if (IsOneOf(question, {"HasInput", "HasOutput"})) return Truth(present);
  if (IsOneOf(question, {"InputSize", "OutputSize"}))
    return Value::Integer(present ? slot.count : 0);
  if (IsOneOf(question, {"IsDenseTensorInput", "IsDenseTensorInputs", "IsDenseTensorOutput"})) {
    return Truth(present && !slot.selected_rows);
  }
  if (question.starts_with("IsSelectedRows")) return Truth(present && slot.selected_rows);
  // No case has sparse tensors or arrays.
  if (question.starts_with("IsSparse") || question == "IsDenseTensorVectorInput")
    return Truth(false);
  return std::nullopt;
}

}  // namespace

Value Evaluate(const Value& expression, const Frame& frame) {
  Value value = expression;
  for (Value& item : value.items) item = Evaluate(item, frame);
  const std::vector<Value>& items = value.items;
  if (value.kind == Value::Kind::kChoice) return Choose(items[0], items[1], items[2]);
  if (value.kind != Value::Kind::kTerm || value.text.empty()) return value;
  if (!IsWordChar(value.text[0])) {
    if (items.size() == 1) return FoldUnary(value.text, items[0]);
    return items.size() == 2 ? FoldBinary(value.text, items[0], items[1]) : value;
  }
  const std::string_view name = LastName(value.text);
  if (name == "IsRuntime") return Truth(true);
  if (name == "IsForInferShape") return Truth(frame.for_infer_meta);
  if (items.size() != 1) return value;
  const Value& argument = items[0];
  const bool text = argument.kind == Value::Kind::kString;
  if (IsOneOf(name, {"size", "empty"}) && (text || argument.kind == Value::Kind::kList)) {
    const size_t size = text ? argument.text.size() : argument.items.size();
    return name == "size" ? Value::Integer(size) : Truth(size == 0);
  }
  return text ? Ask(name, argument.text, frame).value_or(value) : value;
}

}  // namespace opmigrate::verify
