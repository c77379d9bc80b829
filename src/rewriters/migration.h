#pragma once

#include <string>
#include <vector>

#include "model/edit.h"
#include "project/project.h"

// Plans the move of hand-written operators to YAML. Nothing here writes.
namespace opmigrate {

// One way in which the generated operator would differ from the hand-written one. Like every
// location in a plan, `where` is in the tree as it is now.
struct Loss {
  std::string op;  // The legacy name: the operator's, or one of its gradients'.
  std::string message;
  Location where;
  std::string label;  // A word or two for a table: "InferShape".
};

struct Blocker {
  std::string label;  // A few words for a table: "no InferMeta".
  std::string message;
  Location where;
  std::string remedy;
};

// A line of the account of what moves where.
struct Step {
  std::string what;
  std::string_view path;
};

struct OperatorPlan {
  enum class State : uint8_t { kGenerated, kReady, kLossy, kBlocked };

  const Operator* op = nullptr;
  const Operator* gradient_of =
      nullptr;  // Set if it was not asked for, but is that one's gradient.
  std::vector<Step> steps;
  std::vector<Loss> losses;  // Not all are known while there are blockers.
  std::vector<Blocker> blockers;

  State GetState() const {
    if (!blockers.empty()) return State::kBlocked;
    if (op->hand_written == nullptr) return State::kGenerated;
    return losses.empty() ? State::kReady : State::kLossy;
  }
};

struct Migration {
  std::vector<OperatorPlan> operators;
  std::vector<Edit> edits;    // For all the operators together. None if one is blocked.
  std::vector<Step> cleanup;  // What they leave unused in C++ and CMake files.

  bool Any(OperatorPlan::State state) const {
    return std::ranges::any_of(operators,
                               [&](const OperatorPlan& plan) { return plan.GetState() == state; });
  }
};

// Migrates forward operators together, with their gradients, which may be forward operators too.
// The losses come from applying the edits in memory, reading the result back and comparing the
// schemas.
Migration PlanMigration(const Project& project, const std::vector<const Operator*>& named);

// Every forward static operator, each as it would fare if it were migrated alone.
std::vector<OperatorPlan> SurveyMigrations(const Project& project);

}  // namespace opmigrate
