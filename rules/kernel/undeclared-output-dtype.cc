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

std::string DtypeName(const Allocation* allocation) { return DtypeOf(allocation->type.text)->name; }

bool IsPlain(const KernelSetting* setting) {
  return setting != nullptr && !setting->conditional && setting->index >= 0 &&
         !IsOneOf(setting->value, {"", "UNDEFINED"});
}

// An output that has one dtype whatever the kernel's, with the sign of it.
struct FixedOutput {
  std::string dtype;
  Word sign;
};

std::optional<FixedOutput> FindFixed(const Project& project, const Kernel& kernel, size_t index,
                                     const Parameter& output) {
  if (const auto fixed = FixedAllocations(kernel, output); !fixed.empty()) {
    const bool one = std::ranges::all_of(
        fixed, [&](const Allocation* item) { return DtypeName(item) == DtypeName(fixed[0]); });
    return FixedOutput{
        one ? DtypeName(fixed[0]) : "UNDEFINED",
        {fmt::format("`{}` is allocated as `{}` here", output.name.text, fixed[0]->type.text),
         fixed[0]->type.where}};
  }
  for (const Kernel* sibling : project.KernelsNamed(kernel.name)) {
    // Backends keep sums and statistics in a precision of their own choice.
    const KernelSetting* theirs = DeclaredDtype(*sibling, index);
    if (IsPlain(theirs) && !theirs->value.starts_with("FLOAT"))
      return FixedOutput{theirs->value,
                         {fmt::format("on {}, `{}` is declared `{}`", sibling->backend,
                                      output.name.text, theirs->value),
                          theirs->where}};
  }
  return std::nullopt;
}

void CheckOutputs(const Project& project, const Kernel& kernel, Report& report) {
  const std::vector<const Parameter*> outputs = kernel.prototype->With(Parameter::Role::kOutput);
  std::vector<std::string> names;
  std::vector<Word> signs;
  std::string help;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Parameter& output = *outputs[i];
    if (const KernelSetting* declared = DeclaredDtype(kernel, i)) {
      const std::vector<const Allocation*> fixed = FixedAllocations(kernel, output);
      if (fixed.empty() || !IsPlain(declared) || Has(fixed, declared->value, DtypeName)) continue;
      report
          .Add(kWarning, kernel.name, declared->where,
               "on {}, `{}` allocates `{}` as `{}`, but declares it `{}`", kernel.backend,
               kernel.name, output.name.text, fixed[0]->type.text, declared->value)
          .Also(fixed[0]->type.where, "allocated here");
    } else if (const auto fixed = FindFixed(project, kernel, i, output);
               fixed && !RunsOnlyAs(kernel, fixed->dtype)) {
      names.push_back(output.name.text);
      signs.push_back(fixed->sign);
      if (help.empty())
        help = fmt::format("add `kernel->OutputAt({}).SetDataType(phi::DataType::{});` to its body",
                           i, fixed->dtype);
    }
  }
  if (names.empty()) return;
  const Draft draft = report.Add(kWarning, kernel.name, kernel.Where(),
                                 "on {}, `{}` does not declare the fixed dtype of {}",
                                 kernel.backend, kernel.name, Listed(names));
  for (const Word& sign : signs) draft.Also(sign.where, sign.text);
  draft.Help(names.size() > 1 ? help + ", and likewise for the rest" : help);
}

}  // namespace

void UndeclaredOutputDtype(const Project& project, Report& report) {
  for (const Kernel& kernel : project.Kernels()) {
    if (kernel.prototype != nullptr && kernel.unread.empty()) CheckOutputs(project, kernel, report);
  }
}

}  // namespace opmigrate::rules
