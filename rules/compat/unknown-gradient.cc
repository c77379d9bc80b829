#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void UnknownGradient(const Project& project, Report& report) {
  for (const CompatEntry& compat : project.CompatEntries()) {
    const std::vector<const Definition*> forwards = DefinitionsOf(project, compat);
    const auto gradients =
        Filter(WithGradients(forwards), [](const Definition* item) { return item->is_backward; });
    const std::string& op = compat.entry.name.text;
    for (size_t i = 0; i < compat.backward.size(); ++i) {
      const Word& name = compat.backward[i].name;
      if (project.UnreadYamlMayDefine(name.text) ||
          Has(gradients, StemOf(name.text), &Definition::Stem))
        continue;
      const auto expected =
          Filter(gradients, [&](const Definition* item) { return item->order == i + 1; });
      const Operator* stranger = project.OperatorNamed(compat.backward[i].legacy.text);
      const bool anothers = stranger != nullptr && !stranger->definitions.empty() &&
                            stranger->definitions[0]->Root().Stem() != StemOf(op) &&
                            !name.text.starts_with(StemOf(op)) &&
                            !name.text.starts_with(compat.legacy.text);
      // A gradient that exists only in C++ is listed for the sake of its extras.
      if (expected.empty() && !anothers) continue;
      // The generator looks up the later ones by name, and fails.
      const bool breaks = i > 0 && Has(forwards, true, &Definition::generates);
      const Draft draft =
          report.Add(ErrorIf(breaks), op, name.where,
                     "`backward` lists `{}`, which is no gradient of `{}`", name.text, op);
      if (expected.empty()) {
        draft.Also(stranger->definitions[0]->Where(),
                   "it belongs to `" + stranger->definitions[0]->Root().Name() + "`");
      } else {
        draft.Also(expected[0]->Where(), "the entry is `" + expected[0]->Name() + "`")
            .Help(fmt::format("write `{} ({})`", expected[0]->Name(),
                              compat.backward[i].legacy.text));
      }
    }
  }
}

}  // namespace opmigrate::rules
