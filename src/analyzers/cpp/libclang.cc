#include "analyzers/cpp/libclang.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "support/error.h"

namespace opmigrate {
namespace {

constexpr const char* kRemedy =
    "install it with `apt install libclang1`, or set OPMIGRATE_LIBCLANG to the library's path";

void* OpenLibrary() {
  if (const char* chosen = std::getenv("OPMIGRATE_LIBCLANG");
      chosen != nullptr && *chosen != '\0') {
    if (void* library = dlopen(chosen, RTLD_LAZY)) return library;
    throw Error(fmt::format("cannot load libclang from OPMIGRATE_LIBCLANG: {}", dlerror()),
                kRemedy);
  }
  // Debian and Ubuntu put the release in the name; others use the ABI's number.
  constexpr int kOldest = 14;
  constexpr int kNewest = 30;
  for (int release = kOldest; release <= kNewest; ++release) {
    for (const std::string& name : {fmt::format("libclang-{}.so.{}", release, release),
                                    fmt::format("libclang-{}.so.13", release)}) {
      if (void* library = dlopen(name.c_str(), RTLD_LAZY)) return library;
    }
  }
  for (const char* name : {"libclang.so.13", "libclang.so"}) {
    if (void* library = dlopen(name, RTLD_LAZY)) return library;
  }
  throw Error(fmt::format("cannot find libclang {} or later, which reads the C++", kOldest),
              kRemedy);
}

template <typename Function>
void Bind(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  if (function == nullptr) throw Error(fmt::format("this libclang has no {}", name), kRemedy);
}

}  // namespace

const LibClang& Clang() {
  static const LibClang kClang = [] {
    void* library = OpenLibrary();
    LibClang clang{};
#define OPMIGRATE_BIND(name) Bind(library, "clang_" #name, clang.name);
    OPMIGRATE_LIBCLANG_FUNCTIONS(OPMIGRATE_BIND)
#undef OPMIGRATE_BIND
    return clang;
  }();
  return kClang;
}

}  // namespace opmigrate
