#include "rewriters/sharing.h"

#include <fmt/format.h>

#include "rewriters/handover.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::string ArgumentChange(const std::vector<DraftArgument>& draft,
                           const std::vector<Argument>& base, bool is_backward) {
  for (const DraftArgument& argument : draft) {
    if (argument.base.empty())
      return fmt::format("only the static operator has `{}`", argument.legacy);
  }
  for (size_t i = 0; i < base.size(); ++i) {
    const std::string& name = base[i].name.text;
    if (!Has(draft, name, &DraftArgument::base))
      return fmt::format("the static operator has no `{}`", name);
    if (draft[i].base != name)
      return fmt::format("the static operator has `{}` in another position", name);
    if (draft[i].type != base[i].type.text)
      return fmt::format("`{}` is `{}` for the static operator, not `{}`", name, draft[i].type,
                         base[i].type.text);
    // A default where there was none breaks no caller.
    if (!is_backward && !base[i].default_value.empty() &&
        draft[i].value != base[i].default_value.text && !base[i].IsTensor())
      return fmt::format("`{}` has {} default for the static operator", name,
                         draft[i].value.empty() ? "no" : "another");
  }
  return "";
}

bool TakesComplex(const Link& link) {
  return std::ranges::any_of(link.call.kernels, [](const Kernel* kernel) {
    return Contains(Join(Map(kernel->dtypes, &Word::text)), "complex");
  });
}

bool IsHarmless(const Draft& draft, const Link& link, const std::string& key) {
  const OpEntry& base = *link.base->op;
  const Strings old = link.entry.Inherited(key, base);
  const Strings& now = Lookup(link.entry.keys, key);
  const std::vector<DraftArgument>& inputs = link.entry.interface.inputs;
  // Without it the API takes the dtype from the inputs too, and one kernel wants them to agree,
  // except that it promotes real inputs to complex.
  if (key == "kernel.data_type" || key == "kernel.backend") {
    return KeyOf(base, key).empty() && now.size() == 1 &&
           Has(inputs, now[0], &DraftArgument::name) &&
           (inputs.size() == 1 || (key == "kernel.data_type" && !TakesComplex(link)));
  }
  auto added = [&](const std::string& name) { return !Has(old, name); };
  const bool only_adds = Filter(now, added).size() + KeyOf(base, key).size() == now.size();
  // The API returns every output, but PIR would take an optional one to be absent.
  if (key == "optional") {
    return only_adds && !draft.project.GeneratorHas("pir") &&
           std::ranges::none_of(Filter(now, added), [&](const std::string& name) {
             return Has(inputs, name, &DraftArgument::name);
           });
  }
  // The same kernel reads the same buffers.
  return (key == "no_need_buffer" && only_adds) || key == "kernel.force_backend";
}

std::string EntryChange(const Draft& draft, const Link& link) {
  if (link.base == nullptr)
    return fmt::format("only the static operator has the gradient `{}`", link.LegacyName());
  const OpEntry& base = *link.base->op;
  const DraftInterface& interface = link.entry.interface;
  const bool is_backward = link.base->is_backward;
  for (const std::string& change :
       {ArgumentChange(interface.inputs, base.interface.inputs, is_backward),
        ArgumentChange(interface.attributes, base.interface.attributes, is_backward),
        ArgumentChange(interface.outputs, base.interface.outputs, is_backward)}) {
    if (!change.empty())
      return is_backward ? fmt::format("in `{}`, {}", link.entry.name, change) : change;
  }
  for (const std::string& key : ChangedKeys(link.entry, base)) {
    if (!IsHarmless(draft, link, key))
      return fmt::format("the static `{}` needs another `{}`", link.LegacyName(), key);
  }
  for (const std::string_view key :
       {"view", "kernel.layout", "infer_meta.local_shape", "infer_meta.global_shape"}) {
    const YamlNode* node = base.entry.NodeAt(key);
    if (node != nullptr && link.entry.Renamed(node->value.text, base) != node->value.text)
      return fmt::format("`{}` of `{}` names an argument that gets another name", key,
                         link.entry.name);
  }
  return "";
}

// Why the dygraph API's calls would not compile; empty if they would.
std::string WhyUncallable(const Project& project, const Definition& definition) {
  const OpEntry& op = *definition.op;
  auto why = [&](const auto& parameters, const Word& callee, const Prototype* prototype,
                 std::initializer_list<Misfit::Kind> fatal) -> std::string {
    if (prototype == nullptr) return "";
    const Handover call = YamlHandover(definition, parameters, callee);
    const std::string name = "`" + callee.text + "`";
    if (!call.known) return name + " would be given an argument that the entry lacks";
    for (const Misfit& misfit : FindMisfits(call, *prototype, name, false)) {
      if (Has(fatal, misfit.kind)) return misfit.message;
    }
    return "";
  };
  using enum Misfit::Kind;
  for (const Dispatch& dispatch : op.kernels) {
    std::string reason =
        why(op.kernel_parameters, dispatch.kernel, KernelPrototype(project, dispatch.kernel.text),
            {kCount, kType, kList, kOptional});
    if (!reason.empty()) return reason;
  }
  const Strings reasons =
      Map(project.Cpp().Prototypes(LastName(op.infer_meta.text)), [&](const Prototype* overload) {
        return why(op.infer_meta_parameters, op.infer_meta, overload, {kCount});
      });
  return reasons.empty() || Has(reasons, "") ? "" : reasons[0];
}

}  // namespace

const Family* SharedHome(const Draft& draft) {
  const Definition* base = draft.links[0].base;
  if (base == nullptr || base->op->kernels.empty()) return nullptr;
  const Family* home = (base->family->feeds & kStatic) != 0 ? base->family : draft.dialect.Shared();
  for (const Link& link : draft.links) {
    if (link.base == nullptr || link.base->family == home) continue;
    // Where there are exclude lists, the dygraph files hold only what PIR must not see.
    if (link.base->family->feeds != kDygraph || !draft.project.GetLayout().exclude.empty())
      return nullptr;
    for (const Definition* other : draft.project.DefinitionsNamed(link.base->Name())) {
      if (other->Name() == link.base->Name() && other->family->feeds == kPir &&
          !other->family->overrides)
        return nullptr;
    }
  }
  return home;
}

std::string WhyNotShared(const Draft& draft) {
  for (const Link& link : draft.links) {
    if (std::string change = link.IsCarried() ? "" : EntryChange(draft, link); !change.empty())
      return change;
  }
  return "";
}

void InspectSharedEntry(Draft& draft, const Link& link, const Project& after,
                        const Definition& entry) {
  if ((entry.family->feeds & kDygraph) == 0) return;
  const std::string reason = WhyUncallable(after, entry);
  if (reason.empty() || (link.base != nullptr && !WhyUncallable(draft.project, *link.base).empty()))
    return;
  draft.Block("dygraph API",
              fmt::format("`{}` must serve the dygraph API too, where {}", entry.Name(), reason),
              link.op->schema.where,
              "give the static operator the arguments that its kernel takes");
}

}  // namespace opmigrate
