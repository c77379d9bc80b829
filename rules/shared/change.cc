#include "rules/shared/change.h"

#include "support/parallel.h"

namespace opmigrate::rules {

bool ChangedOperator::Records(const std::string& subject) const {
  const std::vector<Checkpoint>& versions = New().versions;
  const Slot* slot = New().Input(subject) != nullptr ? New().Input(subject) : New().Output(subject);
  const Attribute* attribute = New().Attr(subject);
  for (size_t i = Old().versions.size(); i < versions.size(); ++i) {
    for (const VersionAction& action : versions[i].actions) {
      const std::string& named = action.subject.text;
      if (named == subject ||
          (slot != nullptr && !named.empty() &&
           (named == slot->yaml_name || named == slot->supplies)) ||
          (attribute != nullptr && !named.empty() && named == attribute->yaml_name))
        return true;
    }
  }
  return false;
}

Draft ChangedOperator::Say(Report& report, Severity severity, const Difference& difference) const {
  return report
      .Add(severity, after->name, difference.second.where, "in `{}`, {} was {} and is now {}",
           after->legacy_name, difference.what, difference.first.text, difference.second.text)
      .Earlier(difference.first.where, "before this change");
}

Change::Change(const Project& old_tree, const Project& new_tree)
    : before(old_tree), after(new_tree) {
  for (const auto& [name, old] : before.Operators()) {
    const Operator* now = after.OperatorNamed(name);
    if (old.Schema() != nullptr && now != nullptr && now->Schema() != nullptr)
      operators.push_back({&old, now});
  }
  ParallelFor(operators.size(), [&](size_t i) {
    operators[i].differences = Compare(operators[i].Old(), operators[i].New());
  });
  std::erase_if(operators, [](const ChangedOperator& op) { return op.differences.empty(); });
}

}  // namespace opmigrate::rules
