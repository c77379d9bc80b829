#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/yaml_facts.h"

namespace opmigrate {

// Parses the little languages inside one entry's string values. What Paddle's generator would
// reject or silently cut short is added to `faults`. Every function takes null for an absent key.
class Grammar {
 public:
  Grammar(std::string_view text, std::string op, std::vector<GrammarFault>& faults)
      : text_(text), op_(std::move(op)), faults_(faults) {}

  static Word Scalar(const YamlNode* node);
  // `a, b` or `[a, b]`; also `a > b` with `ordered`.
  std::vector<Word> Names(const YamlNode* node, bool ordered = false) const;
  // `(Tensor x, int axis = -1)`
  void Arguments(const YamlNode* node, Interface& interface) const;
  // `Tensor(out), Tensor[](parts){n}`
  void Outputs(const YamlNode* node, Interface& interface) const;
  // `name (arguments) -> outputs`; returns the name.
  Word Forward(const YamlNode* node, Interface& interface) const;
  // `[bool use_mkldnn = false, ...]`
  std::vector<Argument> Extras(const YamlNode* node) const;
  // `(x -> out), (y -> y_out)`
  std::vector<WordPair> Pairs(const YamlNode* node) const;
  // `scale {dense -> dense}, scale_sr {...}`
  std::vector<Dispatch> Kernels(const YamlNode* node) const;
  // `name(a, b)`
  Invocation Call(const YamlNode* node) const;
  // `new (old), ...`
  std::vector<Alias> Aliases(const YamlNode* node) const;

 private:
  Word Part(const YamlNode& node, std::string_view part) const;
  void Fault(std::string problem, Location where) const;
  bool OneArgument(const YamlNode& node, std::string_view text, Argument& argument) const;
  void ArgumentsIn(const YamlNode& node, std::string_view text, Interface& interface) const;
  void OutputsIn(const YamlNode& node, std::string_view text, Interface& interface) const;

  std::string_view text_;
  std::string op_;
  std::vector<GrammarFault>& faults_;
};

}  // namespace opmigrate
