#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/project.h"

// What YAML entries and sig functions pass to kernels and InferMeta functions, and whether it fits.
namespace opmigrate {

struct Passed {
  Word name;
  std::string type;  // An attribute's YAML type, or a tensor's dispatch kind. Empty if unknown.
  std::optional<bool> list;
  bool optional = false;
  std::string alias;  // Another name that it goes by.
};

struct Handover {
  std::string op;
  Word callee;
  std::vector<Passed> inputs;
  std::vector<Passed> attributes;
  std::vector<Passed> outputs;
  bool converts = false;  // The static graph's executor converts between kindred types.
  bool known = true;
};

// With `parameters` in their own order, or else all the arguments.
Handover YamlHandover(const Definition& definition,
                      const std::optional<std::vector<Word>>& parameters, const Word& callee);
Handover SignatureHandover(const Operator& op, const Signature& signature);

// That of the first registration whose parameters are known, or null.
const Prototype* KernelPrototype(const Project& project, std::string_view kernel);

struct Misfit {
  enum class Kind : uint8_t { kCount, kOrder, kType, kList, kFirstOnly, kTensorForm, kOptional };

  Kind kind;
  std::string message;
  Location where;
  Location parameter;
};

// `callee` is how messages name the function. Names are compared only with `by_name`.
std::vector<Misfit> FindMisfits(const Handover& call, const Prototype& prototype,
                                const std::string& callee, bool by_name);

}  // namespace opmigrate
