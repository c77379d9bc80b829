// Tensors as plain bytes: making them, and comparing them.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "plan.h"

namespace opmigrate::harness {

struct Value {
  std::string dtype;
  std::vector<int64_t> shape;
  bool allocated = false;
  std::string bytes;
  bool selected_rows = false;
  int64_t height = 0;
  std::vector<int64_t> rows;
};

enum class Tolerance {
  kExact,  // The same code ran.
  kDtype,  // Another compiler or device may round differently.
};

// 0 for a dtype that the harness cannot read.
size_t ElementSize(const std::string& dtype);

std::string ShapeText(const std::vector<int64_t>& shape);

Value MakeValue(const Tensor& tensor, const std::string& name, int64_t seed);

// Describes the first difference, or returns "" if there is none. Elements in
// which `expected` differs from `repeat`, another run of the same kernel, are
// random or never written, and are left out.
std::string Difference(const Value& expected, const std::string& expected_side, const Value& actual,
                       const std::string& actual_side, Tolerance tolerance,
                       const Value* repeat = nullptr);

}  // namespace opmigrate::harness
