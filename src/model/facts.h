#pragma once

#include <string>
#include <vector>

#include "model/cpp_facts.h"
#include "model/location.h"
#include "model/yaml_facts.h"
#include "support/hash.h"

namespace opmigrate {

// `find_files(pattern, folder)` or a single path, in a packaging script's list of headers.
struct HeaderPattern {
  Word pattern;
  std::string folder;
  bool recursive = false;
  bool conditional = false;  // Added under an `if`, so only some wheels have it.
};

// A string literal of a generator, which shows the keys and names that it knows.
struct GeneratorWord {
  std::string text;
  std::string list;  // The variable whose tuple it stands in, such as `kernel_key_set`.
};

struct BuildFacts {
  std::vector<HeaderPattern> headers;
  std::vector<Word> sources;  // The C++ files that a CMake file names outright.
  std::vector<GeneratorWord> generator_words;
  std::vector<std::string> generator_features;  // See yaml/sources.yaml.
};

// `opmigrate: ignore[rule, ...] reason` in a comment.
struct Suppression {
  Location where;
  Location covers;
  std::vector<Word> rules;
  std::string reason;
};

// Another file that these facts rest on, since a macro was looked for there.
struct Dependency {
  std::string path;
  ContentId id;  // Zero if there was no such file.
};

struct FileFacts {
  CppFacts cpp;
  YamlFacts yaml;
  BuildFacts build;
  std::vector<Suppression> suppressions;
  std::vector<Word> broken;  // Why the file is not valid, so that any of its facts may be missing.
  std::vector<Word> unread;  // Valid parts that could not be understood.
  std::vector<Dependency> dependencies;
};

}  // namespace opmigrate
