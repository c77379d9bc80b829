// The checkout's kernels and InferMeta functions. They are kept out of phi's
// KernelFactory, where they would silently replace the SDK's own.

#pragma once

#include <map>
#include <string>
#include <vector>

#include "paddle/phi/core/infermeta_utils.h"
#include "paddle/phi/core/kernel_registry.h"

namespace opmigrate::harness {

constexpr const char* DtypeName(phi::DataType dtype) {
  switch (dtype) {
    case phi::DataType::BOOL:
      return "bool";
    case phi::DataType::UINT8:
      return "uint8";
    case phi::DataType::INT8:
      return "int8";
    case phi::DataType::INT16:
      return "int16";
    case phi::DataType::INT32:
      return "int32";
    case phi::DataType::INT64:
      return "int64";
    case phi::DataType::FLOAT16:
      return "float16";
    case phi::DataType::BFLOAT16:
      return "bfloat16";
    case phi::DataType::FLOAT32:
      return "float32";
    case phi::DataType::FLOAT64:
      return "float64";
    case phi::DataType::COMPLEX64:
      return "complex64";
    case phi::DataType::COMPLEX128:
      return "complex128";
    default:
      return "undefined";
  }
}

struct KernelEntry {
  std::string name;
  std::string backend;
  std::string dtype;  // Empty for a kernel that takes every dtype.
  void (*call)(phi::KernelContext*);
  void* function;
  void (*describe)(const phi::KernelKey&, phi::KernelArgsDef*);
  void (*adjust)(const phi::KernelKey&, phi::Kernel*);
};

struct InferMetaEntry {
  // Calls `target`, which has the signature of `function`.
  void (*call)(void* target, phi::InferMetaContext*);
  void* function;
};

std::vector<KernelEntry>& CheckoutKernels();
std::map<std::string, InferMetaEntry>& CheckoutInferMetas();

template <typename Function>
struct InferMetaCaller;

template <typename... Args>
struct InferMetaCaller<void (*)(Args...)> {
  static inline void (*current)(Args...) = nullptr;
  static void Forward(Args... args) { current(args...); }
  static void Call(void* target, phi::InferMetaContext* context) {
    current = reinterpret_cast<void (*)(Args...)>(target);
    PD_INFER_META(Forward)(context);
  }
};

template <typename Function>
bool AddInferMeta(const char* name, Function function) {
  CheckoutInferMetas()[name] = {&InferMetaCaller<Function>::Call,
                                reinterpret_cast<void*>(function)};
  return true;
}

}  // namespace opmigrate::harness
