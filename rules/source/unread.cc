#include "rules/rule.h"

namespace opmigrate::rules {

namespace {

bool IsBlamed(const Project& project, const Function& function) {
  if (function.body == nullptr || function.body->failure.empty()) return false;
  return std::ranges::any_of(project.Operators(), [&](const auto& item) {
    const OpSchema* schema = item.second.Schema();
    return schema != nullptr && Has(schema->unknown, function.body->failure.where,
                                    [](const Unknown& unknown) { return unknown.reason.where; });
  });
}

}  // namespace

void Unread(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    for (const Word& part : file.facts->unread)
      report.Add(kWarning, "", part.where, "this goes unchecked: {}", part.text);
    auto check = [&](const std::shared_ptr<Body>& body, const Location& extent) {
      if (body != nullptr && !body->failure.empty())
        report.Add(kWarning, "", body->failure.where.Or(extent), "this goes unchecked: {}",
                   body->failure.text);
    };
    for (const Function& function : file.facts->cpp.functions) {
      // Other functions matter only if an operator's definition calls them.
      if (IsBlamed(project, function)) check(function.body, function.name.where);
    }
    for (const Registration& registration : file.facts->cpp.registrations)
      check(registration.body, registration.extent);
  }
  for (const auto& [name, op] : project.Operators()) {
    if (op.Schema() == nullptr) continue;
    for (const Unknown& unknown : op.Schema()->unknown) {
      report.Add(kNote, op.name, unknown.reason.where.Or(op.Schema()->where),
                 "`{}` is not checked for its {}: {}", name, NameOf(unknown.part),
                 unknown.reason.text);
    }
  }
}

}  // namespace opmigrate::rules
