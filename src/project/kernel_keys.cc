#include "project/kernel_keys.h"

#include <fmt/format.h>

#include "model/knowledge.h"
#include "project/folding.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

enum class Field : uint8_t { kDtype, kPlace, kLayout, kLibrary };

Value Default() { return {.kind = Value::Kind::kSymbol, .text = "default"}; }

bool IsDefault(const Value& value) {
  return value.kind == Value::Kind::kSymbol && value.text == "default";
}

// The field that a getter, a setter or a member is about.
std::optional<Field> FieldNamed(std::string_view name) {
  name = WithoutPrefix(name, "set_");
  if (IsOneOf(name, {"dtype", "type", "data_type_"})) return Field::kDtype;
  if (IsOneOf(name, {"backend", "place", "place_"})) return Field::kPlace;
  if (IsOneOf(name, {"layout", "data_layout_"})) return Field::kLayout;
  return name == "library_type_" ? std::optional(Field::kLibrary) : std::nullopt;
}

// One field of a key, with the key's choices kept.
Value FieldOf(const Value& key, Field field) {
  const std::vector<Value>& items = key.items;
  if (key.kind == Value::Kind::kChoice)
    return Choose(items[0], FieldOf(items[1], field), FieldOf(items[2], field));
  if (key.IsTerm("GetExpectedKernelType")) return Default();
  if (key.kind == Value::Kind::kTerm && key.text.starts_with("set_") && items.size() == 2) {
    return FieldNamed(key.text) == field ? items[1] : FieldOf(items[0], field);
  }
  if (!key.IsTerm("KernelKey") && !key.IsTerm("OpKernelType") && key.kind != Value::Kind::kList)
    return {};
  if (items.size() == 1 && items[0].kind == Value::Kind::kList) return FieldOf(items[0], field);
  std::vector<Field> order = {Field::kDtype, Field::kPlace, Field::kLayout, Field::kLibrary};
  if (key.text != "OpKernelType" && items.size() != 2)
    order = {Field::kPlace, Field::kLayout, Field::kDtype};
  const size_t at = std::ranges::find(order, field) - order.begin();
  if (at >= items.size())
    return field == Field::kDtype ? Value{Value::Kind::kSymbol, "ALL_DTYPE"} : Default();
  // A field copied from another key.
  const Value& value = items[at];
  if (value.items.size() == 1 && FieldNamed(value.text) == field) {
    if (Value copied = FieldOf(value.items[0], field); copied.kind != Value::Kind::kUnknown)
      return copied;
  }
  return value;
}

// The name in `function("name")`, or empty.
std::string NameIn(const Value& value, std::string_view function) {
  const bool matches = value.IsTerm(function) && value.items.size() == 1 &&
                       value.items[0].kind == Value::Kind::kString;
  return matches ? value.items[0].text : "";
}

// The slot in `ctx.Input<T>("X")->place()` and the like.
std::string InputWith(const Value& value, Field field) {
  return value.items.size() == 1 && FieldNamed(value.text) == field
             ? NameIn(value.items[0], "Input")
             : "";
}

std::string DtypeInput(const Value& value) {
  return NameIn(value, "IndicateVarDataType") + InputWith(value, Field::kDtype);
}

// For a comparison of an attribute with a number: whether it holds for this value.
std::optional<bool> HoldsFor(const Value& test, const std::string& attribute, int value) {
  if (test.items.size() != 2 || NameIn(test.items[0], "Attr") != attribute) return std::nullopt;
  const Value result = FoldBinary(test.text, Value::Integer(value), test.items[1]);
  return result.IsNumber() ? std::optional(result.number != 0) : std::nullopt;
}

void ReduceDtype(const Value& value, const OpSchema& schema, KernelKey& key) {
  using Dtype = KernelKey::Dtype;
  auto is = [&](Dtype dtype, std::string first, std::string second = "") {
    key.dtype = dtype;
    key.first = std::move(first);
    key.second = std::move(second);
    return !key.first.empty();
  };
  const std::vector<Value>& items = value.items;
  if (IsDefault(value) || is(Dtype::kInput, DtypeInput(value)) ||
      is(Dtype::kAttribute, NameIn(value, "Attr")))
    return;
  if (value.IsTerm("ToComplexType") && items.size() == 1 &&
      is(Dtype::kComplexInput, DtypeInput(items[0])))
    return;
  if (value.IsTerm("IndicateOrPromoteVarDataTypes") && items.size() == 2 &&
      is(Dtype::kPromoted, items[0].text, items[1].text))
    return;
  if (value.kind == Value::Kind::kInteger) {
    const auto* dtype = Find(Types().dtypes, value.number,
                             [](const auto& item) { return static_cast<long double>(item.code); });
    if (dtype != nullptr && is(Dtype::kConstant, dtype->name)) return;
  }
  for (size_t arm = 1; value.kind == Value::Kind::kChoice && arm <= 2; ++arm) {
    const std::string attribute = NameIn(items[arm], "Attr");
    const std::vector<std::string> deciders = schema.DefaultDeciders();
    const Value& other = items[3 - arm];
    const std::string input =
        IsDefault(other) && deciders.size() == 1 ? deciders[0] : DtypeInput(other);
    if (!input.empty() && HoldsFor(items[0], attribute, 0) == (arm == 1) &&
        HoldsFor(items[0], attribute, 1) == (arm == 1) &&
        HoldsFor(items[0], attribute, -1) == (arm != 1) &&
        is(Dtype::kAttributeOrInput, attribute, input)) {
      return;
    }
  }
  is(Dtype::kCustom, ToString(value));
}

