#include <unordered_set>

#include "rules/rule.h"

namespace opmigrate::rules {

void LeftoverUseLine(const Project& project, Report& report) {
  using Kind = Registration::Kind;
  // Tests and other folders register operators and kernels of their own.
  std::unordered_set<std::string_view> elsewhere;
  std::vector<const Registration*> uses;
  for (const SourceFile& file : project.Files()) {
    for (const Registration& registration : file.facts->cpp.registrations) {
      if (registration.kind == Kind::kUse || registration.kind == Kind::kKernelUse) {
        uses.push_back(&registration);
      } else if (file.role == FileRole::kTest || file.role == FileRole::kOtherCpp) {
        elsewhere.insert(registration.Name().text);
      }
    }
  }
  for (const Registration* use : uses) {
    const Word& name = use->Name();
    const Operator* op = project.OperatorNamed(name.text);
    const bool exists = use->kind == Kind::kUse ? op != nullptr && op->Schema() != nullptr
                                                : !project.KernelsNamed(name.text).empty();
    if (exists || elsewhere.contains(name.text) || project.UnreadCppMayDefine(name.text) ||
        project.UnreadYamlMayDefine(name.text))
      continue;
    // The link fails, if this file is still built.
    report
        .Add(kWarning, name.text, name.where, "{} names `{}`, which is no {}", use->macro.text,
             name.text, use->kind == Kind::kUse ? "static operator" : "kernel")
        .Help("remove the line");
  }
}

}  // namespace opmigrate::rules
