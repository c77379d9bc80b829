#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

// The hand-written operator that the entry fits better than the one it names, and the sign of it.
std::pair<const HandWritten*, Word> BetterFit(const Project& project, const CompatEntry& compat,
                                              const OpSchema& named) {
  if (!compat.backward.empty() && named.gradient &&
      named.gradient->op.text != compat.backward[0].legacy.text) {
    const Operator* gradient = project.OperatorNamed(compat.backward[0].legacy.text);
    if (gradient != nullptr && gradient->hand_written != nullptr &&
        gradient->hand_written->forward != nullptr && Contains(gradient->legacy_name, named.name)) {
      return {gradient->hand_written->forward,
              {"its gradient is `" + gradient->legacy_name + "`", compat.backward[0].legacy.where}};
    }
  }
  for (const Registration* rename : project.Cpp().All(Registration::Kind::kBaseKernelName)) {
    const Operator* other = project.OperatorNamed(rename->Name().text);
    if (rename->arguments[1].text == StemOf(compat.entry.name.text) &&
        named.name == rename->arguments[1].text && other != nullptr &&
        other->hand_written != nullptr && other->definitions.empty() &&
        other->legacy_name.starts_with(named.name) &&
        other->legacy_name.size() <= named.name.size() + 3)
      return {other->hand_written,
              {"it is the successor, on the same kernel", rename->Name().where}};
  }
  return {};
}

}  // namespace

void WrongAlias(const Project& project, Report& report) {
  for (const CompatEntry& compat : project.CompatEntries()) {
    const std::string& name = compat.entry.name.text;
    const Operator* op = project.OperatorNamed(StemOf(compat.legacy.text));
    if (op == nullptr || op->hand_written == nullptr || DefinitionsOf(project, compat).empty())
      continue;
    const auto [better, sign] = BetterFit(project, compat, op->hand_written->schema);
    if (better == nullptr || better == op->hand_written) continue;
    report
        .Add(kError, name, compat.legacy.where,
             "`{}` is mapped to the static operator `{}`, but is `{}`", name, op->legacy_name,
             better->schema.name)
        .Also(sign.where, sign.text)
        .Also(better->schema.where, "`" + better->schema.name + "` is defined here")
        .Help(fmt::format("write `{} ({})`", name, better->schema.name));
  }
}

}  // namespace opmigrate::rules
