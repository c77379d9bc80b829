#include "rewriters/migration.h"

#include <optional>

#include "project/workspace.h"
#include "rewriters/drafting.h"
#include "rewriters/key_functions.h"
#include "rewriters/losses.h"
#include "rewriters/removal.h"
#include "rewriters/yaml_edits.h"
#include "support/parallel.h"

namespace opmigrate {
namespace {

std::vector<Draft> DraftAll(const Project& project, const Dialect& dialect,
                            const std::vector<const Operator*>& operators) {
  const auto written =
      Filter(operators, [](const Operator* op) { return op->hand_written != nullptr; });
  std::vector<std::optional<Draft>> drafts(written.size());
  ParallelFor(written.size(),
              [&](size_t i) { drafts[i].emplace(DraftOperator(project, dialect, *written[i])); });
  std::vector<Draft> result;
  result.reserve(drafts.size());
  for (std::optional<Draft>& draft : drafts) result.push_back(*std::move(draft));
  return result;
}

bool IsBlocked(const Draft& draft) { return !draft.plan.blockers.empty(); }

// What the drafts that are not blocked add to the tree.
std::vector<Edit> Additions(const Project& project, const Dialect& dialect,
                            std::vector<Draft>& drafts) {
  YamlFiles files(project);
  std::vector<Edit> edits;
  std::vector<KeyFunction> key_functions;
  for (Draft& draft : drafts) {
    if (IsBlocked(draft)) continue;
    WriteYaml(draft, files);
    Append(edits, draft.cpp_edits);
    Append(key_functions, draft.key_functions);
  }
  Append(edits, files.Edits());
  Append(edits, KeyFunctionEdits(project, dialect.KeyFunctionFile(), key_functions));
  return edits;
}

std::vector<OperatorPlan> Plans(const std::vector<const Operator*>& operators,
                                std::vector<Draft>& drafts) {
  auto draft = drafts.begin();
  return Map(operators, [&](const Operator* op) {
    return op->hand_written != nullptr ? std::move((draft++)->plan) : OperatorPlan{op};
  });
}

// An operator fares no better than those that must migrate with it.
void AddInvoked(std::vector<Draft>& drafts) {
  const std::vector<OperatorPlan> alone = Map(drafts, &Draft::plan);
  for (Draft& draft : drafts) {
    std::vector<const Operator*> seen = {draft.plan.op};
    for (const Draft* last = &draft; last != nullptr && !Has(seen, last->Invoked());) {
      seen.push_back(last->Invoked());
      last = Find(drafts, seen.back(), [](const Draft& other) { return other.plan.op; });
      if (last == nullptr) break;
      Append(draft.plan.losses, alone[last - drafts.data()].losses);
      Append(draft.plan.blockers, alone[last - drafts.data()].blockers);
    }
  }
}

std::string_view LibraryOf(const Family& family) {
  return family.name == "static"  ? "generated_static_op"
         : family.name == "fused" ? "generated_fused_op"
                                  : "generated_op";
}

}  // namespace

Migration PlanMigration(const Project& project, const std::vector<const Operator*>& named) {
  const Dialect dialect(project);
  std::vector<const Operator*> operators = named;
  std::vector<Draft> drafts = DraftAll(project, dialect, operators);
  for (size_t i = 0; i < drafts.size(); ++i) {
    const Operator* invoked = drafts[i].Invoked();
    if (invoked == nullptr || invoked->hand_written == nullptr || Has(operators, invoked)) continue;
    operators.push_back(invoked);
    drafts.push_back(DraftOperator(project, dialect, *invoked));
    drafts.back().plan.gradient_of = drafts[i].plan.op;
  }
  const DeadCodeFinder finder(project);
  std::vector<const Registration*> replaced;
  for (const Draft& draft : drafts) Append(replaced, ReplacedRegistrations(draft));
  const DeadCode dead = finder.Find(replaced);
  for (Draft& draft : drafts) InspectRemoval(draft, dead);

  Migration migration;
  if (!drafts.empty() && std::ranges::none_of(drafts, IsBlocked)) {
    migration.edits = Additions(project, dialect, drafts);
    RemoveDeadCode(project, finder, dead, LibraryOf(*drafts[0].family), migration);
    Workspace& workspace = project.GetWorkspace();
    Snapshot edited = workspace.Edited(project.GetSnapshot(), migration.edits);
    edited.transient = true;
    const Project& after = workspace.Load(std::move(edited));
    Strings migrated;
    for (Draft& draft : drafts) {
      FindLosses(draft, after);
      if (draft.orphan != nullptr) migrated.push_back(draft.orphan->schema.name);
      for (const Link& link : draft.links) {
        if (link.op != nullptr) migrated.push_back(link.LegacyName());
      }
    }
    InspectBystanders(drafts[0], migrated, after);
  }
  if (std::ranges::any_of(drafts, IsBlocked)) migration = {};
  migration.operators = Plans(operators, drafts);
  return migration;
}

// One operator's additions do not bear on another's, and removals do not bear on what is generated,
// so one reading of all the additions serves for all.
std::vector<OperatorPlan> SurveyMigrations(const Project& project) {
  std::vector<const Operator*> operators;
  for (const auto& [name, op] : project.Operators()) {
    if (!op.is_gradient && op.Schema() != nullptr) operators.push_back(&op);
  }
  const Dialect dialect(project);
  std::vector<Draft> drafts = DraftAll(project, dialect, operators);
  const DeadCodeFinder finder(project);
  ParallelFor(drafts.size(), [&](size_t i) {
    InspectRemoval(drafts[i], finder.Find(ReplacedRegistrations(drafts[i])));
  });
  if (!std::ranges::all_of(drafts, IsBlocked)) {
    Workspace& workspace = project.GetWorkspace();
    const Project& after = workspace.Load(
        workspace.Edited(project.GetSnapshot(), Additions(project, dialect, drafts)));
    ParallelFor(drafts.size(), [&](size_t i) {
      if (!IsBlocked(drafts[i])) FindLosses(drafts[i], after);
    });
  }
  AddInvoked(drafts);
  return Plans(operators, drafts);
}

}  // namespace opmigrate
