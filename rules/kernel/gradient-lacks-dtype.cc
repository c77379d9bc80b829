#include "rules/rule.h"

namespace opmigrate::rules {
namespace {

// The floating-point dtypes that the kernel has on a backend; only those have gradients.
std::vector<std::string> RealDtypes(const std::vector<const Kernel*>& kernels,
                                    const std::string& backend) {
  std::vector<std::string> names;
  for (const Kernel* kernel : kernels) {
    if (kernel->backend != backend) continue;
    for (const Word& type : kernel->dtypes) {
      const Dtype* dtype = DtypeOf(type.text);
      if (dtype != nullptr && (Contains(dtype->name, "FLOAT") || Contains(dtype->name, "COMPLEX")))
        AddOnce(names, dtype->cpp);
    }
  }
  return names;
}

bool HasOnlyKnownDtypes(const Kernel* kernel) {
  return kernel->IsFunction() && !kernel->dtypes.empty() &&
         std::ranges::all_of(kernel->dtypes,
                             [](const Word& type) { return DtypeOf(type.text) != nullptr; });
}

}  // namespace

void GradientLacksDtype(const Project& project, Report& report) {
  for (const Kernel& gradient : project.Kernels()) {
    if (!gradient.name.ends_with("_grad")) continue;
    const auto& all = project.KernelsNamed(gradient.name);
    const auto& forwards = project.KernelsNamed(WithoutSuffix(gradient.name, "_grad"));
    const Kernel* const* forward = Find(forwards, gradient.backend, &Kernel::backend);
    if (forward == nullptr || *Find(all, gradient.backend, &Kernel::backend) != &gradient ||
        !std::ranges::all_of(all, HasOnlyKnownDtypes))
      continue;
    const std::vector<std::string> has = RealDtypes(all, gradient.backend);
    const std::vector<std::string> lacks =
        Filter(RealDtypes(forwards, gradient.backend),
               [&](const std::string& type) { return !Has(has, type); });
    // The gradient of a real result, or of a complex one, is keyed by the other kind.
    const bool mixes =
        !(*forward)->settings.empty() && std::ranges::any_of(lacks, [](const std::string& type) {
          return Contains(type, "complex");
        });
    const bool none_shared = lacks.size() == RealDtypes(forwards, gradient.backend).size();
    if (lacks.empty() || none_shared || (mixes && !gradient.settings.empty())) continue;
    // Other backends fall back on the CPU, and often serve inference alone.
    report
        .Add(IsOneOf(gradient.backend, {"CPU", "GPU"}) ? kWarning : kNote, gradient.name,
             gradient.Where(), "on {}, `{}` lacks {}, which its forward kernel has",
             gradient.backend, gradient.name, Listed(lacks))
        .Also((*forward)->Where(), "the forward kernel");
  }
}

}  // namespace opmigrate::rules
