#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void NameNotInMaker(const Project& project, Report& report) {
  for (const CompatEntry& compat : project.CompatEntries()) {
    const Operator* op = project.OperatorNamed(StemOf(compat.legacy.text));
    if (op == nullptr || op->hand_written == nullptr || op->is_gradient) continue;
    const OpSchema& maker = op->hand_written->schema;
    if (!maker.Knows(Part::kInterface)) continue;
    // One entry serves the gradients too, whose slots the grad makers name.
    std::vector<std::string> known = Map(maker.attributes, &Attribute::name);
    Append(known, Map(maker.extra_attributes, &Attribute::name));
    Append(known, Types().framework_attributes);
    for (const HandWritten& written : project.HandWrittenOperators()) {
      const HandWritten* root = &written;
      while (root->forward != nullptr) root = root->forward;
      if (root != op->hand_written) continue;
      Append(known, Map(written.schema.inputs, &Slot::name));
      Append(known, Map(written.schema.outputs, &Slot::name));
    }
    auto check = [&](const Word& name, const Word& legacy) {
      if (legacy.empty() || Has(known, legacy.text) || Contains(legacy.text, "@") ||
          Contains(name.text, "grad"))
        return;
      report
          .Add(kWarning, compat.entry.name.text, legacy.where,
               "`{}` is mapped to `{}`, which the Maker of `{}` lacks", name.text, legacy.text,
               maker.name)
          .Also(op->hand_written->maker.classes.empty()
                    ? maker.where
                    : op->hand_written->maker.classes[0].type->name.where,
                "the Maker")
          .Suggest(legacy.text, known);
    };
    for (const auto* section : {&compat.inputs, &compat.outputs, &compat.attributes}) {
      for (const WordPair& pair : *section) {
        if (pair.from.text != pair.to.text) check(pair.from, pair.to);
      }
    }
    for (const TensorAttribute& attribute : compat.tensor_attributes) {
      check(attribute.name, attribute.tensor_name);
      check(attribute.name, attribute.tensors_name);
    }
  }
}

}  // namespace opmigrate::rules
