#include "rewriters/placement.h"

#include <fmt/format.h>

#include <map>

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
  const bool casts_any = Has(schema.inputs, Transform::kCast, &Slot::transform);
  std::map<const Kernel*, std::vector<size_t>> settings;
  for (const DraftArgument& input : entry.interface.inputs) {
    const Slot* slot = schema.Input(input.legacy);
    const bool matters = slot != nullptr && !slot->moved_by.empty();
    const Transform transform = slot != nullptr ? slot->transform : Transform::kMove;
    if (Has(base_skips, input.name) &&
        (!matters || transform == Transform::kSkip || draft.keeps_base)) {
      skips.push_back(input.name);
    } else if (Has(base_casts, input.name)
                   ? !matters || transform == Transform::kCast || draft.keeps_base
                   : matters && transform == Transform::kCast) {
      casts.push_back(input.name);
    } else if (matters && transform == Transform::kSkip) {
      // Where some backends say it in their registration, the others should too. The generator also
      // drops `support_trans_dtype` beside a `skip_transform`.
      const auto movers = !slot->left_by.empty() || casts_any
                              ? Movers(draft.project, schema, slot->name)
                              : std::nullopt;
      if (!movers) skips.push_back(input.name);
      for (size_t i = 0; movers && i < movers->size(); ++i)
        settings[(*movers)[i].first].push_back((*movers)[i].second);
    }
  }
  for (const auto& [kernel, inputs] : settings) {
    draft.kernel_edits.push_back(LeaveInPlace(draft.project, *kernel, inputs));
    draft.plan.steps.push_back(
        {fmt::format("the {} kernel `{}` leaves {} in place", kernel->backend, kernel->name,
                     Counted(inputs.size(), "input")),
         kernel->registration->braces.path});
  }
}

}  // namespace opmigrate
