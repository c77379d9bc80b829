#include "rewriters/drafting.h"

#include <fmt/format.h>

#include "rewriters/backward_entry.h"
#include "rewriters/chain.h"
#include "rewriters/entry_keys.h"
#include "rewriters/forward_entry.h"
#include "rewriters/sharing.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

Draft Drafted(Draft draft, bool keeps_base) {
  draft.keeps_base = keeps_base;
  std::vector<Link>& links = draft.links;
  // A generator looks for an entry's gradient in that entry's own family.
  while (keeps_base && links.back().base != nullptr && !links.back().base->backwards.empty() &&
         !Has(links, links.back().base->backwards[0], &Link::base)) {
    const Definition* carried = links.back().base->backwards[0];
    links.push_back({.base = carried, .entry = {carried->Name()}});
    const Word& invoked = carried->op->invoke.name;
    if (!invoked.empty() && StemOf(invoked.text) != StemOf(links[0].entry.name) &&
        !Has(draft.project.DefinitionsNamed(invoked.text), true, &Definition::generates)) {
      draft.Block("gradient",
                  fmt::format("`{}` must move along, but invokes `{}`, which is not generated",
                              carried->Name(), invoked.text),
                  invoked.where, fmt::format("migrate `{}` first", invoked.text));
    }
  }
  for (size_t order = 0; order < links.size() && !links[order].IsCarried(); ++order) {
    const bool has_kernel = !links[0].call.kernels.empty();
    if (has_kernel) order == 0 ? DraftForward(draft) : DraftBackward(draft, order);
    if (has_kernel || links[order].call.kernels.empty()) DraftKeys(draft, order);
  }
  return draft;
}

// A static-only gradient need not call optional what its grad maker always passes and its kernel
// needs.
void DropDygraphOptionals(Draft& draft) {
  for (size_t order = 1; order < draft.links.size(); ++order) {
    Link& link = draft.links[order];
    for (const DraftArgument& input : link.entry.interface.inputs) {
      const Parameter* parameter = link.call.ParameterFor(Parameter::Role::kInput, input.legacy);
      const Binding* binding =
          Find(draft.links[order - 1].op->schema.gradient->inputs, input.legacy, &Binding::slot);
      if (parameter != nullptr && !parameter->optional && binding != nullptr &&
          !binding->conditional)
        std::erase(link.entry.keys["optional"], input.name);
    }
  }
}

// The family whose generator run has the operator that the gradient invokes; null for any.
const Family* FamilyToJoin(const Draft& chain, bool prefers_own);

Draft Placed(const Draft& chain, bool follows_invoked) {
  const Dialect& dialect = chain.dialect;
  const Operator& op = *chain.plan.op;
  // Whatever was drafted from half a definition would only add false blockers.
  if (Has(chain.plan.blockers, "unread", &Blocker::label)) return chain;
  Draft exact = Drafted(chain, false);
  if (!exact.plan.blockers.empty()) return exact;

  const Definition* base = chain.links[0].base;
  const Family* home = SharedHome(chain);
  const Family* own =
      op.generated != nullptr ? nullptr : dialect.StaticOnly(chain.links.size() > 1);
  const std::string reason = home != nullptr ? WhyNotShared(exact) : "";
  const bool prefers_own = own != nullptr && (home == nullptr || !reason.empty());
  const Family* invoked = follows_invoked ? FamilyToJoin(chain, prefers_own) : nullptr;
  if (invoked != nullptr && invoked != own) own = nullptr;
  if (invoked != nullptr && invoked != home) home = nullptr;
  if (base == nullptr && own == nullptr) own = invoked != nullptr ? invoked : dialect.Shared();

  if (own != nullptr && (home == nullptr || !reason.empty())) {
    exact.family = own;
    exact.why_not_shared = reason;
    DropDygraphOptionals(exact);
    return exact;
  }
  Draft shared = reason.empty() ? std::move(exact) : Drafted(chain, true);
  shared.family = home;
  shared.moves_base = true;
  const OpSchema& schema = op.hand_written->schema;
  if (home == nullptr && invoked != nullptr) {
    const Operator& target = *chain.Invoked();
    shared.Block(
        "gradient",
        fmt::format(
            "its gradient invokes `{}`, whose entry is in a file where this one cannot stand",
            target.legacy_name),
        target.Schema()->where, "give the gradient an operator of its own");
  } else if (home == nullptr) {
    shared.Block("no static file", "this tree has no YAML file for static operators alone",
                 schema.where, "add static_ops.yaml and static_backward.yaml");
  } else if (const std::string change = WhyNotShared(shared);
             !change.empty() && invoked != nullptr && dialect.StaticOnly(true) != nullptr) {
    shared.Block(
        "gradient",
        fmt::format("its gradient invokes `{}`, so it must share the dygraph API's entry, but {}",
                    chain.Invoked()->legacy_name, change),
        base->Where(), "make the two agree, or give the gradient an operator of its own");
  } else if (!change.empty()) {
    shared.Lose("dygraph API", schema.name,
                "the dygraph API changes too, since it shares the entry: " + change, base->Where());
  }
  return shared;
}

const Family* FamilyToJoin(const Draft& chain, bool prefers_own) {
  const Operator* invoked = chain.Invoked();
  if (invoked == nullptr) return nullptr;
  if (invoked->hand_written == nullptr) return invoked->generated->family;
  const Draft other = CollectChain(chain.project, chain.dialect, *invoked);
  // Of two that invoke each other, the one that needs entries of its own leads.
  return prefers_own && other.Invoked() == chain.plan.op ? nullptr : Placed(other, false).family;
}

}  // namespace

Draft DraftOperator(const Project& project, const Dialect& dialect, const Operator& op) {
  return Placed(CollectChain(project, dialect, op), true);
}

}  // namespace opmigrate
