#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/knowledge.h"
#include "rewriters/yaml_text.h"

// An op or backward entry as plain values, and how it becomes YAML.
namespace opmigrate {

using Strings = std::vector<std::string>;

struct DraftArgument {
  std::string type;
  std::string name;
  std::string value;   // The default; for an output, its size.
  std::string legacy;  // The hand-written operator's name for it, if it has one.
  std::string base;    // Its name in the entry that the draft is modelled on, if that has it.
};

struct DraftInterface {
  std::vector<DraftArgument> inputs;
  std::vector<DraftArgument> attributes;
  std::vector<DraftArgument> outputs;

  // The first input, attribute or output whose `field` is `text`; null for an empty text.
  const DraftArgument* With(std::string DraftArgument::*field, std::string_view text) const;
};

struct EntryDraft {
  std::string name;
  std::string forward;  // Empty unless it is a backward entry.
  DraftInterface forward_line;
  DraftInterface interface;
  // By path. A call is its name and arguments, and an in-place pair reads `x -> out`. Both `param`
  // lists are there even where they are implied.
  Table<Strings> keys;

  // Text about the base entry's arguments in this one's names; nothing if one of them is gone.
  std::optional<std::string> Renamed(std::string_view text, const OpEntry& base) const;
  // What the base entry has under a key, less the items about arguments that are gone.
  Strings Inherited(std::string_view path, const OpEntry& base) const;
  // Whether the item is a name, and that of no argument.
  bool IsStray(std::string_view item) const;
};

// What an entry has under a key, in the form of EntryDraft::keys.
Strings KeyOf(const OpEntry& entry, std::string_view path);
// The paths under which the draft says something other than `base`, names aside.
Strings ChangedKeys(const EntryDraft& draft, const OpEntry& base);

std::string Render(const EntryDraft& draft, const Spelling& spelling);
// The fewest edits that make `base` say what the draft says.
std::vector<Edit> Amend(const OpEntry& base, const EntryDraft& draft, std::string_view text,
                        const Spelling& spelling);

}  // namespace opmigrate
