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
  std::vector<Edit> fix;      // Only where there is one safe repair.
  std::string legacy_op;      // Filled in by the runner.
  bool warns_if_new = false;  // A note that old trees are full of, and no change should add to.
  bool of_slots = false;      // A fault in the arguments, which a faithful migration inherits.
  // Where two versions of the tree are compared: places in the old one, and whether `where` is.
  std::vector<Word> earlier;
  bool in_earlier_tree = false;
};

// A location as people count it: from 1, and columns in characters.
struct Place {
  std::string path;
  uint32_t line = 1;
  uint32_t column = 1;
  uint32_t end_column = 1;  // One past the last, on the same line.
  std::string source;       // The text of that line.
  bool earlier = false;     // In the version of the tree that this one is compared with.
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

// What identifies a finding from one version of the tree to the next.
struct KnownFinding {
  std::string rule;
  std::string op;
  std::string message;
  std::string path;
  Severity severity = Severity::kError;
};

// What is kept of a tree's check, to hold a change against.
struct KnownTree {
  std::vector<KnownFinding> findings;
  std::vector<std::string> texts;  // The files that bear on the findings beyond their own facts.
  size_t operators = 0;
};

// What a check saw beyond the findings that it shows.
struct Tally {
  size_t operators = 0;
  size_t accepted = 0;  // By a comment or an exception.
  size_t baselined = 0;
  size_t outgrown = 0;  // In the baseline, but no longer found.
  size_t hidden_notes = 0;
};

struct Verdict {
  std::vector<Diagnostic> diagnostics;
  Tally tally;
};

}  // namespace opmigrate
