#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "model/value.h"
#include "verify/runtime/plan.h"

namespace opmigrate::verify {

// An attribute's value as text: one item, unless it is a list.
using Items = std::vector<std::string>;

// One use of a static operator in a program, in legacy names. It is the same for the old
// definition and the new one, which each fill in their own defaults.
struct Usage {
  // An attribute that is given as a tensor is here too, under its own name.
  std::map<std::string, std::vector<harness::Tensor>> inputs;
  std::map<std::string, Items> attributes;
  std::map<std::string, int64_t> output_counts;  // For lists; two if not set.
  std::set<std::string> selected_rows_outputs;
};

// Usages of one name are alternatives: the first valid one is run.
struct NamedUsage {
  std::string name;
  Usage usage;
  bool must_run = false;
  bool incidental = false;  // No one need be told if it is not valid.
};

// Nothing if `value` is no constant.
std::optional<Items> ItemsOf(const Value& value);

// The dtypes that `verify` can make and compare, the most usual first.
const std::vector<std::string>& Dtypes();
bool IsWholeNumber(const std::string& dtype);
// `FLOAT32` is `float32`.
std::string DtypeFromEnumerator(std::string_view enumerator);
// The number that an attribute stores for a dtype, and the reverse (empty for no dtype).
std::string CodeOfDtype(const std::string& dtype);
std::string DtypeOfCode(const std::string& code);

// Seeded values in a range that suits the dtype: whole numbers can serve as indices.
harness::Tensor SeededTensor(const std::string& dtype, std::vector<int64_t> shape);

}  // namespace opmigrate::verify
