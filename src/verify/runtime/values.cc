#include "values.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <sstream>
#include <stdexcept>

namespace opmigrate::harness {
namespace {

template <typename T>
double Load(const char* at) {
  T value;
  std::memcpy(&value, at, sizeof value);
  return static_cast<double>(value);
}

template <typename T>
void Store(double number, char* at) {
  const T value = static_cast<T>(number);
  std::memcpy(at, &value, sizeof value);
}

// The 16-bit floats differ only in how many bits the fraction has.
template <int kFraction>
double LoadHalf(const char* at) {
  constexpr int kMaxExponent = (1 << (15 - kFraction)) - 1;
  const int bits = static_cast<int>(Load<uint16_t>(at));
  const int exponent = (bits >> kFraction) & kMaxExponent;
  const int fraction = bits & ((1 << kFraction) - 1);
  double size = std::ldexp(fraction + (exponent > 0 ? 1 << kFraction : 0),
                           std::max(exponent, 1) - kMaxExponent / 2 - kFraction);
  if (exponent == kMaxExponent) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 ? -size : size;
}

template <int kFraction>
void StoreHalf(double number, char* at) {
  constexpr int kMaxExponent = (1 << (15 - kFraction)) - 1;
  int exponent = 0;
  const double fraction = std::frexp(std::fabs(number), &exponent) * 2 - 1;
  exponent += kMaxExponent / 2 - 1;
  int bits = 0;
  if (exponent >= kMaxExponent) {
    bits = kMaxExponent << kFraction;
  } else if (number != 0 && exponent > 0) {
    bits = exponent << kFraction | static_cast<int>(fraction * (1 << kFraction));
  }
  Store<uint16_t>(bits | (number < 0 ? 1 << 15 : 0), at);
}

struct Format {
  const char* dtype;
  size_t size;       // Of one part.
  size_t parts;      // 2 for complex numbers.
  double tolerance;  // 0 for whole numbers.
  double (*load)(const char*);
  void (*store)(double, char*);
};

constexpr Format kFormats[] = {
    {"bool", 1, 1, 0, Load<uint8_t>, Store<bool>},
    {"uint8", 1, 1, 0, Load<uint8_t>, Store<uint8_t>},
    {"int8", 1, 1, 0, Load<int8_t>, Store<int8_t>},
    {"int16", 2, 1, 0, Load<int16_t>, Store<int16_t>},
    {"int32", 4, 1, 0, Load<int32_t>, Store<int32_t>},
    {"int64", 8, 1, 0, Load<int64_t>, Store<int64_t>},
    {"float16", 2, 1, 1e-2, LoadHalf<10>, StoreHalf<10>},
    {"bfloat16", 2, 1, 5e-2, LoadHalf<7>, StoreHalf<7>},
    {"float32", 4, 1, 1e-4, Load<float>, Store<float>},
    {"float64", 8, 1, 1e-9, Load<double>, Store<double>},
    {"complex64", 4, 2, 1e-4, Load<float>, Store<float>},
    {"complex128", 8, 2, 1e-9, Load<double>, Store<double>},
};

const Format* FindFormat(const std::string& dtype) {
  for (const Format& format : kFormats) {
    if (dtype == format.dtype) return &format;
  }
  return nullptr;
}

std::vector<int64_t> Coordinates(size_t index, const std::vector<int64_t>& shape) {
  std::vector<int64_t> coordinates(shape.size());
  for (size_t axis = shape.size(); axis-- > 0;) {
    coordinates[axis] = static_cast<int64_t>(index) % shape[axis];
    index /= shape[axis];
  }
  return coordinates;
}

bool Close(double expected, double actual, double tolerance) {
  if (std::isnan(expected) && std::isnan(actual)) return true;
  if (!std::isfinite(expected) || !std::isfinite(actual)) {
    return expected == actual;
  }
  return std::fabs(expected - actual) <= tolerance * (0.1 + std::fabs(expected));
}

}  // namespace

size_t ElementSize(const std::string& dtype) {
  const Format* format = FindFormat(dtype);
  return format ? format->size * format->parts : 0;
}

std::string ShapeText(const std::vector<int64_t>& shape) {
  std::string text;
  for (int64_t size : shape) {
    text += (text.empty() ? "" : ", ") + std::to_string(size);
  }
  return "[" + text + "]";
}

Value MakeValue(const Tensor& tensor, const std::string& name, int64_t seed) {
  const Format* format = FindFormat(tensor.dtype);
  if (!format) throw std::runtime_error(name + " has no dtype to draw from");
  Value value;
  value.dtype = tensor.dtype;
  value.shape = tensor.shape;
  value.allocated = true;
  size_t count = format->parts;
  for (int64_t size : tensor.shape) count *= std::max<int64_t>(size, 0);
  value.bytes.resize(count * format->size);

  const std::string key = name + "/" + std::to_string(seed);
  std::seed_seq sequence(key.begin(), key.end());
  std::mt19937_64 random(sequence);
  for (size_t i = 0; i < count; ++i) {
    const double unit = std::ldexp(static_cast<double>(random() >> 11), -53);
    double number = tensor.low + unit * (tensor.high - tensor.low);
    if (format->tolerance == 0) number = std::floor(number);
    if (!tensor.values.empty()) {
      number = i % format->parts == 0 ? tensor.values.at(i / format->parts) : 0;
    }
    format->store(number, &value.bytes[i * format->size]);
  }

  if (tensor.height > 0) {
    value.selected_rows = true;
    value.height = tensor.height;
    // Descending, so that a kernel which ignores the rows shows.
    for (int64_t row = tensor.shape.at(0); row-- > 0;) {
      value.rows.push_back(row * tensor.height / tensor.shape[0]);
    }
  }
  return value;
}

std::string Difference(const Value& expected, const std::string& expected_side, const Value& actual,
                       const std::string& actual_side, Tolerance tolerance, const Value* repeat) {
  const auto differs = [&](const std::string& what, const std::string& first,
                           const std::string& second) {
    return what + " is " + first + " " + expected_side + " but " + second + " " + actual_side;
  };
  if (expected.selected_rows != actual.selected_rows) {
    const char* kinds[] = {"dense", "selected_rows"};
    return differs("its kind", kinds[expected.selected_rows], kinds[actual.selected_rows]);
  }
  if (expected.allocated != actual.allocated) {
    const char* states[] = {"not allocated", "allocated"};
    return differs("it", states[expected.allocated], states[actual.allocated]);
  }
  if (repeat && repeat->shape != expected.shape) return "";
  if (expected.shape != actual.shape) {
    return differs("its shape", ShapeText(expected.shape), ShapeText(actual.shape));
  }
  if (!expected.allocated) return "";
  if (expected.dtype != actual.dtype) {
    return differs("its dtype", expected.dtype, actual.dtype);
  }
  if (expected.rows != actual.rows) {
    return differs("its list of rows", ShapeText(expected.rows), ShapeText(actual.rows));
  }
  if (expected.height != actual.height) {
    return differs("its height", std::to_string(expected.height), std::to_string(actual.height));
  }
  const Format* format = FindFormat(expected.dtype);
  if (!format) return "it has a dtype that cannot be compared";

  const double allowed = tolerance == Tolerance::kExact ? 0 : format->tolerance;
  const size_t size = format->size;
  for (size_t at = 0; at < expected.bytes.size(); at += size) {
    if (expected.bytes.compare(at, size, actual.bytes, at, size) == 0) continue;
    if (repeat && expected.bytes.compare(at, size, repeat->bytes, at, size)) {
      continue;
    }
    const double numbers[] = {format->load(&expected.bytes[at]), format->load(&actual.bytes[at])};
    if (format->tolerance > 0 && Close(numbers[0], numbers[1], allowed)) {
      continue;
    }
    std::ostringstream texts[2];
    for (int i = 0; i < 2; ++i) {
      texts[i] << std::setprecision(size == 8 ? 17 : 9) << numbers[i];
    }
    const size_t index = at / size / format->parts;
    return differs("element " + ShapeText(Coordinates(index, expected.shape)), texts[0].str(),
                   texts[1].str());
  }
  return "";
}

}  // namespace opmigrate::harness
