#include "rules/rule.h"

namespace opmigrate::rules {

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
          if (Has(known, name.text)) continue;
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
