#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/edit.h"
#include "model/yaml_facts.h"

// Writes YAML by splicing bytes, since a parser's output would lose comments and spelling.
namespace opmigrate {

// One key, at a path such as `kernel.data_type`.
struct Setting {
  std::string path;
  std::string value;  // As YAML; empty removes the key. Lines after the first get aligned to it.
  bool adds = false;  // The value is one more item of a list.
};

// How one file writes its entries.
struct Spelling {
  std::string colon = " : ";
  std::string newline = "\n";
  std::string name_key;

  // `name_key` is for a file that has no entry yet.
  static Spelling Of(std::string_view text, std::string_view name_key);
};

// `text` as a scalar that any YAML loader reads back as that very string.
std::string YamlScalar(std::string_view text, bool in_brackets = false);

std::string NewEntry(std::string_view name, const std::vector<Setting>& settings,
                     const Spelling& spelling);

// The edits of `text` that give the map those settings.
std::vector<Edit> SetKeys(const YamlNode& map, const std::vector<Setting>& settings,
                          std::string_view text, const Spelling& spelling);

}  // namespace opmigrate
