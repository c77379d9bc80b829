#include "rules/rule.h"

namespace opmigrate::rules {

namespace {

bool IsOptionalInKernel(const Project& project, const OpSchema& schema, const std::string& input) {
  for (const Signature& signature : schema.signatures) {
    for (const Kernel* kernel : project.KernelsNamed(signature.kernel.text)) {
      if (kernel->prototype == nullptr) continue;
      const auto parameters = kernel->prototype->With(Parameter::Role::kInput);
      for (size_t i = 0; i < std::min(parameters.size(), signature.inputs.size()); ++i) {
        if (Has(signature.inputs[i], input, &Word::text)) return parameters[i]->optional;
      }
    }
  }
  return false;
}

}  // namespace

void UnknownSlot(const Project& project, Report& report) {
  for (const auto& [legacy_name, op] : project.Operators()) {
    const OpSchema* schema = op.Schema();
    // A gradient has whatever slots some grad maker gives it.
    if (schema == nullptr || schema->signature_source != SignatureSource::kFunction ||
        op.is_gradient || !schema->Knows(Part::kInterface))
      continue;
    const std::vector<std::string> inputs = Map(schema->inputs, &Slot::name);
    // An input may stand in for an attribute.
    std::vector<std::string> attributes = Map(schema->attributes, &Attribute::name);
    Append(attributes, Map(schema->extra_attributes, &Attribute::name));
    Append(attributes, Types().framework_attributes);
    Append(attributes, inputs);
    const std::string& op_name = op.name;
    auto check = [&](const std::vector<Alternatives>& arguments, std::string_view sort,
                     const std::vector<std::string>& known) {
      for (const Alternatives& names : arguments) {
        for (const Word& name : names) {
          // A sig function that serves two operators may name an optional input that one lacks.
          if (Has(known, name.text) ||
              (sort == "input" && IsOptionalInKernel(project, *schema, name.text) &&
               Nearest(name.text, known).empty()))
            continue;
          report
              .Add(kWarning, op_name, name.where,
                   "the sig function passes the {} `{}`, which `{}` lacks", sort, name.text,
                   schema->name)
              .Also(schema->where, "the operator is defined here")
              .Suggest(name.text, known);
        }
      }
    };
    for (const Signature& signature : schema->signatures) {
      check(signature.inputs, "input", inputs);
      check(signature.attributes, "attribute", attributes);
      check(signature.outputs, "output", Map(schema->outputs, &Slot::name));
    }
  }
}

}  // namespace opmigrate::rules
