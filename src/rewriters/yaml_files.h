#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/project.h"
#include "rewriters/yaml_text.h"

namespace opmigrate {

// Gathers changes to the entries of the project's YAML files. Every other byte stays.
class YamlFiles {
 public:
  explicit YamlFiles(const Project& project) : project_(project) {}

  const Spelling& SpellingOf(std::string_view path);

  // Adds an entry where Paddle's `sort-simple-yaml` hook would put it.
  void Insert(std::string_view path, std::string entry);
  // Applies edits that lie in the entry and, unless it is in its place in `path` already, moves
  // it there with the comment that stands on it.
  void Move(const Entry& entry, const std::vector<Edit>& edits, std::string_view path);
  // Takes a name off an exclude list.
  void Unlist(const Word& name);

  std::vector<Edit> Edits();

 private:
  struct Changes {
    std::map<uint32_t, std::string> replaced;  // By where the entry begins; empty to remove it.
    std::vector<std::string> inserted;
  };

  std::string Rewritten(std::string_view path, Changes& changes);

  const Project& project_;
  std::map<std::string_view, Spelling> spellings_;
  std::map<std::string_view, Changes> changes_;
  std::vector<Edit> unlisted_;
};

}  // namespace opmigrate
