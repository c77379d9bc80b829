#include "rules/shared/pairing.h"

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::rules {
namespace {

using Group = std::vector<Alternatives> Signature::*;

// The Maker's name for what the sig function passes where the entry passes `name`, or for an entry
// with no kernel, where the kernel has a parameter of that name.
std::string ByPosition(const Project& project, const Pairing& pairing, const std::string& name,
                       Group group) {
  for (const Signature& theirs : pairing.Maker().signatures) {
    std::vector<std::string> ours;
    const auto& kernels = project.KernelsNamed(theirs.kernel.text);
    if (const Signature* same = Find(pairing.definition->schema.signatures, theirs.kernel.text,
                                     [](const Signature& item) { return item.kernel.text; })) {
      ours = Map(same->*group, [](const Alternatives& names) { return names.back().text; });
    } else if (group == &Signature::inputs && !kernels.empty() &&
               kernels[0]->prototype != nullptr) {
      ours = Map(kernels[0]->prototype->With(Parameter::Role::kInput),
                 [](const Parameter* item) { return item->name.text; });
    }
    const std::string* found = Find(ours, name);
    if (found != nullptr && ours.size() == (theirs.*group).size())
      return (theirs.*group)[found - ours.data()].back().text;
  }
  return "";
}

template <typename Item>
void Match(const Project& project, Pairing& pairing, std::vector<Item> OpSchema::*list, Group group,
           std::map<std::string, std::string>& renamed) {
  std::vector<Item>& ours = pairing.yaml.*list;
  const std::vector<Item>& theirs = pairing.Maker().*list;
  auto folded = [](const Item& item) { return Folded(item.name); };
  for (const bool by_spelling : {true, false}) {
    for (Item& item : ours) {
      if (Has(theirs, item.name, &Item::name)) continue;
      const Item* match =
          by_spelling ? Find(theirs, Folded(item.name), folded)
                      : Find(theirs, ByPosition(project, pairing, item.name, group), &Item::name);
      if (match == nullptr || Has(ours, match->name, &Item::name)) continue;
      pairing.unmapped[match->name] = item.name;
      renamed[item.name] = match->name;
      item.name = match->name;
    }
  }
}

}  // namespace

Pairing Pair(const Project& project, const Operator& op, const Definition& definition) {
  Pairing pairing{&op, &definition, definition.schema};
  std::map<std::string, std::string> renamed;
  Match(project, pairing, &OpSchema::inputs, &Signature::inputs, renamed);
  Match(project, pairing, &OpSchema::outputs, &Signature::outputs, renamed);
  Match(project, pairing, &OpSchema::attributes, &Signature::attributes, renamed);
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
  pairing.differences = Compare(pairing.Maker(), yaml);
  return pairing;
}

namespace {

std::vector<Pairing> PairAll(const Project& project) {
  std::vector<Pairing> pairings;
  for (const auto& [name, op] : project.Operators()) {
    if (op.hand_written == nullptr) continue;
    for (const Definition* definition : op.definitions) {
      if (definition->op->interface.readable && !definition->family->overrides &&
          (definition->is_backward || definition->op->invoke.name.empty()))
        pairings.push_back(Pair(project, op, *definition));
    }
  }
  return pairings;
}

}  // namespace

const std::vector<Pairing>& Pairings(const Project& project) { return project.Shared<PairAll>(); }

std::string Worded(const Difference& difference, const std::string& yaml_name) {
  const bool same = yaml_name.empty() || yaml_name == difference.subject;
  return difference.Describe("in C++",
                             same ? "in the YAML" : "in the YAML, as `" + yaml_name + "`");
}

void ReportArgument(const Pairing& pairing, const Difference& difference,
                    const std::string& yaml_name, bool probable, Report& report) {
  const Severity doubtful = probable ? kWarning : kNote;
  report
      .Add(pairing.definition->generates ? kError : doubtful, pairing.Name(),
           difference.second.where, "{}", Worded(difference, yaml_name))
      .Also(difference.first.where, "the Maker's side");
}

}  // namespace opmigrate::rules
