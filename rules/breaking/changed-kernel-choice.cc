#include "rewriters/handover.h"
#include "rules/rule.h"
#include "rules/shared/change.h"

namespace opmigrate::rules {
namespace {

std::vector<std::string> KernelsOf(const OpSchema& schema) {
  std::vector<std::string> names;
  for (const Signature& signature : schema.signatures) {
    if (!signature.for_infer_meta) AddOnce(names, signature.kernel.text);
  }
  return names;
}

// A new or renamed kernel is a refactoring; turning to one that was there all along is not.
void CheckSwitch(const Change& change, const ChangedOperator& op, const Difference& difference,
                 Report& report) {
  const std::vector<std::string> old = KernelsOf(op.Old());
  const std::vector<std::string> now = KernelsOf(op.New());
  const auto dropped = Filter(old, [&](const std::string& name) {
    return !Has(now, name) && !change.after.KernelsNamed(name).empty();
  });
  const auto taken = Filter(now, [&](const std::string& name) {
    return !Has(old, name) && !change.before.KernelsNamed(name).empty();
  });
  if (dropped.empty() || now.empty() || (taken.empty() && now.size() >= old.size())) return;
  report
      .Add(kError, op.after->name, difference.second.where, "`{}` no longer runs the kernel {}{}",
           op.after->legacy_name, Listed(dropped), taken.empty() ? "" : ", but " + Listed(taken))
      .Earlier(difference.first.where, "before this change");
}

// The names of a kernel's parameters; none if they are unknown.
std::vector<std::string> ParametersOf(const Project& project, const std::string& kernel) {
  const Prototype* prototype = KernelPrototype(project, kernel);
  if (prototype == nullptr) return {};
  return Map(prototype->parameters, [](const Parameter& item) { return item.name.text; });
}

std::vector<std::string> ArgumentsOf(const Signature& signature) {
  std::vector<std::string> names;
  for (const auto* group : {&signature.inputs, &signature.attributes, &signature.outputs})
    Append(names, Map(*group, [](const Alternatives& choices) { return choices.back().text; }));
  return names;
}

// An unchanged kernel that gets the same arguments in another order computes something else.
void CheckOrder(const Change& change, const ChangedOperator& op, Report& report) {
  for (const Signature& now : op.New().signatures) {
    const std::vector<std::string> passed = ArgumentsOf(now);
    const auto rivals = Filter(op.Old().signatures, [&](const Signature& old) {
      return old.kernel.text == now.kernel.text &&
             std::ranges::is_permutation(ArgumentsOf(old), passed);
    });
    if (rivals.empty() || Has(rivals, passed, ArgumentsOf) ||
        ParametersOf(change.before, now.kernel.text) != ParametersOf(change.after, now.kernel.text))
      continue;
    // A change that brings the order into line with the kernel is a repair.
    const Prototype* kernel = KernelPrototype(change.before, now.kernel.text);
    if (kernel != nullptr &&
        Has(FindMisfits(SignatureHandover(*op.before, rivals[0]), *kernel, "", true),
            Misfit::Kind::kOrder, &Misfit::kind))
      continue;
    report
        .Add(kError, op.after->name, now.where,
             "`{}` now calls `{}` where it called `{}`, although the kernel is the same",
             op.after->legacy_name, ToString(now), ToString(rivals[0]))
        .Earlier(rivals[0].where, "before this change");
  }
}

// Where the gradient's kernel gets each of its inputs from; nothing if that is not known.
std::vector<std::string> GradientSources(const Project& project, const OpSchema& forward,
                                         std::string& kernel) {
  const Operator* op =
      forward.gradient ? project.OperatorNamed(forward.gradient->op.text) : nullptr;
  if (op == nullptr || op->Schema() == nullptr || op->Schema()->signatures.empty() ||
      !forward.Knows(Part::kGradient))
    return {};
  const Signature& signature = op->Schema()->signatures.back();
  kernel = signature.kernel.text;
  std::vector<std::string> sources;
  for (const Alternatives& names : signature.inputs) {
    const Binding* binding = Find(forward.gradient->inputs, names.back().text, &Binding::slot);
    if (binding == nullptr || binding->source == Binding::Source::kUnknown) return {};
    sources.push_back(ToString(*binding));
  }
  return sources;
}

// Its differences do not say so of a gradient, whose slots are compared where they are bound.
bool LosesASlot(const ChangedOperator& op) {
  return std::ranges::any_of(
             op.Old().inputs,
             [&](const Slot& slot) { return op.New().Input(slot.name) == nullptr; }) ||
         std::ranges::any_of(op.Old().outputs, [&](const Slot& slot) {
           return op.New().Output(slot.name) == nullptr;
         });
}

void CheckGradientSources(const Change& change, const ChangedOperator& op, Report& report) {
  std::string old_kernel;
  std::string kernel;
  const std::vector<std::string> old = GradientSources(change.before, op.Old(), old_kernel);
  const std::vector<std::string> now = GradientSources(change.after, op.New(), kernel);
  // A renamed slot, and a new order, are reported as such.
  if (old.size() != now.size() || std::ranges::is_permutation(old, now) || old_kernel != kernel ||
      LosesASlot(op) || ParametersOf(change.before, kernel) != ParametersOf(change.after, kernel))
    return;
  report
      .Add(kError, op.after->name, op.New().gradient->op.where.Or(op.New().where),
           "the kernel `{}` is the same, but now gets `{}` where it got `{}`", kernel, Join(now),
           Join(old))
      .Earlier(op.Old().gradient->op.where, "before this change");
}

}  // namespace

void ChangedKernelChoice(const Change& change, Report& report) {
  for (const ChangedOperator& op : change.operators) {
    CheckOrder(change, op, report);
    CheckGradientSources(change, op, report);
    for (const Difference& difference : op.differences) {
      if (difference.aspect == Aspect::kSignature) CheckSwitch(change, op, difference, report);
      if (difference.aspect == Aspect::kKernelDtype ||
          difference.aspect == Aspect::kKernelBackend) {
        op.Say(report, ErrorIf(!difference.custom), difference)
            .Help(
                "keep the choice with `data_type` and `backend`, or with "
                "`get_expected_kernel_type` in op_compat");
      }
      if (difference.aspect != Aspect::kPlacement) continue;
      const Slot& old = *op.Old().Input(difference.subject);
      const bool was_left = difference.first.text == NameOf(Transform::kSkip);
      const std::string remedy =
          was_left ? "`SetBackend(phi::Backend::ALL_BACKEND)` on it in the kernel's registration, "
                     "or `skip_transform`, would keep that"
          : old.transform == Transform::kCast ? "`support_trans_dtype` would keep that"
                                              : "";
      report
          .Add(ErrorIf(!difference.custom), op.after->name, difference.second.where,
               "in `{}`, {} was {} and is now {}{}", op.after->legacy_name, difference.what,
               difference.first.text, difference.second.text, remedy.empty() ? "" : "; " + remedy)
          .Earlier(difference.first.where, "before this change");
    }
  }
}

}  // namespace opmigrate::rules
