#include "rewriters/handover.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

// Where the tensor that `input` stands for is declared optional, if it is.
Location OptionalUpstream(const Definition& backward, const Argument& input) {
  if (backward.forwards.empty()) return {};
  const OpEntry& forward = *backward.forwards[0]->op;
  const std::vector<Argument>& line = backward.op->forward_interface.inputs;
  const Argument* local = FindArgument(line, input.name.text);
  const size_t position = local != nullptr ? local - line.data() : SIZE_MAX;
  if (position >= forward.interface.inputs.size()) return {};
  const Word* listed =
      Find(forward.optional, forward.interface.inputs[position].name.text, &Word::text);
  return listed != nullptr ? listed->where : Location();
}

}  // namespace

void MissingOptional(const Project& project, Report& report) {
  for (const Definition& backward : project.Definitions()) {
    const OpEntry& op = *backward.op;
    if (!backward.is_backward || op.kernels.empty()) continue;
    const Handover call = YamlHandover(backward, op.kernel_parameters, op.kernels[0].kernel);
    const Prototype* kernel = KernelPrototype(project, op.kernels[0].kernel.text);
    if (kernel == nullptr) continue;
    const auto parameters = kernel->With(Parameter::Role::kInput);
    if (parameters.size() != call.inputs.size()) continue;
    for (size_t i = 0; i < parameters.size(); ++i) {
      const Passed& input = call.inputs[i];
      if (input.optional || !parameters[i]->optional) continue;
      const Location upstream =
          OptionalUpstream(backward, *FindArgument(op.interface.inputs, input.name.text));
      // A higher gradient gets only those gradients that some output needed.
      const bool may_be_absent =
          backward.order > 1 && Contains(input.name.text, "grad") && op.optional.empty();
      if (!upstream.Known() && !may_be_absent) continue;
      report
          .Add(kWarning, backward.Name(), input.name.where,
               "`{}` can be absent, and the kernel allows for that, but it is not `optional`",
               input.name.text)
          .Also(upstream, "the forward operator has it optional")
          .Also(parameters[i]->name.where, "so does the kernel")
          .Help(fmt::format("add `{}` to this entry's `optional`", input.name.text));
    }
  }
}

}  // namespace opmigrate::rules
