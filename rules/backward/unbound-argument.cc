#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void UnboundArgument(const Project& project, Report& report) {
  for (const Definition& backward : project.Definitions()) {
    const OpEntry& op = *backward.op;
    const Interface& line = op.forward_interface;
    if (!backward.is_backward || !line.readable) continue;
    const bool builds = backward.generates || Feeds(project, backward, kDygraph);
    auto gradients = [](const std::vector<Argument>& tensors) {
      return Map(tensors, [](const Argument& tensor) { return tensor.name.text + "_grad"; });
    };
    auto check = [&](const Argument& argument, const std::vector<std::string>& known,
                     Severity severity, std::string_view sort, std::string_view wanted) {
      if (Has(known, argument.name.text)) return;
      report
          .Add(severity, backward.Name(), argument.name.where,
               "the {} `{}` is {} the `forward` line", sort, argument.name.text, wanted)
          .Also(op.forward.where, "that line")
          .Suggest(argument.name.text, known, "it could be " + Listed(known));
    };
    std::vector<std::string> inputs = NamesOf(line.inputs);
    Append(inputs, NamesOf(line.outputs));
    Append(inputs, gradients(line.outputs));
    for (const Argument& input : op.interface.inputs) {
      if (builds || Has(inputs, input.name.text) ||
          !GeneratorNames(project, "/op_compat_gen.py", input.name.text))
        check(input, inputs, ErrorIf(builds), "input",
              "neither a tensor nor an output's gradient of");
    }
    // A fused gradient may return the gradients of intermediates too.
    std::vector<std::string> outputs = gradients(line.inputs);
    Append(outputs, gradients(line.outputs));
    for (const Argument& output : op.interface.outputs) {
      // An invoked operator returns what it returns, and an in-place output is its input.
      if (op.invoke.name.empty() &&
          !Has(op.inplace, output.name.text, [](const WordPair& pair) { return pair.to.text; }))
        check(output, outputs, ErrorIf(builds), "output", "not the gradient of a tensor of");
    }
    for (const Argument& attribute : op.interface.attributes) {
      // The static graph copies all the forward operator's attributes, under their legacy names.
      const bool copied = IsStaticOnly(project, backward) && !backward.forwards.empty() &&
                          backward.forwards[0]->schema.Attr(
                              backward.LegacyArgument(attribute.name.text)) != nullptr;
      if (attribute.default_value.empty() && !copied)
        check(attribute, NamesOf(line.attributes), ErrorIf(builds), "attribute",
              "without a default, and not in");
    }
  }
}

}  // namespace opmigrate::rules
