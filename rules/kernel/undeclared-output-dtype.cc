#include "rules/rule.h"

namespace opmigrate::rules {
namespace {

const KernelSetting* DeclaredDtype(const Kernel& kernel, size_t output) {
  for (const KernelSetting& setting : kernel.settings) {
    if (!setting.on_input && setting.property == "SetDataType" &&
        (setting.index < 0 || setting.index == static_cast<int>(output)))
      return &setting;
  }
  return nullptr;
}

// The dtypes that the kernel allocates the output as; none if one of them is its own `T`.
std::vector<const Allocation*> FixedAllocations(const Kernel& kernel, const Parameter& output) {
  std::vector<const Allocation*> fixed;
  for (const Allocation& allocation : kernel.prototype->allocations) {
    if (allocation.output != output.name.text) continue;
    if (DtypeOf(allocation.type.text) == nullptr) return {};
    fixed.push_back(&allocation);
  }
  return fixed;
}

bool RunsOnlyAs(const Kernel& kernel, std::string_view dtype) {
  return !kernel.dtypes.empty() && std::ranges::all_of(kernel.dtypes, [&](const Word& type) {
    return DtypeOf(type.text) != nullptr && DtypeOf(type.text)->name == dtype;
  });
}

void CheckOutput(const Project& project, const Kernel& kernel, size_t index,
                 const Parameter& output, Report& report) {
  const KernelSetting* declared = DeclaredDtype(kernel, index);
  const std::vector<const Allocation*> fixed = FixedAllocations(kernel, output);
  auto dtype_of = [](const Allocation* allocation) { return DtypeOf(allocation->type.text)->name; };
  auto help = [&](std::string_view dtype) {
    return fmt::format("add `kernel->OutputAt({}).SetDataType(phi::DataType::{});` to its body",
                       index, dtype);
  };
  if (declared != nullptr) {
    if (fixed.empty() || declared->conditional || declared->index < 0 ||
        IsOneOf(declared->value, {"", "UNDEFINED"}) || Has(fixed, declared->value, dtype_of))
      return;
    report
        .Add(kWarning, kernel.name, declared->where,
             "on {}, `{}` allocates `{}` as `{}`, but declares it `{}`", kernel.backend,
             kernel.name, output.name.text, fixed[0]->type.text, declared->value)
        .Also(fixed[0]->type.where, "allocated here");
  } else if (!fixed.empty()) {
    if (RunsOnlyAs(kernel, dtype_of(fixed[0]))) return;
    const bool varies = !std::ranges::all_of(
        fixed, [&](const Allocation* item) { return dtype_of(item) == dtype_of(fixed[0]); });
    report
        .Add(kWarning, kernel.name, kernel.Where(),
             "on {}, `{}` allocates `{}` as `{}`, but its registration does not say so",
             kernel.backend, kernel.name, output.name.text, fixed[0]->type.text)
        .Also(fixed[0]->type.where, "allocated here")
        .Help(help(varies ? "UNDEFINED" : dtype_of(fixed[0])));
  } else {
    for (const Kernel* sibling : project.KernelsNamed(kernel.name)) {
      const KernelSetting* theirs = DeclaredDtype(*sibling, index);
      if (theirs == nullptr || theirs->conditional || theirs->index < 0 ||
          IsOneOf(theirs->value, {"", "UNDEFINED"}) || RunsOnlyAs(kernel, theirs->value) ||
          theirs->value.starts_with("FLOAT"))
        continue;
      report
          .Add(kWarning, kernel.name, kernel.Where(),
               "`{}` declares `{}` as `{}` on {}, but not on {}", kernel.name, output.name.text,
               theirs->value, sibling->backend, kernel.backend)
          .Also(theirs->where, "declared here")
          .Help(help(theirs->value));
      return;
    }
  }
}

}  // namespace

void UndeclaredOutputDtype(const Project& project, Report& report) {
  for (const Kernel& kernel : project.Kernels()) {
    if (kernel.prototype == nullptr || !kernel.unread.empty()) continue;
    const std::vector<const Parameter*> outputs = kernel.prototype->With(Parameter::Role::kOutput);
    for (size_t i = 0; i < outputs.size(); ++i)
      CheckOutput(project, kernel, i, *outputs[i], report);
  }
}

}  // namespace opmigrate::rules
