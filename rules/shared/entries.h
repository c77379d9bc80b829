#pragma once

#include <string>
#include <vector>

#include "model/edit.h"
#include "project/project.h"

// Questions about YAML entries that several rules ask.
namespace opmigrate::rules {

struct PlacedEntry {
  const Entry* entry;
  FileRole role;
};

// The entries of every op, backward, compat and version file.
std::vector<PlacedEntry> AllEntries(const Project& project);

inline std::string_view SourceOf(const WordPair& pair) { return pair.from.text; }

std::vector<std::string> EntryNames(const Project& project, bool backward);

// Whether this tree's version of the generator reads the entry.
bool Feeds(const Project& project, const Definition& definition, Feed feed);

bool IsStaticOnly(const Project& project, const Definition& definition);
// PIR keeps these in a dialect of their own, and runs them on oneDNN's kernels alone.
inline bool IsForOneDnn(const Definition& definition) {
  return definition.family->name == "onednn";
}
// Whether a generator whose path ends in `file_name` has the word as a literal, and so may treat
// what it names apart.
bool GeneratorNames(const Project& project, std::string_view file_name, std::string_view word);

// The entries of the common namespace that an op_compat entry speaks of. Most are forward ones.
std::vector<const Definition*> DefinitionsOf(const Project& project, const CompatEntry& compat);
// The same with all their gradients.
std::vector<const Definition*> WithGradients(std::vector<const Definition*> definitions);

// Removes the lines that `where` touches.
Edit RemoveLines(const Project& project, const Location& where);
// The text that `where` covers, less comments and white space.
std::string Essence(const YamlNode& node);

}  // namespace opmigrate::rules
