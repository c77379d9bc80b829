#include "rewriters/placement.h"

#include <fmt/format.h>

#include <map>

#include "project/kernel_keys.h"
#include "rewriters/lines.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

bool CallsKernel(const OpSchema& schema, const std::string& kernel) {
  return Has(schema.signatures, kernel,
             [](const Signature& branch) -> const std::string& { return branch.kernel.text; });
}

// A setting of the kernel would hold for every operator that calls it.
bool MayEdit(const Project& project, const OpSchema& schema, const Kernel& kernel) {
  const Registration& registration = *kernel.registration;
  return registration.braces.Known() && !registration.macro_made && kernel.unread.empty() &&
         std::ranges::none_of(project.Operators(), [&](const auto& named) {
           const OpSchema* other = named.second.Schema();
           return other != nullptr && other != &schema && CallsKernel(*other, kernel.name);
         });
}

// The registrations that move the input, each with its position; nothing if one cannot be edited.
std::optional<std::vector<std::pair<const Kernel*, size_t>>> Movers(const Project& project,
                                                                    const OpSchema& schema,
                                                                    const std::string& input) {
  std::vector<std::pair<const Kernel*, size_t>> movers;
  for (const Signature& branch : schema.signatures) {
    for (size_t i = 0; i < branch.inputs.size() && !branch.for_infer_meta; ++i) {
      if (branch.inputs[i][0].text != input) continue;
      for (const Kernel* kernel : project.KernelsNamed(branch.kernel.text)) {
        if (!kernel->IsFunction() || kernel->LeavesInPlace(i)) continue;
        if (!MayEdit(project, schema, *kernel)) return std::nullopt;
        AddOnce(movers, {kernel, i});
      }
    }
  }
  return movers;
}

// Code that leaves an input in place on all but some backends comes closest to leaving it on all.
Transform NearestTransform(const Project& project, const HandWritten& op, const Slot& input) {
  if (input.transform != Transform::kCustom) return input.transform;
  const Function& method = *FindOverride(project.Cpp(), op.op_class, "GetKernelTypeForVar");
  return Has(PossibleTransforms(project.Cpp(), method, op.op_class, input.name), Transform::kSkip)
             ? Transform::kSkip
             : Transform::kCustom;
}

Edit LeaveInPlace(const Project& project, const Kernel& kernel, std::vector<size_t> inputs) {
  const Location& braces = kernel.registration->braces;
  const std::string_view text = project.Text(braces.path);
  const std::string newline(NewlineOf(text));
  std::ranges::sort(inputs);
  std::string lines;
  for (const size_t input : inputs)
    lines += fmt::format("{}  kernel->InputAt({}).SetBackend(phi::Backend::ALL_BACKEND);", newline,
                         input);
  if (const size_t end = EndOfLine(text, braces.begin); end < braces.end)
    return {Span(braces.path, end, end), lines};
  const std::string_view inside =
      Trim(text.substr(braces.begin + 1, braces.end - braces.begin - 2));
  return {braces, fmt::format("{{{}{}{}{}}}", lines, inside.empty() ? "" : newline + "  ", inside,
                              newline)};
}

}  // namespace

void DraftPlacement(Draft& draft, Link& link) {
  const OpSchema& schema = link.op->schema;
  EntryDraft& entry = link.entry;
  auto inherited = [&](const std::string& key) {
    return link.base != nullptr ? entry.Inherited(key, *link.base->op) : Strings();
  };
  const Strings base_skips = inherited("data_transform.skip_transform");
  const Strings base_casts = inherited("data_transform.support_trans_dtype");
  Strings& skips = entry.keys["data_transform.skip_transform"];
  Strings& casts = entry.keys["data_transform.support_trans_dtype"];
  std::vector<const DraftArgument*> left;
  for (const DraftArgument& input : entry.interface.inputs) {
    const Slot* slot = schema.Input(input.legacy);
    const bool reaches_kernel =
        slot != nullptr && !(slot->moved_by.empty() && slot->left_by.empty());
    const bool is_free = !reaches_kernel || slot->moved_by.empty() || draft.keeps_base;
    const Transform transform =
        reaches_kernel ? NearestTransform(draft.project, *link.op, *slot) : Transform::kMove;
    if (Has(base_skips, input.name) && (is_free || transform == Transform::kSkip)) {
      skips.push_back(input.name);
    } else if (transform == Transform::kCast || (Has(base_casts, input.name) && is_free)) {
      casts.push_back(input.name);
    } else if (transform == Transform::kSkip) {
      left.push_back(&input);
    }
  }
  // Where every device's kernel says it in its registration and the CPU's is silent, that should
  // say it too. The generator also drops `support_trans_dtype` beside a `skip_transform`.
  const bool cpu_has_say = std::ranges::any_of(
      schema.inputs, [](const Slot& slot) { return Has(slot.left_by, "CPU", &Word::text); });
  std::map<const Kernel*, std::vector<size_t>> settings;
  const bool registers = std::ranges::all_of(left, [&](const DraftArgument* input) {
    const Slot& slot = *schema.Input(input->legacy);
    const bool only_cpu = !cpu_has_say && !slot.left_by.empty() &&
                          std::ranges::all_of(slot.moved_by, [](const Word& backend) {
                            return backend.text == "CPU";
                          });
    const auto movers =
        only_cpu || !casts.empty() ? Movers(draft.project, schema, slot.name) : std::nullopt;
    for (size_t i = 0; movers && i < movers->size(); ++i)
      settings[(*movers)[i].first].push_back((*movers)[i].second);
    return movers.has_value();
  });
  if (!registers) return Append(skips, Map(left, &DraftArgument::name));
  for (const auto& [kernel, inputs] : settings) {
    draft.cpp_edits.push_back(LeaveInPlace(draft.project, *kernel, inputs));
    draft.plan.steps.push_back(
        {fmt::format("the {} kernel `{}` leaves {} in place", kernel->backend, kernel->name,
                     Counted(inputs.size(), "input")),
         kernel->registration->braces.path});
  }
}

}  // namespace opmigrate