// `CPU` for CPUPlace() and Backend::CPU; empty for what is not fixed.
std::string FixedBackend(const Value& value) {
  if (value.text.starts_with("Backend::")) return std::string(LastName(value.text));
  if (value.IsTerm("CUDAPlace")) return "GPU";
  return value.IsTerm("CPUPlace") || value.IsTerm("XPUPlace") ? value.text.substr(0, 3) : "";
}

void ReduceBackend(const Value& value, KernelKey& key) {
  using Backend = KernelKey::Backend;
  if (value.kind == Value::Kind::kChoice && NameIn(value.items[0], "Attr") == "force_cpu" &&
      FixedBackend(value.items[1]) == "CPU") {
    key.force_cpu = true;
    return ReduceBackend(value.items[2], key);
  }
  const bool current =
      IsDefault(value) || std::ranges::all_of(Outcomes(value), [](const Return& outcome) {
        return IsOneOf(ToString(outcome.value),
                       {"GetPlace()", "device_context()", "GetPlace(device_context())"});
      });
  if (current) return;
  for (auto& [backend, source] : {std::pair{Backend::kInput, InputWith(value, Field::kPlace)},
                                  {Backend::kFixed, FixedBackend(value)},
                                  {Backend::kCustom, ToString(value)}}) {
    key.backend = backend;
    key.backend_source = source;
    if (!source.empty()) return;
  }
}

bool IsUnset(const Value& value) {
  return std::ranges::all_of(Outcomes(value), [](const Return& outcome) {
    return IsDefault(outcome.value) ||
           IsOneOf(LastName(outcome.value.text), {"kAnyLayout", "ALL_LAYOUT", "ANY", "kPlain"});
  });
}

// `tensor` or `expected`, for a field that is taken from that argument; else the field as C++.
std::string OwnerOf(const Value& key, Field field) {
  const Value value = FieldOf(key, field);
  const bool taken = value.items.size() == 1 && FieldNamed(value.text) == field;
  return ToString(taken ? value.items[0] : value);
}

Transform Classify(const Value& key) {
  if (key.kind == Value::Kind::kChoice) {
    const Transform then = Classify(key.items[1]);
    const Transform otherwise = Classify(key.items[2]);
    const bool if_complex = key.items[0].IsTerm("IsComplexType") && then == Transform::kCast &&
                            otherwise == Transform::kMove;
    return if_complex ? Transform::kCastIfComplex : then == otherwise ? then : Transform::kCustom;
  }
  if (key.text == "expected") return Transform::kSkip;
  if (key.IsTerm("GetKernelTypeForVar")) return Transform::kMove;
  const std::string place = OwnerOf(key, Field::kPlace);
  const std::string dtype = OwnerOf(key, Field::kDtype);
  if ((place == "Backend::ALL_BACKEND" || place == "expected") && dtype == "expected")
    return Transform::kSkip;
  if (place != "tensor" || OwnerOf(key, Field::kLayout) != "tensor") return Transform::kCustom;
  return dtype == "expected" ? Transform::kMove
         : dtype == "tensor" ? Transform::kCast
                             : Transform::kCustom;
}

Trace TraceForInput(const CppIndex& index, const Function& function, const Hierarchy& op,
                    const std::string& input) {
  return TraceFunction(
      index, function, {op},
      {Value::String(input), {Value::Kind::kSymbol, "tensor"}, {Value::Kind::kSymbol, "expected"}});
}

}  // namespace

std::vector<Transform> PossibleTransforms(const CppIndex& index, const Function& function,
                                          const Hierarchy& op, const std::string& input) {
  return Map(Outcomes(TraceForInput(index, function, op, input).Result()),
             [](const Return& outcome) { return Classify(outcome.value); });
}

void ReadKernelKey(const CppIndex& index, const Function& function, const Hierarchy& op,
                   OpSchema& schema) {
  const Trace trace = TraceFunction(index, function, {op});
  KernelKey& key = schema.kernel_key;
  key.where = function.name.where;
  if (!trace.failure.empty()) return schema.unknown.push_back({Part::kKernelKey, trace.failure});
  const Value result = trace.Result();
  ReduceDtype(FieldOf(result, Field::kDtype), schema, key);
  if (IsDefault(FieldOf(result, Field::kDtype))) key.dtype = KernelKey::Dtype::kDefault;
  ReduceBackend(FieldOf(result, Field::kPlace), key);
  auto detail = [&](const std::string& text, Location where) {
    if (!Has(key.details, text, &Word::text)) key.details.push_back({text, where});
  };
  if (!IsUnset(FieldOf(result, Field::kLayout))) detail("a layout", key.where);
  if (!IsUnset(FieldOf(result, Field::kLibrary))) detail("a library", key.where);
  for (const Call& call : trace.calls) {
    if (call.name.starts_with("PADDLE_ENFORCE") || call.name == "PADDLE_THROW")
      detail("a check that throws", call.where);
    if (Contains(Folded(call.name), "dnnfallback")) detail("a fallback from oneDNN", call.where);
  }
}

void ReadTransforms(const CppIndex& index, const Function& function, const Hierarchy& op,
                    OpSchema& schema) {
  schema.transforms_where = function.name.where;
  for (Slot& input : schema.inputs) {
    const Trace trace = TraceForInput(index, function, op, input.name);
    if (!trace.failure.empty()) return schema.unknown.push_back({Part::kTransforms, trace.failure});
    input.transform = Classify(trace.Result());
  }
}

}  // namespace opmigrate
