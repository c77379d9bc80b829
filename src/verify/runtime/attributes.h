// Converts an operator's attribute to a kernel's argument, allowing only what
// the static graph allows. Part of execute.cc.

#pragma once

#include <stdexcept>

#include "plan.h"
#include "tensors.h"

namespace opmigrate::harness {

// A call that could work with no input at all.
struct Defect : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename T>
T Parsed(const std::string& text) {
  if constexpr (std::is_same_v<T, std::string>) {
    return text;
  } else if constexpr (std::is_same_v<T, bool>) {
    return text != "false" && text != "0";
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(std::stoll(text));
  } else {
    return static_cast<T>(std::strtod(text.c_str(), nullptr));
  }
}

template <typename T>
std::vector<T> ParsedList(const Attribute& attribute) {
  std::vector<T> list;
  for (const std::string& text : attribute.values) {
    list.push_back(Parsed<T>(text));
  }
  return list;
}

inline phi::Scalar ScalarOf(const std::string& type, const std::string& text) {
  if (type == "bool") return phi::Scalar(Parsed<bool>(text));
  if (type == "int") return phi::Scalar(Parsed<int>(text));
  if (type == "int64_t") return phi::Scalar(Parsed<int64_t>(text));
  if (type == "float") return phi::Scalar(Parsed<float>(text));
  if (type == "str") return phi::Scalar(text);
  return phi::Scalar(Parsed<double>(text));
}

// For an attribute that no parameter of the kernel describes.
inline phi::AttributeType StoredType(const Attribute& attribute) {
  using Type = phi::AttributeType;
  static const std::map<std::string, Type> kTypes = {
      {"bool", Type::BOOL},     {"int", Type::INT32},        {"int64_t", Type::INT64},
      {"float", Type::FLOAT32}, {"double", Type::FLOAT64},   {"str", Type::STRING},
      {"int[]", Type::INT32S},  {"int64_t[]", Type::INT64S}, {"float[]", Type::FLOAT32S}};
  const auto found = kTypes.find(attribute.type);
  if (found != kTypes.end()) return found->second;
  throw std::runtime_error("cannot tell what InferMeta takes " + attribute.name + " as");
}

inline phi::Attribute ArgumentOf(const Attribute& attribute, phi::AttributeType wanted,
                                 const Scope& scope) {
  using Type = phi::AttributeType;
  const std::string& type = attribute.type;
  const std::string first = attribute.values.empty() ? "" : attribute.values[0];
  const size_t bracket = type.find('[');
  const bool list = bracket != std::string::npos;
  const bool whole = type.compare(0, 3, "int") == 0;

  if (type == "tensor") {
    std::vector<phi::DenseTensor> tensors;
    for (const Value& value : scope.at(first)) {
      tensors.push_back(Held(value, false).Dense());
    }
    if (wanted == Type::SCALAR) return phi::Scalar(tensors.at(0));
    if (wanted == Type::INT_ARRAY) {
      return tensors.size() == 1 ? phi::IntArray(tensors[0]) : phi::IntArray(tensors);
    }
  } else if (wanted == Type::SCALAR && !list) {
    return ScalarOf(type, first);
  } else if (wanted == Type::SCALARS && list) {
    std::vector<phi::Scalar> scalars;
    for (const std::string& text : attribute.values) {
      scalars.push_back(ScalarOf(type.substr(0, bracket), text));
    }
    return scalars;
  } else if (wanted == Type::INT_ARRAY && whole) {
    return phi::IntArray(ParsedList<int64_t>(attribute));
  } else if (wanted == Type::DATA_TYPE && type == "int") {
    return phi::TransToPhiDataType(Parsed<int>(first));
  } else if (wanted == Type::INT64S && whole && list) {
    return ParsedList<int64_t>(attribute);
  }
  const auto is = [&](Type kernel_type, const char* stored_type) {
    return wanted == kernel_type && type == stored_type;
  };
  if (is(Type::BOOL, "bool")) return Parsed<bool>(first);
  if (is(Type::INT32, "int")) return Parsed<int>(first);
  if (is(Type::INT64, "int64_t")) return Parsed<int64_t>(first);
  if (is(Type::FLOAT32, "float")) return Parsed<float>(first);
  if (is(Type::FLOAT64, "double")) return Parsed<double>(first);
  if (is(Type::STRING, "str")) return first;
  if (is(Type::BOOLS, "bool[]")) return ParsedList<bool>(attribute);
  if (is(Type::INT32S, "int[]")) return ParsedList<int>(attribute);
  if (is(Type::FLOAT32S, "float[]")) return ParsedList<float>(attribute);
  if (is(Type::FLOAT64S, "double[]")) return ParsedList<double>(attribute);
  if (is(Type::STRINGS, "str[]")) return attribute.values;
  throw Defect("attribute " + attribute.name + " is a " + type +
               ", which the kernel's parameter in that place cannot take");
}

}  // namespace opmigrate::harness
