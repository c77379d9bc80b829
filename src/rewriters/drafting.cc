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
  }
  for (size_t order = 0; order < links.size() && !links[order].IsCarried(); ++order) {
    const bool has_kernel = !links[0].call.kernels.empty();
    if (has_kernel) order == 0 ? DraftForward(draft) : DraftBackward(draft, order);
    if (has_kernel || links[order].call.kernels.empty()) DraftKeys(draft, order);
  }
  return draft;
}

// The entry that the gradient invokes, if that is another operator's.
const Definition* InvokedBy(const Draft& draft) {
  for (size_t order = 1; order < draft.links.size(); ++order) {
    if (!draft.links[order].invokes) continue;
    const Operator* target =
        draft.project.OperatorNamed(draft.links[order - 1].op->schema.gradient->op.text);
    if (target != draft.plan.op) return target->generated;
  }
  return nullptr;
}

}  // namespace

Draft DraftOperator(const Project& project, const Dialect& dialect, const Operator& op) {
  const Draft chain = CollectChain(project, dialect, op);
  Draft exact = Drafted(chain, false);
  if (!exact.plan.blockers.empty()) return exact;

  const Definition* base = chain.links[0].base;
  const Definition* invoked = InvokedBy(chain);
  const Family* home = SharedHome(chain);
  const Family* own =
      op.generated != nullptr ? nullptr : dialect.StaticOnly(chain.links.size() > 1);
  if (invoked != nullptr && invoked->family != own) own = nullptr;
  if (invoked != nullptr && invoked->family != home) home = nullptr;
  if (base == nullptr && own == nullptr)
    own = invoked != nullptr ? invoked->family : dialect.Shared();

  const std::string reason = home != nullptr ? WhyNotShared(exact) : "";
  if (own != nullptr && (home == nullptr || !reason.empty())) {
    exact.family = own;
    exact.why_not_shared = reason;
    return exact;
  }
  Draft shared = reason.empty() ? std::move(exact) : Drafted(chain, true);
  shared.family = home;
  shared.moves_base = true;
  const OpSchema& schema = op.hand_written->schema;
  if (home == nullptr && invoked != nullptr) {
    shared.Block(
        "gradient",
        fmt::format(
            "its gradient invokes `{}`, whose entry is in a file where this one cannot stand",
            invoked->Name()),
        invoked->Where(), "give the gradient an operator of its own");
  } else if (home == nullptr) {
    shared.Block("no static file", "this tree has no YAML file for static operators alone",
                 schema.where, "add static_ops.yaml and static_backward.yaml");
  } else if (const std::string change = WhyNotShared(shared); !change.empty()) {
    shared.Lose("dygraph API", schema.name,
                "the dygraph API changes too, since it shares the entry: " + change, base->Where());
  }
  return shared;
}

}  // namespace opmigrate
