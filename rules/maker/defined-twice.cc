#include "rules/rule.h"

namespace opmigrate::rules {

void DefinedTwice(const Project& project, Report& report) {
  for (const HandWritten& written : project.HandWrittenOperators()) {
    const Operator& op = *project.OperatorNamed(written.schema.name);
    const Registration& first = *op.hand_written->registration;
    if (op.hand_written != &written && first.condition == written.registration->condition) {
      report.Add(kError, op.name, written.schema.where, "`{}` is registered twice", op.legacy_name)
          .Also(first.Name().where, "the first time is here");
    }
    if (op.hand_written != &written || op.generated == nullptr) continue;
    const Draft draft =
        report.Add(kError, op.name, written.schema.where,
                   "`{}` is both hand-written and generated from YAML", op.legacy_name);
    draft.Also(op.generated->Where(), "the entry that generates it")
        .Help("delete the C++ definition, or keep the entry from the static generator");
    for (const HandWritten& other : project.HandWrittenOperators()) {
      if (project.OperatorNamed(other.schema.name)->generated != nullptr) continue;
      for (const Class* type : written.classes) {
        if (Has(other.classes, type))
          draft.Also(other.schema.where,
                     fmt::format("`{}` depends on its class `{}`, which must stay",
                                 other.schema.name, type->name.text));
      }
    }
  }
  for (const Registration* mapping : project.Cpp().All(Registration::Kind::kMapping)) {
    const Operator* op = project.OperatorNamed(mapping->Name().text);
    if (op == nullptr || op->generated == nullptr ||
        op->generated->schema.signature_source != SignatureSource::kYaml)
      continue;
    report
        .Add(kError, op->name, mapping->Name().where,
             "`{}` has both a hand-written and a generated sig function", op->legacy_name)
        .Also(op->generated->Where(), "the entry that generates it")
        .Help("delete this one, or list the operator under `manual_signature` in op_compat");
  }
}

}  // namespace opmigrate::rules
