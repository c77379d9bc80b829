#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void UnknownKernel(const Project& project, Report& report) {
  std::vector<std::string> names;
  for (const Kernel& kernel : project.Kernels()) {
    if (project.KernelsNamed(kernel.name)[0] == &kernel) names.push_back(kernel.name);
  }
  auto check = [&](const std::string& op, const Word& kernel, bool certain) {
    if (!project.KernelsNamed(kernel.text).empty() || project.UnreadCppMayDefine(kernel.text))
      return;
    report.Add(ErrorIf(certain), op, kernel.where, "no kernel is registered as `{}`", kernel.text)
        .Suggest(kernel.text, names);
  };
  for (const Definition& definition : project.Definitions()) {
    // An operator's own OpKernel class runs under its legacy name.
    const bool has_own = !project.KernelsNamed(definition.legacy_name).empty() &&
                         definition.legacy_name != definition.Stem() &&
                         definition.family->feeds == kPir;
    const Operator* op = project.OperatorNamed(definition.legacy_name);
    const bool runs_itself = op->hand_written != nullptr && op->hand_written->schema.runs_itself;
    // A composite gradient can stand in for its kernel.
    if (has_own || runs_itself || (!definition.op->composite.name.empty() && definition.order > 1))
      continue;
    for (const Dispatch& dispatch : definition.op->kernels)
      check(definition.Name(), dispatch.kernel, definition.family->feeds != kPir);
  }
  for (const auto& [name, op] : project.Operators()) {
    if (op.Schema() == nullptr || op.Schema()->signature_source != SignatureSource::kFunction)
      continue;
    // Without the kernel, the executor falls back on an OpKernel class.
    const bool falls_back = Has(project.KernelsNamed(name), false, &Kernel::IsFunction);
    for (const Signature& signature : op.Schema()->signatures) {
      if (!signature.for_infer_meta && !(falls_back && op.Schema()->signatures.size() == 1))
        check(op.name, signature.kernel, !falls_back);
    }
  }
  for (const Registration* rename : project.Cpp().All(Registration::Kind::kBaseKernelName)) {
    const Operator* op = project.OperatorNamed(rename->Name().text);
    const Word& kernel = rename->arguments[1];
    // A base name may only be the stem of the kernels that the sig function picks.
    if (op == nullptr || op->Schema() == nullptr ||
        std::ranges::any_of(op->Schema()->signatures, [&](const Signature& signature) {
          return signature.kernel.text.starts_with(kernel.text);
        }))
      continue;
    if (!Has(op->definitions, kernel.text, &Definition::Stem)) check(op->name, kernel, false);
  }
}

}  // namespace opmigrate::rules
