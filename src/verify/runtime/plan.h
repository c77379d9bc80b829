// What opmigrate asks the harness to run, and what the harness answers. Both
// sides include this file; the harness is built as C++17 with no libraries.

#pragma once

#include <cstdint>
#include <iomanip>
#include <istream>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace opmigrate::harness {

struct Tensor {
  std::string dtype;
  std::vector<int64_t> shape;
  // When empty, values are drawn from [low, high) with a seed made from the
  // variable's name, so no two arguments are equal.
  std::vector<double> values;
  double low = 0.1;
  double high = 0.9;
  // Above 0 for selected rows: `shape` is then that of the stored rows.
  int64_t height = 0;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(dtype, shape, values, low, high, height);
  }
};

struct Variable {
  std::string name;
  std::vector<Tensor> tensors;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(name, tensors);
  }
};

struct Attribute {
  std::string name;
  // As the operator stores it: bool, int, int64_t, float, double, str or
  // Scalar, each with or without "[]". For "tensor", `values` names a variable.
  std::string type;
  std::vector<std::string> values;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(name, type, values);
  }
};

struct Output {
  std::string variable;  // Empty when the kernel gets a null pointer.
  int64_t count = 1;
  bool selected_rows = false;
  // For a gradient, the variable that it is the gradient of.
  std::string like;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(variable, count, selected_rows, like);
  }
};

// One call of one kernel. Steps after the first are gradients.
struct Step {
  std::string op;
  std::string error;  // Why the mapping yields no call, if it does not.
  std::string kernel;
  std::string dtype;       // The kernel's dtype, or else:
  std::string dtype_from;  // the variable that has it.
  bool make_complex = false;
  std::vector<Output> incoming;     // Gradients to make up before the call.
  std::vector<std::string> inputs;  // Variables; empty for an absent input.
  std::vector<Attribute> attributes;
  std::vector<Output> outputs;
  std::string infer_meta;  // Empty when there is none.
  // Arguments for InferMeta alone, numbered on from the kernel's.
  std::vector<std::string> more_inputs;
  std::vector<Attribute> more_attributes;
  // The positions of the inputs and attributes that InferMeta is given.
  std::vector<int64_t> infer_inputs;
  std::vector<int64_t> infer_attributes;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(op, error, kernel, dtype, dtype_from, make_complex, incoming, inputs, attributes, outputs,
          infer_meta, more_inputs, more_attributes, infer_inputs, infer_attributes);
  }
};

struct Case {
  // Cases of one name are alternatives: the first valid one stands for all.
  std::string name;
  std::string description;
  bool must_run = false;  // The user wrote it, so a rejection is a failure.
  std::vector<Variable> variables;
  std::vector<Step> old_steps;  // Empty when there is nothing to compare with.
  std::vector<Step> new_steps;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(name, description, must_run, variables, old_steps, new_steps);
  }
};

struct Plan {
  int64_t seed = 0;
  int64_t timeout_seconds = 0;  // For each case.
  // A fault that an official release shares is reported but does not fail.
  bool sdk_is_release = false;
  // The SDK was built from the same files. Where the two then disagree, the input has led the
  // kernel into undefined behaviour.
  bool same_source = false;
  std::vector<Case> cases;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(seed, timeout_seconds, sdk_is_release, same_source, cases);
  }
};

inline constexpr char kPassed[] = "passed";
inline constexpr char kFailed[] = "failed";
inline constexpr char kRejected[] = "rejected";  // Not a valid input.

struct Result {
  int64_t index = 0;  // In Plan::cases.
  std::string verdict;
  std::string message;
  std::vector<std::string> kernels;  // Of each step that ran and passed.
  std::vector<std::string> comparisons;
  std::vector<std::string> notes;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(index, verdict, message, kernels, comparisons, notes);
  }
};

struct Results {
  std::string unavailable;  // Why the device cannot be used, if it cannot.
  std::vector<Result> results;

  template <typename Visit>
  void Fields(Visit& visit) {
    visit(unavailable, results);
  }
};

class Writer {
 public:
  explicit Writer(std::ostream& out) : out_(out) { out_.precision(17); }

  template <typename... Values>
  void operator()(const Values&... values) {
    (Write(values), ...);
  }

 private:
  void Write(const std::string& text) { out_ << std::quoted(text) << ' '; }

  template <typename T>
  void Write(const std::vector<T>& items) {
    out_ << items.size() << ' ';
    for (const T& item : items) Write(item);
  }

  template <typename T>
  void Write(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      out_ << value << ' ';
    } else {
      // Fields() serves reading too, so it is not const.
      const_cast<T&>(value).Fields(*this);
      out_ << '\n';
    }
  }

  std::ostream& out_;
};

// Leaves the stream failed when the text is cut short or malformed.
class Reader {
 public:
  explicit Reader(std::istream& in) : in_(in) {}

  template <typename... Values>
  void operator()(Values&... values) {
    (Read(values), ...);
  }

 private:
  void Read(std::string& text) { in_ >> std::quoted(text); }

  template <typename T>
  void Read(std::vector<T>& items) {
    size_t size = 0;
    in_ >> size;
    items.clear();
    while (in_ && items.size() < size) Read(items.emplace_back());
  }

  template <typename T>
  void Read(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      in_ >> value;
    } else {
      value.Fields(*this);
    }
  }

  std::istream& in_;
};

}  // namespace opmigrate::harness
