#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/edit.h"
#include "model/location.h"

namespace opmigrate {

enum class Severity : uint8_t { kNote, kWarning, kError };

inline std::string_view NameOf(Severity severity) {
  return severity == Severity::kError     ? "error"
         : severity == Severity::kWarning ? "warning"
                                          : "note";
}

struct Finding {
  std::string rule;
  Severity severity = Severity::kError;
  std::string op;
  std::string message;  // Holds no line number, so that it survives moves.
  Location where;
  std::vector<Word> related;  // The other side of the disagreement.
  std::string help;
  std::vector<Edit> fix;  // Only where there is one safe repair.
};

// A location as people count it: from 1, and columns in characters.
struct Place {
  std::string path;
  uint32_t line = 1;
  uint32_t column = 1;
  uint32_t end_column = 1;  // One past the last, on the same line.
  std::string source;       // The text of that line.
};

struct Remark {
  std::string message;
  Place place;
};

// A finding that can be printed without its files.
struct Diagnostic {
  std::string rule;
  Severity severity = Severity::kError;
  std::string op;
  std::string message;
  Place place;
  std::vector<Remark> related;
  std::string help;
  bool fixable = false;
};

}  // namespace opmigrate
