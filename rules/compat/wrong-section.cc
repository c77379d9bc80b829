#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void WrongSection(const Project& project, Report& report) {
  struct Section {
    std::string_view key;
    std::string_view sort;
    std::vector<WordPair> CompatEntry::*pairs;
    std::vector<Argument> Interface::*arguments;
  };
  static constexpr std::array kSections = {
      Section{"inputs", "input", &CompatEntry::inputs, &Interface::inputs},
      Section{"attrs", "attribute", &CompatEntry::attributes, &Interface::attributes},
      Section{"outputs", "output", &CompatEntry::outputs, &Interface::outputs}};
  for (const CompatEntry& compat : project.CompatEntries()) {
    const std::vector<const Definition*> forwards = DefinitionsOf(project, compat);
    const std::vector<const Definition*> family = WithGradients(forwards);
    auto find = [](const std::vector<const Definition*>& among, const Section& section,
                   std::string_view name) -> const Argument* {
      for (const Definition* definition : among) {
        if (const Argument* found =
                FindArgument(definition->op->interface.*section.arguments, name))
          return found;
      }
      return nullptr;
    };
    for (const Section& section : kSections) {
      for (const WordPair& pair : compat.*section.pairs) {
        const std::string& name = pair.from.text;
        if (find(family, section, name) != nullptr &&
            (section.key != "inputs" || find(forwards, kSections[2], name) == nullptr ||
             find(forwards, section, name) != nullptr))
          continue;
        for (const Section& right : kSections) {
          const Argument* argument = find(forwards, right, name);
          if (argument == nullptr || Has(compat.*right.pairs, name, SourceOf)) continue;
          // The translator reads an attribute that may be a tensor from the input of this name.
          const bool may_be_tensor =
              argument->type.text.starts_with("Scalar") || argument->type.text == "IntArray";
          if (may_be_tensor && section.key == "inputs") continue;
          const bool lost = pair.to.text != name && Has(forwards, true, &Definition::generates);
          report
              .Add(ErrorIf(lost), compat.entry.name.text, pair.from.where,
                   "`{}` is an {}, but is mapped under `{}`", name, right.sort, section.key)
              .Also(argument->name.where, "declared here")
              .Help(fmt::format("move it to `{}`", right.key));
        }
      }
    }
  }
}

}  // namespace opmigrate::rules
