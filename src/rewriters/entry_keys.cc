#include "rewriters/entry_keys.h"

#include <fmt/format.h>

#include "rewriters/attributes.h"
#include "rewriters/infer_meta.h"
#include "rewriters/kernel_choice.h"
#include "rewriters/placement.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// The generator adds the companions that op_compat names, whatever the sig function did with them.
KernelCall AsGenerated(const Draft& draft, const Link& link) {
  KernelCall call = link.call;
  const Link& root = draft.links[0];
  for (PassedAttribute& passed : call.attributes) {
    const DraftArgument* argument =
        Find(link.entry.interface.attributes, passed.name, &DraftArgument::legacy);
    const PassedAttribute* declared =
        Find(root.call.attributes, passed.name, &PassedAttribute::name);
    const bool has_companions =
        argument != nullptr && IsTensorAttribute(argument->type) && declared != nullptr;
    passed = has_companions ? *declared : PassedAttribute{passed.name};
    if (argument == nullptr) passed.name.clear();
  }
  call.inputs = Filter(Map(link.entry.interface.inputs, &DraftArgument::legacy),
                       [&](const std::string& name) { return Has(link.call.inputs, name); });
  call.outputs = Map(link.entry.interface.outputs, &DraftArgument::legacy);
  return call;
}

// Another operator keeps it alive, under the very name that the generator would write.
bool LendsSigFunction(const Draft& draft, const Link& link) {
  const std::string name = PascalCase(link.LegacyName()) + "OpArgumentMapping";
  return draft.dialect.Reads("manual_signature") &&
         std::ranges::any_of(draft.project.Cpp().All(Registration::Kind::kMapping),
                             [&](const Registration* mapping) {
                               return !Has(draft.links, mapping->Name().text, &Link::LegacyName) &&
                                      LastName(mapping->arguments[1].text) == name;
                             });
}

void DraftKernels(Draft& draft, Link& link) {
  const OpSchema& schema = link.op->schema;
  const KernelCall& call = link.call;
  EntryDraft& entry = link.entry;
  Strings& functions = entry.keys["kernel.func"] = Map(call.kernels, [&](const Kernel* kernel) {
    const bool plain =
        call.kernels.size() == 1 && !Contains(DispatchLine(*kernel), "selected_rows");
    return plain ? kernel->name : DispatchLine(*kernel);
  });
  if (link.base != nullptr) {
    const OpEntry& base = *link.base->op;
    const bool same = std::ranges::is_permutation(Texts(Map(base.kernels, &Dispatch::kernel)),
                                                  Map(call.kernels, &Kernel::name));
    if (same) functions = KeyOf(base, "kernel.func");
  }
  Strings& parameters = entry.keys["kernel.param"];
  Strings fed = call.inputs;
  Append(fed, Map(call.attributes, &PassedAttribute::name));
  for (const std::string& legacy : fed) {
    const bool is_input = &legacy < fed.data() + call.inputs.size();
    const DraftArgument* argument =
        is_input ? nullptr : Find(entry.interface.attributes, legacy, &DraftArgument::legacy);
    if (argument == nullptr)
      argument = Find(entry.interface.inputs, legacy, &DraftArgument::legacy);
    // No one argument feeds it, so the kernel's own name for it is the truest.
    const Parameter* varying =
        !is_input && call.attributes[&legacy - fed.data() - call.inputs.size()].varies
            ? call.ParameterFor(Parameter::Role::kAttribute, legacy)
            : nullptr;
    if (varying != nullptr || argument != nullptr)
      parameters.push_back(varying != nullptr ? varying->name.text : argument->name);
  }
  if (!draft.ListsAsManual(entry.name) &&
      GeneratesSameSignature(schema, AsGenerated(draft, link)) && !LendsSigFunction(draft, link))
    return;

  const Location where = schema.signatures[0].where.Or(schema.where);
  // With no sig function to keep, `manual_signature` leaves the one that the Maker implies.
  link.manual_signature = draft.dialect.Reads("manual_signature");
  if (link.manual_signature) return;
  draft.Lose("kernel call", schema.name,
             "the generated sig function does not choose as this one does, and this tree's "
             "generator has no `manual_signature`",
             where);
  if (draft.keeps_base && link.base != nullptr && !link.base->op->kernels.empty()) {
    functions = KeyOf(*link.base->op, "kernel.func");
    parameters = entry.Inherited("kernel.param", *link.base->op);
  }
}

void DraftInferers(const Draft& draft, Link& link) {
  const OpSchema& schema = link.op->schema;
  EntryDraft& entry = link.entry;
  auto name = [](const std::vector<DraftArgument>& list, const Word& legacy) {
    const DraftArgument* argument = Find(list, legacy.text, &DraftArgument::legacy);
    return argument != nullptr ? argument->name : "";
  };
  Strings& pairs = entry.keys["inplace"];
  for (const WordPair& pair : schema.inplace) {
    const std::string from = name(entry.interface.inputs, pair.from);
    const std::string to = name(entry.interface.outputs, pair.to);
    if (!from.empty() && !to.empty()) pairs.push_back(from + " -> " + to);
  }
  Strings& shapes_only = entry.keys["no_need_buffer"];
  for (const Word& slot : schema.no_need_buffer) {
    if (!name(entry.interface.inputs, slot).empty())
      AddOnce(shapes_only, name(entry.interface.inputs, slot));
  }
  if (link.base == nullptr) return;
  const Strings inherited = entry.Inherited("inplace", *link.base->op);
  // The static generator passes over a longer list, so the dygraph API may keep its own.
  const bool ignored = inherited.size() > 1 && pairs.size() != 1 &&
                       !draft.project.GeneratorHas("keeps_several_inplace_pairs");
  if (draft.keeps_base || ignored) pairs = inherited;
  for (const std::string& input : entry.Inherited("no_need_buffer", *link.base->op)) {
    if (draft.keeps_base || entry.interface.With(&DraftArgument::name, input)->legacy.empty())
      AddOnce(shapes_only, input);
  }
}

void DraftComposite(const Draft& draft, const Link& parent, Link& link) {
  if (link.base == nullptr || (parent.op->schema.composite.empty() && !draft.keeps_base)) return;
  const Strings call = link.entry.Inherited("composite", *link.base->op);
  const bool strays = !draft.keeps_base && !call.empty() &&
                      std::any_of(call.begin() + 1, call.end(), [&](const std::string& item) {
                        return link.entry.IsStray(item);
                      });
  if (!strays && call.size() == KeyOf(*link.base->op, "composite").size())
    link.entry.keys["composite"] = call;
}

}  // namespace

void DraftKeys(Draft& draft, size_t order) {
  Link& link = draft.links[order];
  if (order + 1 < draft.links.size())
    link.entry.keys["backward"] = {draft.links[order + 1].entry.name};
  if (order > 0) DraftComposite(draft, draft.links[order - 1], link);
  if (link.op == nullptr || link.op->schema.runs_itself) return;
  if (!link.call.kernels.empty()) DraftKernels(draft, link);
  DraftInferMeta(draft, order);
  if (link.call.kernels.empty()) return;
  DraftKernelChoice(draft, order);
  DraftPlacement(draft, link);
  DraftInferers(draft, link);
}

}  // namespace opmigrate
