#include "rewriters/lines.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

void FindRepeatedKeys(const Project& project, const std::string& op, const YamlNode& node,
                      Report& report) {
  for (const YamlNode& child : node.children) {
    FindRepeatedKeys(project, op, child, report);
    const YamlNode* kept = child.key.empty() ? &child : node.Get(child.key.text);
    if (kept == &child) continue;
    const bool same = Essence(child) == Essence(*kept);
    const Draft draft = report.Add(ErrorIf(!same), op, child.key.where, "`{}` is given twice{}",
                                   child.key.text, same ? "" : ", and this value is dropped");
    draft.Also(kept->key.where, "only this one counts");
    if (!same) continue;
    draft.Help("remove one");
    const Edit edit =
        RemoveLines(project, {child.key.where.path, child.key.where.begin, child.value.where.end});
    if (!node.flow && child.kind == YamlNode::Kind::kScalar && &child != node.children.data() &&
        !Contains(TextAt(project.Text(edit.where.path), edit.where), "#"))
      draft.Fix(edit);
  }
}

}  // namespace

void DuplicateKey(const Project& project, Report& report) {
  for (const PlacedEntry& placed : AllEntries(project))
    FindRepeatedKeys(project, placed.entry->name.text, placed.entry->node, report);
}

}  // namespace opmigrate::rules
