// Included ahead of each of the checkout's sources. It replaces phi's registration macros with ones
// that instantiate only the kernels in OPMIGRATE_KERNELS, for the dtypes in OPMIGRATE_DTYPES and
// the backends in OPMIGRATE_BACKENDS (lists joined by ':', where '*' stands for all). A file of a
// hundred kernels then costs little more than one.

#pragma once

#include "registry.h"

#define OPMIGRATE_TEXT_OF(...) #__VA_ARGS__
#define OPMIGRATE_TEXT(...) OPMIGRATE_TEXT_OF(__VA_ARGS__)

namespace opmigrate::harness {

constexpr bool Listed(const char* list, const char* name) {
  for (;;) {
    const char* letter = name;
    while (*letter != '\0' && *letter == *list) ++letter, ++list;
    if (*list == '*') return true;
    if (*letter == '\0' && (*list == ':' || *list == '\0')) return true;
    while (*list != ':' && *list != '\0') ++list;
    if (*list++ == '\0') return false;
  }
}

}  // namespace opmigrate::harness

#define OPMIGRATE_LISTED(list, name) ::opmigrate::harness::Listed(OPMIGRATE_TEXT(list), name)

#define OPMIGRATE_ADD(name, backend, layout, dtype, adjust, ...)                             \
  if (::phi::DataLayout::layout != ::phi::DataLayout::STRIDED)                               \
  ::opmigrate::harness::CheckoutKernels().push_back(                                         \
      {name, backend, dtype, PHI_KERNEL(__VA_ARGS__), reinterpret_cast<void*>(&__VA_ARGS__), \
       &::phi::KernelArgsParseFunctor<decltype(&__VA_ARGS__)>::Parse, adjust})

// Opens the registration's body, in which it adjusts the kernel's arguments.
#define OPMIGRATE_BODY(id)                                                     \
  static void id##_adjust([[maybe_unused]] const ::phi::KernelKey& kernel_key, \
                          [[maybe_unused]] ::phi::Kernel* kernel)

#define OPMIGRATE_TYPED(id, name, backend, context, layout, function, ...)              \
  OPMIGRATE_BODY(id);                                                                   \
  template <typename T>                                                                 \
  static void id##_add() {                                                              \
    constexpr const char* kDtype =                                                      \
        ::opmigrate::harness::DtypeName(::phi::CppTypeToDataType<T>::Type());           \
    if constexpr (OPMIGRATE_LISTED(OPMIGRATE_DTYPES, kDtype) &&                         \
                  OPMIGRATE_LISTED(OPMIGRATE_KERNELS, name) &&                          \
                  OPMIGRATE_LISTED(OPMIGRATE_BACKENDS, backend)) {                      \
      OPMIGRATE_ADD(name, backend, layout, kDtype, &id##_adjust, function<T, context>); \
    }                                                                                   \
  }                                                                                     \
  template <typename... Types>                                                          \
  static bool id##_add_all() {                                                          \
    (id##_add<Types>(), ...);                                                           \
    return true;                                                                        \
  }                                                                                     \
  static const bool id##_added = id##_add_all<__VA_ARGS__>();                           \
  OPMIGRATE_BODY(id)

#define OPMIGRATE_UNTYPED(id, body, name, backend, layout, ...)                          \
  template <bool kWanted>                                                                \
  static bool id##_add() {                                                               \
    if constexpr (kWanted) {                                                             \
      OPMIGRATE_ADD(name, backend, layout, "", &body##_adjust, __VA_ARGS__);             \
    }                                                                                    \
    return true;                                                                         \
  }                                                                                      \
  static const bool id##_added = id##_add < OPMIGRATE_LISTED(OPMIGRATE_KERNELS, name) && \
                                 OPMIGRATE_LISTED(OPMIGRATE_BACKENDS, backend) > ()

#undef PD_REGISTER_KERNEL
#define PD_REGISTER_KERNEL(name, backend, layout, function, ...)            \
  OPMIGRATE_TYPED(opmigrate_##name##_##backend##_##layout, #name, #backend, \
                  ::phi::backend##Context, layout, function, __VA_ARGS__)

#undef PD_REGISTER_KERNEL_FOR_ALL_DTYPE
#define PD_REGISTER_KERNEL_FOR_ALL_DTYPE(name, backend, layout, function)                        \
  OPMIGRATE_BODY(opmigrate_##name##_##backend##_##layout);                                       \
  OPMIGRATE_UNTYPED(opmigrate_##name##_##backend##_##layout,                                     \
                    opmigrate_##name##_##backend##_##layout, #name, #backend, layout, function); \
  OPMIGRATE_BODY(opmigrate_##name##_##backend##_##layout)

#ifdef PADDLE_WITH_CUDA
#define OPMIGRATE_ON_GPU(...) __VA_ARGS__
#else
#define OPMIGRATE_ON_GPU(...)
#endif

// NOLINTBEGIN(bugprone-macro-parentheses): `function` names a template.
#undef PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE
#define PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE(name, layout, function)                           \
  OPMIGRATE_BODY(opmigrate_##name##_##layout);                                                     \
  OPMIGRATE_UNTYPED(opmigrate_##name##_CPU_##layout, opmigrate_##name##_##layout, #name, "CPU",    \
                    layout, function<::phi::CPUContext>);                                          \
  OPMIGRATE_ON_GPU(OPMIGRATE_UNTYPED(opmigrate_##name##_GPU_##layout, opmigrate_##name##_##layout, \
                                     #name, "GPU", layout, function<::phi::GPUContext>);)          \
  OPMIGRATE_BODY(opmigrate_##name##_##layout)
// NOLINTEND(bugprone-macro-parentheses)

#undef PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE_EXCEPT_CUSTOM
#define PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE_EXCEPT_CUSTOM \
  PD_REGISTER_KERNEL_FOR_ALL_BACKEND_DTYPE

// The SDK has these entries already, and phi refuses a second one.
#undef PD_REGISTER_INFER_META_FN
#define PD_REGISTER_INFER_META_FN(name, function) static_assert(true)
