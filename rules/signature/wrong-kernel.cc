#include "rules/rule.h"

namespace opmigrate::rules {

void WrongKernel(const Project& project, Report& report) {
  // Passing over a kernel of its own name for that of another operator is a slip of copying.
  auto check = [&](const std::string& op, const std::string& own, const std::vector<Word>& called) {
    const Kernel* const* kernel = Find(project.KernelsNamed(own), true, &Kernel::IsFunction);
    if (kernel == nullptr || called.empty()) return;
    for (const Word& other : called) {
      const bool kindred = Contains(other.text, own) || Contains(own, other.text) ||
                           other.text.starts_with(std::string(WithoutSuffix(own, "_grad")) + "_");
      const bool anothers = project.OperatorNamed(other.text) != nullptr ||
                            !project.DefinitionsNamed(other.text).empty();
      if (kindred || !anothers) return;
    }
    report
        .Add(kWarning, op, called[0].where,
             "`{}` runs the kernel `{}`, although one is named after it", own, called[0].text)
        .Also((*kernel)->Where(), "registered here");
  };
  for (const Definition& definition : project.Definitions()) {
    if (definition.family->space.empty())
      check(definition.Name(), std::string(definition.Stem()),
            Map(definition.op->kernels, &Dispatch::kernel));
  }
  for (const auto& [name, op] : project.Operators()) {
    if (op.Schema() != nullptr && op.Schema()->signature_source == SignatureSource::kFunction &&
        project.Cpp().Named(Registration::Kind::kBaseKernelName, name).empty())
      check(op.name, name, Map(op.Schema()->signatures, &Signature::kernel));
  }
}

}  // namespace opmigrate::rules
