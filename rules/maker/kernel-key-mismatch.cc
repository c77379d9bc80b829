#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "rules/shared/pairing.h"

namespace opmigrate::rules {
namespace {

using KeyDtype = KernelKey::Dtype;

// With no `data_type`, the API and PIR go by the last tensor that is present.
void CheckImplicitDtype(const Pairing& pairing, Report& report) {
  const KernelKey& theirs = pairing.Maker().kernel_key;
  const auto tensors =
      Filter(pairing.yaml.inputs, [](const Slot& slot) { return !slot.yaml_name.empty(); });
  const Slot* chosen = Find(tensors, theirs.first, &Slot::name);
  if (theirs.dtype != KeyDtype::kInput || chosen == nullptr || chosen == &tensors.back() ||
      pairing.definition->op->kernels.empty())
    return;
  report
      .Add(pairing.definition->is_backward ? kNote : kWarning, pairing.Name(),
           pairing.definition->op->entry.KeyAt("kernel"),
           "C++ picks the kernel by `{}`, but with no `data_type` the YAML picks it by its last "
           "input, `{}`",
           chosen->yaml_name, tensors.back().yaml_name)
      .Also(theirs.where, "the C++ side")
      .Help(fmt::format("add `data_type : {}` under `kernel`", chosen->yaml_name));
}

}  // namespace

void KernelKeyMismatch(const Project& project, Report& report) {
  for (const Pairing& pairing : Pairings(project)) {
    const Definition& definition = *pairing.definition;
    if (!pairing.Maker().Knows(Part::kKernelKey)) continue;
    if (!definition.generates && definition.op->data_type.empty()) {
      CheckImplicitDtype(pairing, report);
      continue;
    }
    for (const Difference& difference : pairing.differences) {
      if (difference.aspect != Aspect::kKernelDtype && difference.aspect != Aspect::kKernelBackend)
        continue;
      const KernelKey& theirs = pairing.Maker().kernel_key;
      // Inputs mostly share one dtype, so naming another of them seldom matters.
      const bool probable = difference.aspect == Aspect::kKernelDtype &&
                            theirs.dtype == KeyDtype::kAttribute &&
                            pairing.yaml.kernel_key.dtype == KeyDtype::kInput;
      report
          .Add(definition.generates || probable ? kWarning : kNote, pairing.Name(),
               difference.second.where, "{}", Worded(difference, ""))
          .Also(difference.first.where, "the C++ side");
    }
  }
}

}  // namespace opmigrate::rules
