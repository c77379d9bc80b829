#include "rules/shared/pairing.h"

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::rules {
namespace {

// The Maker's name for the argument that the entry passes to its kernel under `name`.
std::string ByPosition(const Pairing& pairing, const std::string& name,
                       std::vector<Alternatives> Signature::*group) {
  for (const Signature& ours : pairing.definition->schema.signatures) {
    for (const Signature& theirs : pairing.Maker().signatures) {
      if (ours.kernel.text != theirs.kernel.text || (ours.*group).size() != (theirs.*group).size())
        continue;
      for (size_t i = 0; i < (ours.*group).size(); ++i) {
        if ((ours.*group)[i].back().text == name) return (theirs.*group)[i].back().text;
      }
    }
  }
  return "";
}

template <typename Item>
void Match(Pairing& pairing, std::vector<Item> OpSchema::*list,
           std::vector<Alternatives> Signature::*group,
           std::map<std::string, std::string>& renamed) {
  std::vector<Item>& ours = pairing.yaml.*list;
  const std::vector<Item>& theirs = pairing.Maker().*list;
  auto folded = [](const Item& item) { return Folded(item.name); };
  for (const bool by_spelling : {true, false}) {
    for (Item& item : ours) {
      if (Has(theirs, item.name, &Item::name)) continue;
      const Item* match = by_spelling
                              ? Find(theirs, Folded(item.name), folded)
                              : Find(theirs, ByPosition(pairing, item.name, group), &Item::name);
      if (match == nullptr || Has(ours, match->name, &Item::name)) continue;
      pairing.unmapped[match->name] = item.name;
      renamed[item.name] = match->name;
      item.name = match->name;
    }
  }
}

}  // namespace

Pairing Pair(const Operator& op, const Definition& definition) {
  Pairing pairing{&op, &definition, definition.schema};
  std::map<std::string, std::string> renamed;
  Match(pairing, &OpSchema::inputs, &Signature::inputs, renamed);
  Match(pairing, &OpSchema::outputs, &Signature::outputs, renamed);
  Match(pairing, &OpSchema::attributes, &Signature::attributes, renamed);
  auto rename = [&](std::string& name) {
    if (const auto found = renamed.find(name); found != renamed.end()) name = found->second;
  };
  OpSchema& yaml = pairing.yaml;
  for (std::string* name :
       {&yaml.kernel_key.first, &yaml.kernel_key.second, &yaml.kernel_key.backend_source})
    rename(*name);
  for (Word& name : yaml.no_need_buffer) rename(name.text);
  // The API and PIR keep every pair, whatever the static generator does with several.
  yaml.inplace.clear();
  for (WordPair pair : definition.op->inplace) {
    const Slot* input = Find(yaml.inputs, pair.from.text, &Slot::yaml_name);
    const Slot* output = Find(yaml.outputs, pair.to.text, &Slot::yaml_name);
    if (input != nullptr && output != nullptr)
      yaml.inplace.push_back({{input->name, pair.from.where}, {output->name, pair.to.where}});
  }
  return pairing;
}

std::vector<Pairing> Pairings(const Project& project) {
  std::vector<Pairing> pairings;
  for (const auto& [name, op] : project.Operators()) {
    if (op.hand_written == nullptr) continue;
    for (const Definition* definition : op.definitions) {
      if (definition->op->interface.readable && !definition->family->overrides &&
          definition->op->invoke.name.empty())
        pairings.push_back(Pair(op, *definition));
    }
  }
  return pairings;
}

std::string Worded(const Difference& difference, const std::string& yaml_name) {
  const bool same = yaml_name.empty() || yaml_name == difference.subject;
  return difference.Describe("in C++",
                             same ? "in the YAML" : "in the YAML, as `" + yaml_name + "`");
}

}  // namespace opmigrate::rules
