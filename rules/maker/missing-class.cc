#include <set>

#include "rules/rule.h"

namespace opmigrate::rules {
namespace {

// Whether a header outside the operators' folders, such as the framework's, has the name.
bool IsIncludedFromOutside(const Project& project, std::string_view from, std::string_view name) {
  std::vector<const SourceFile*> queue = {project.Cpp().File(from)};
  std::set<const SourceFile*> seen;
  for (size_t i = 0; i < queue.size(); ++i) {
    if (queue[i]->role != FileRole::kOperator && ContainsWord(project.Text(queue[i]->path), name))
      return true;
    for (const Include& include : queue[i]->facts->cpp.includes) {
      const SourceFile* header = project.Cpp().Included(queue[i]->path, include);
      if (header != nullptr && seen.insert(header).second) queue.push_back(header);
    }
  }
  return false;
}

bool IsDeclaredNearby(const Project& project, std::string_view name) {
  return std::ranges::any_of(project.Files(), [&](const SourceFile& file) {
    return Has(file.facts->cpp.declarations, name, &Declaration::name);
  });
}

}  // namespace

void MissingClass(const Project& project, Report& report) {
  for (const HandWritten& written : project.HandWrittenOperators()) {
    const std::string_view path = written.registration->extent.path;
    // Only a registration with an unread part can lack a class.
    if (written.schema.unknown.empty()) continue;
    for (const Word& part : std::span(written.registration->arguments).subspan(1)) {
      for (const Word& base : project.Cpp().Instantiate(part.text, path).foreign_bases) {
        const std::string_view name = LastName(base.text);
        const bool blamed =
            std::ranges::any_of(written.schema.unknown, [&](const Unknown& unknown) {
              return unknown.reason.where == part.where && ContainsWord(unknown.reason.text, name);
            });
        if (!blamed || project.UnreadCppMayDefine(name) || IsDeclaredNearby(project, name) ||
            IsIncludedFromOutside(project, path, name))
          continue;
        report
            .Add(kError, project.OperatorNamed(written.schema.name)->name,
                 base.where.end != 0 ? base.where : part.where,
                 "`{}` depends on the class `{}`, which is not defined", written.schema.name, name)
            .Also(part.where, "registered here")
            .Help("if its operator has moved to YAML, keep the class, or migrate both operators");
      }
    }
  }
}

}  // namespace opmigrate::rules
