#include "rules/rule.h"

namespace opmigrate::rules {

void AttributeDecidesDtype(const Project& project, Report& report) {
  for (const auto& [name, op] : project.Operators()) {
    const OpSchema* schema = op.Schema();
    if (schema == nullptr || schema->runs_itself ||
        schema->kernel_key.dtype != KernelKey::Dtype::kDefault ||
        !schema->Knows(Part::kKernelKey) || !schema->Knows(Part::kInterface))
      continue;
    for (const std::string& decider : schema->DefaultDeciders()) {
      const Attribute* attribute = schema->Attr(decider);
      for (const Signature& signature : schema->signatures) {
        for (const Alternatives& names : signature.attributes) {
          if (Has(names, decider, &Word::text) && names.size() > 1)
            attribute = schema->Attr(names.back().text);
        }
      }
      if (attribute == nullptr) continue;
      report
          .Add(kWarning, op.name, attribute->where,
               "given as a tensor, the attribute `{}` decides the dtype of the kernel of `{}`",
               attribute->name, name)
          .Also(schema->where, "nothing here chooses the dtype")
          .Help(op.hand_written != nullptr
                    ? "override GetExpectedKernelType, and name the input that should decide"
                    : "name the input that should decide under `kernel.data_type`");
    }
  }
}

}  // namespace opmigrate::rules
