#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/knowledge.h"
#include "model/schema.h"
#include "model/yaml_facts.h"

namespace opmigrate {

// An op or backward entry, linked to the entries around it. An operator may have several: one for
// the static graph, one for the dynamic graph, one for PIR.
struct Definition {
  const OpEntry* op = nullptr;
  const Family* family = nullptr;
  bool is_backward = false;
  bool excluded = false;   // An exclude list keeps it from the static generator.
  bool generates = false;  // The static generator registers an operator from it.

  // What its `forward` line and its `backward` key name, in the files that share a generator with
  // its own; those of its own family first.
  std::vector<const Definition*> forwards;
  std::vector<const Definition*> backwards;
  const Definition* parent = nullptr;  // The entry whose gradient it is.
  size_t order = 0;                    // 1 for a gradient, 2 for a gradient's gradient.

  const CompatEntry* compat = nullptr;  // That of the forward operator, repeated entries merged.
  std::string legacy_name;
  // What the static generator makes of it, or would if it read this file.
  OpSchema schema;

  const std::string& Name() const { return op->entry.name.text; }
  // Without a trailing `_`.
  std::string_view Stem() const;
  const Location& Where() const { return op->entry.name.where; }
  const Definition& Root() const { return parent != nullptr ? parent->Root() : *this; }
  // The static operator's name for an argument: `X@GRAD` for `x_grad`.
  std::string LegacyArgument(std::string_view name) const;
  // Any input, attribute or output.
  const Argument* FindArgument(std::string_view name) const;
};

inline std::string_view NameOf(const Argument& argument) { return argument.name.text; }
std::vector<std::string> NamesOf(const std::vector<Argument>& arguments);
// Inputs, attributes and outputs.
std::vector<std::string> NamesOf(const Interface& interface);
const Argument* FindArgument(const std::vector<Argument>& arguments, std::string_view name);
// Without a trailing `_`, which marks an in-place API and is no part of an operator's name.
std::string_view StemOf(std::string_view name);

}  // namespace opmigrate
