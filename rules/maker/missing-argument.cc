#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "rules/shared/pairing.h"

namespace opmigrate::rules {

void MissingArgument(const Project& project, Report& report) {
  for (const Pairing& pairing : Pairings(project)) {
    const Definition& definition = *pairing.definition;
    if (definition.is_backward || !pairing.yaml.Knows(Part::kInterface)) continue;
    // The API and PIR may leave out whatever the kernel does not take; the static operator may not.
    const Severity severity = definition.generates ? kError : kNote;
    auto lacks = [&](std::string_view sort, const std::string& name, const Location& where,
                     std::string_view key) {
      report
          .Add(severity, pairing.Name(), definition.op->entry.KeyAt(key),
               "the Maker of `{}` has the {} `{}`, which neither the YAML nor op_compat accounts "
               "for",
               pairing.Maker().name, sort, name)
          .Also(where, "declared here");
    };
    for (const Slot& slot : pairing.Maker().inputs) {
      if (pairing.yaml.Input(slot.name) == nullptr) lacks("input", slot.name, slot.where, "args");
    }
    for (const Slot& slot : pairing.Maker().outputs) {
      if (pairing.yaml.Output(slot.name) == nullptr)
        lacks("output", slot.name, slot.where, "output");
    }
    for (const Attribute& attribute : pairing.Maker().attributes) {
      if (pairing.yaml.Attr(attribute.name) == nullptr &&
          !Has(pairing.Maker().extra_attributes, attribute.name, &Attribute::name))
        lacks("attribute", attribute.name, attribute.where, "args");
    }
  }
}

}  // namespace opmigrate::rules
