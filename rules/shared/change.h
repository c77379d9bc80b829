#pragma once

#include <string>
#include <vector>

#include "model/compare.h"
#include "project/project.h"
#include "rules/rule.h"

namespace opmigrate::rules {

// A static operator that both versions of the tree have, and that differs between them.
struct ChangedOperator {
  const Operator* before = nullptr;
  const Operator* after = nullptr;
  std::vector<Difference> differences;

  const OpSchema& Old() const { return *before->Schema(); }
  const OpSchema& New() const { return *after->Schema(); }
  // Whether a checkpoint that this change adds has an action on the slot or attribute.
  bool Records(const std::string& subject) const;
  // Starts a finding at the difference's new side.
  Draft Say(Report& report, Severity severity, const Difference& difference) const;
};

// Two versions of a tree.
struct Change {
  Change(const Project& old_tree, const Project& new_tree);

  const Project& before;
  const Project& after;
  std::vector<ChangedOperator> operators;
};

}  // namespace opmigrate::rules
