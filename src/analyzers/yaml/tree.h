#pragma once

#include <string_view>
#include <vector>

#include "model/yaml_facts.h"

namespace opmigrate {

struct YamlDocument {
  YamlNode root;
  std::vector<Word> failures;
};

// If the text is a list and has syntax errors, the items without one are still in the result.
// Items that are spelled as one of `known` was are copied from it, which is far faster.
YamlDocument ParseYaml(std::string_view path, std::string_view text,
                       const std::vector<const Entry*>& known = {});

// See Entry::digest.
size_t ItemDigest(std::string_view text, const Location& extent);

// Where `part`, a view into the scalar's value, stands in the file's `text`, whatever quoting and
// folding lie between.
Word WordIn(const Word& scalar, std::string_view part, std::string_view text);

}  // namespace opmigrate
