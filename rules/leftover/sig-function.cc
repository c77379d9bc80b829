#include "rules/rule.h"

namespace opmigrate::rules {

void LeftoverSigFunction(const Project& project, Report& report) {
  for (const auto kind : {Registration::Kind::kMapping, Registration::Kind::kBaseKernelName}) {
    for (const Registration* registration : project.Cpp().All(kind)) {
      const Word& name = registration->Name();
      const Operator* op = project.OperatorNamed(name.text);
      if ((op != nullptr && op->Schema() != nullptr) || project.UnreadCppMayDefine(name.text) ||
          project.UnreadYamlMayDefine(name.text))
        continue;
      report
          .Add(kWarning, op != nullptr ? op->name : name.text, name.where,
               "{} for `{}`, which is no static operator",
               kind == Registration::Kind::kMapping ? "a sig function is registered"
                                                    : "a base kernel name is registered",
               name.text)
          .Help("remove it");
    }
  }
  for (const auto& [name, op] : project.Operators()) {
    if (op.generated == nullptr ||
        op.generated->schema.signature_source == SignatureSource::kYaml ||
        !project.Cpp().Named(Registration::Kind::kMapping, name).empty() ||
        !op.generated->schema.signatures.empty() || project.UnreadCppMayDefine(name))
      continue;
    report
        .Add(kError, op.name, op.generated->compat->entry.KeyAt("manual_signature"),
             "`{}` is under `manual_signature`, but has no sig function", op.name)
        .Help(fmt::format("register one for `{}`, or take it off the list", name));
  }
}

}  // namespace opmigrate::rules
