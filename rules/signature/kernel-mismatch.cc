#include "rewriters/handover.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

bool Alike(const Parameter& a, const Parameter& b) {
  return a.TakesTheSame(b) && a.name.text == b.name.text && a.has_default == b.has_default;
}

// One finding for each misfit, naming the backends only if others fit.
void CheckKernels(const Project& project, const Handover& call, bool certain, Report& report,
                  std::string_view only_backend = "") {
  struct Shared {
    Misfit misfit;
    std::vector<const Kernel*> kernels;
  };
  std::vector<Shared> found;
  const auto kernels = Filter(project.KernelsNamed(call.callee.text), [&](const Kernel* kernel) {
    return kernel->prototype != nullptr &&
           (only_backend.empty() || kernel->backend == only_backend);
  });
  const std::string callee = "the kernel `" + call.callee.text + "`";
  const Prototype* fitting = nullptr;  // Backends mostly have the same parameters.
  for (const Kernel* kernel : kernels) {
    if (fitting != nullptr &&
        std::ranges::equal(fitting->parameters, kernel->prototype->parameters, Alike))
      continue;
    std::vector<Misfit> misfits = FindMisfits(call, *kernel->prototype, callee, true);
    if (misfits.empty()) fitting = kernel->prototype;
    for (Misfit& misfit : misfits) {
      Shared* same =
          Find(found, misfit.message, [](const Shared& item) { return item.misfit.message; });
      (same != nullptr ? *same : found.emplace_back(Shared{std::move(misfit)}))
          .kernels.push_back(kernel);
    }
  }
  for (const Shared& shared : found) {
    const Misfit& misfit = shared.misfit;
    std::vector<std::string> backends;
    for (const Kernel* kernel : shared.kernels) AddOnce(backends, kernel->backend);
    const bool everywhere = shared.kernels.size() == kernels.size();
    // A backend that differs from the rest may be reached in a way of its own.
    using Kind = Misfit::Kind;
    const bool fails =
        everywhere &&
        !Has(std::array{Kind::kTensorForm, Kind::kOptional, Kind::kFirstOnly}, misfit.kind);
    const Draft draft =
        report.Add(ErrorIf(certain && fails), call.op, misfit.where.Or(call.callee.where), "{}{}",
                   everywhere ? "" : "on " + Join(backends) + ", ", misfit.message);
    draft.Also(misfit.parameter, "the kernel's side");
    draft.Also(shared.kernels[0]->Where(), "registered here");
    if (call.converts &&
        Has(std::array{Kind::kList, Kind::kOptional, Kind::kFirstOnly, Kind::kTensorForm},
            misfit.kind))
      draft.OfSlots();
  }
}

void CheckEntryAgainstKernels(const Project& project, const Definition& definition,
                              Report& report) {
  const OpEntry& op = *definition.op;
  const bool static_only = IsStaticOnly(project, definition);
  if (static_only && definition.schema.signature_source != SignatureSource::kYaml) return;
  std::optional<std::vector<Word>> parameters = op.kernel_parameters;
  if (static_only && parameters) {
    // The static generator keeps the order of `args`.
    const std::vector<std::string> order = NamesOf(op.interface);
    std::ranges::stable_sort(*parameters, {},
                             [&](const Word& name) { return std::ranges::find(order, name.text); });
  }
  for (const Dispatch& dispatch : op.kernels) {
    Handover call = YamlHandover(definition, parameters, dispatch.kernel);
    auto set_kinds = [](std::vector<Passed>& tensors, const std::vector<Word>& kinds) {
      for (size_t i = 0; i < tensors.size() && tensors.size() == kinds.size(); ++i)
        tensors[i].type = kinds[i].text;
    };
    set_kinds(call.inputs, dispatch.inputs);
    set_kinds(call.outputs, dispatch.outputs);
    // The sparse and strings APIs have generators of their own, which are more lenient.
    const bool certain = definition.family->space.empty() &&
                         (definition.generates || Feeds(project, definition, kDygraph));
    CheckKernels(project, call, certain, report, IsForOneDnn(definition) ? "OneDNN" : "");
  }
}

}  // namespace

void KernelMismatch(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions())
    CheckEntryAgainstKernels(project, definition, report);
  for (const auto& [name, op] : project.Operators()) {
    const OpSchema* schema = op.Schema();
    if (schema == nullptr || schema->signature_source == SignatureSource::kYaml ||
        !schema->Knows(Part::kSignatures))
      continue;
    const bool falls_back = Has(project.KernelsNamed(name), false, &Kernel::IsFunction);
    if (falls_back && schema->signature_source == SignatureSource::kMaker) continue;
    for (const Signature& signature : schema->signatures) {
      if (!signature.for_infer_meta)
        CheckKernels(project, SignatureHandover(op, signature),
                     !falls_back && schema->signature_source == SignatureSource::kFunction, report);
    }
  }
}

}  // namespace opmigrate::rules
