#pragma once

#include <clang-c/Index.h>

namespace opmigrate {

#define OPMIGRATE_LIBCLANG_FUNCTIONS(X) \
  X(createIndex)                        \
  X(disposeIndex)                       \
  X(parseTranslationUnit2)              \
  X(disposeTranslationUnit)             \
  X(getTranslationUnitCursor)           \
  X(visitChildren)                      \
  X(getCursorLocation)                  \
  X(getCursorExtent)                    \
  X(getRangeStart)                      \
  X(getRangeEnd)                        \
  X(getFileLocation)                    \
  X(getNumDiagnostics)                  \
  X(getDiagnostic)                      \
  X(getDiagnosticLocation)              \
  X(getDiagnosticSpelling)              \
  X(disposeDiagnostic)                  \
  X(getCString)                         \
  X(disposeString)

// libclang's functions, without their `clang_` prefix.
struct LibClang {
#define OPMIGRATE_DECLARE(name) decltype(&clang_##name) name;  // NOLINT(bugprone-macro-parentheses)
  OPMIGRATE_LIBCLANG_FUNCTIONS(OPMIGRATE_DECLARE)
#undef OPMIGRATE_DECLARE
};

// Loads the library on first use: that takes longer than a whole run on a warm cache. Throws Error
// if there is none.
const LibClang& Clang();

}  // namespace opmigrate
