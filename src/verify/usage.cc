#include "verify/usage.h"

#include <fmt/format.h>

#include <boost/algorithm/string/case_conv.hpp>

#include "model/knowledge.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::verify {

std::optional<Items> ItemsOf(const Value& value) {
  if (!value.IsConstant()) return std::nullopt;
  if (value.kind == Value::Kind::kString) return Items{value.text};
  if (value.kind == Value::Kind::kInteger) return Items{fmt::format("{:.0f}", value.number)};
  if (value.kind == Value::Kind::kReal) {
    return Items{fmt::format("{}", static_cast<double>(value.number))};
  }
  Items items;
  for (const Value& item : value.items) Append(items, ItemsOf(item).value_or(Items{}));
  return items;
}

const std::vector<std::string>& Dtypes() {
  static const std::vector<std::string> kDtypes = {"float32",   "float64",    "int32", "int64",
                                                   "complex64", "complex128", "bool",  "float16",
                                                   "bfloat16",  "int16",      "int8",  "uint8"};
  return kDtypes;
}

bool IsWholeNumber(const std::string& dtype) { return Contains(dtype, "int") || dtype == "bool"; }

std::string DtypeFromEnumerator(std::string_view enumerator) {
  return boost::to_lower_copy(std::string(enumerator));
}

std::string CodeOfDtype(const std::string& dtype) {
  const Dtype* known = Find(Types().dtypes, boost::to_upper_copy(dtype), &Dtype::name);
  return std::to_string(known != nullptr ? known->code : -1);
}

std::string DtypeOfCode(const std::string& code) {
  for (const std::string& dtype : Dtypes()) {
    if (CodeOfDtype(dtype) == code) return dtype;
  }
  return "";
}

harness::Tensor SeededTensor(const std::string& dtype, std::vector<int64_t> shape) {
  harness::Tensor tensor{.dtype = dtype, .shape = std::move(shape)};
  if (IsWholeNumber(dtype)) {
    tensor.low = 0;
    tensor.high = 2;
  }
  return tensor;
}

}  // namespace opmigrate::verify
