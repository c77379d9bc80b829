#include "project/kernels.h"

#include "project/evaluator.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

void ReadSettings(const CppIndex& index, Kernel& kernel) {
  const Trace trace =
      TraceBody(index, *kernel.registration->body, kernel.registration->extent.path);
  kernel.unread = trace.failure;
  for (const Call& call : trace.calls) {
    if (call.object < 0 || !call.name.starts_with("Set") || call.arguments.size() != 1) continue;
    const Call* argument = &trace.calls[call.object];
    while (argument->object >= 0 && argument->name.starts_with("Set"))
      argument = &trace.calls[argument->object];
    if (!IsOneOf(argument->name, {"InputAt", "OutputAt"}) || argument->arguments.size() != 1)
      continue;
    const Value& position = argument->arguments[0];
    const Value& value = call.arguments[0];
    constexpr int kMostArguments = 1000;
    const bool fixed =
        position.IsNumber() && position.number >= 0 && position.number < kMostArguments;
    const bool named = Contains(value.text, "::");
    kernel.settings.push_back(
        {argument->name == "InputAt", fixed ? static_cast<int>(position.number) : -1, call.name,
         named ? std::string(LastName(value.text)) : "", !call.tests.empty(), argument->where});
  }
}

Kernel LinkKernel(const CppIndex& index, const Registration& registration) {
  const std::vector<Word>& arguments = registration.arguments;
  Kernel kernel{&registration, arguments[0].text,
                arguments[1].text == "CUDA" ? "GPU" : arguments[1].text};
  if (registration.kind == Registration::Kind::kFluidKernel) return kernel;
  kernel.layout = arguments[2].text;
  if (!Has(arguments, "ALL_DTYPE", &Word::text)) kernel.dtypes = std::span(arguments).subspan(4);
  if (registration.kind == Registration::Kind::kKernel) {
    kernel.function = arguments[3];
    kernel.prototype = index.FindPrototype(kernel.function.text, registration.extent.path);
  }
  if (registration.body != nullptr) ReadSettings(index, kernel);
  return kernel;
}

}  // namespace

bool Kernel::LeavesInPlace(size_t input) const {
  return std::ranges::any_of(settings, [&](const KernelSetting& setting) {
    return setting.on_input && setting.value == "ALL_BACKEND" &&
           setting.index == static_cast<int>(input);
  });
}

std::vector<Kernel> LinkKernels(const CppIndex& index) {
  std::vector<const Registration*> registrations;
  for (const Registration::Kind kind :
       {Registration::Kind::kKernel, Registration::Kind::kStructKernel,
        Registration::Kind::kFluidKernel})
    Append(registrations, index.All(kind));
  std::vector<Kernel> kernels(registrations.size());
  ParallelFor(kernels.size(), [&](size_t i) { kernels[i] = LinkKernel(index, *registrations[i]); });
  return kernels;
}

}  // namespace opmigrate
