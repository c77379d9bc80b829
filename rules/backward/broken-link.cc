#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

void CheckBackwardKey(const Project& project, const Definition& definition, Report& report) {
  const Word& backward = definition.op->backward;
  if (!IsIdentifier(backward.text) || !definition.backwards.empty() ||
      project.UnreadYamlMayDefine(backward.text))
    return;
  if (GeneratorNames(project, "/eager_gen.py", backward.text) && !definition.generates &&
      (definition.family->feeds == kPir || !definition.op->invoke.name.empty()))
    return;
  const auto& elsewhere = project.DefinitionsNamed(backward.text);
  const Draft draft = report.Add(
      ErrorIf(definition.family->feeds != kPir || elsewhere.empty()), definition.Name(),
      backward.where, "`backward` names `{}`, which {}", backward.text,
      elsewhere.empty() ? "has no entry" : "has no entry that this file's generators read");
  if (elsewhere.empty()) draft.Suggest(backward.text, EntryNames(project, true));
  for (const Definition* other : elsewhere) draft.Also(other->Where(), "this one is out of reach");
}

void CheckForwardLine(const Project& project, const Definition& definition, Report& report) {
  const Word& forward = definition.op->forward;
  const std::string& name = definition.Name();
  if (forward.empty() || project.UnreadYamlMayDefine(forward.text)) return;
  auto claims = [&](const Definition* other) { return other->op->backward.text == name; };
  const Definition* parent = definition.parent;
  const bool claimed = parent != nullptr && claims(parent);
  const std::vector<const Definition*>& named = definition.forwards;
  if (std::ranges::any_of(named, claims)) {
    if (named[0]->Name() == forward.text) return;
    report
        .Add(kWarning, name, forward.where, "`forward` names `{}`, but the entry is called `{}`",
             forward.text, named[0]->Name())
        .Also(named[0]->Where(), "the entry is here");
  } else if (claimed) {
    report
        .Add(kError, name, forward.where, "`forward` names `{}`, but `{}` is the gradient of `{}`",
             forward.text, name, parent->Name())
        .Also(parent->op->backward.where, "claimed here")
        .Help(fmt::format("write `{}`", parent->Name()));
  } else if (named.empty()) {
    const auto& elsewhere = project.DefinitionsNamed(forward.text);
    if (std::ranges::any_of(elsewhere, claims)) return;
    report
        .Add(ErrorIf(elsewhere.empty()), name, forward.where,
             "`forward` names `{}`, which has no entry{}", forward.text,
             elsewhere.empty() ? "" : " that this file's generators read")
        .Suggest(forward.text, EntryNames(project, false));
  } else {
    const Word& other = named[0]->op->backward;
    report
        .Add(kWarning, name, definition.Where(), "`{}` is never used: `{}` {}", name, forward.text,
             other.empty() ? "has no `backward` key" : "has the gradient `" + other.text + "`")
        .Also(other.where.Or(named[0]->Where()), "the forward entry")
        .Help(fmt::format("add `backward : {}` to it, or remove this entry", name));
  }
}

}  // namespace

void BrokenLink(const Project& project, Report& report) {
  for (const Definition& definition : project.Definitions()) {
    CheckBackwardKey(project, definition, report);
    if (definition.is_backward) CheckForwardLine(project, definition, report);
    for (const Definition* backward : definition.backwards) {
      // Another entry's gradient, borrowed. One whose `forward` line is wrong is reported there.
      const Word& forward = backward->op->forward;
      if (forward.empty() || StemOf(forward.text) == definition.Stem() ||
          !Has(backward->forwards, backward->Name(),
               [](const Definition* other) { return other->op->backward.text; }))
        continue;
      report
          .Add(kError, definition.Name(), definition.op->backward.where,
               "`backward` names `{}`, which is the gradient of `{}`", backward->Name(),
               forward.text)
          .Also(forward.where, "its `forward` line");
    }
  }
}

}  // namespace opmigrate::rules
