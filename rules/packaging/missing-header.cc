#include "rules/rule.h"
#include "rules/shared/shipping.h"

namespace opmigrate::rules {
namespace {

// The build writes some headers into the source tree: from a template, or by a rule that names
// them.
bool MayBeGenerated(const Project& project, const std::string& path) {
  const std::string name = path.substr(path.rfind('/') + 1);
  return Contains(name, ".pb.") ||
         std::ranges::any_of(project.Files(), [&](const SourceFile& file) {
           return std::ranges::any_of(file.facts->cpp.includes, [&](const Include& include) {
             return include.path.text == path;
           });
         });
}

}  // namespace

void MissingHeader(const Project& project, Report& report) {
  for (const Shipment& shipment : Shipments(project)) {
    for (const HeaderPattern* listed : shipment.unmatched) {
      const std::string path = listed->folder + "/" + listed->pattern.text;
      if (Contains(path, "*") || RoleOf(path) == FileRole::kNone || !path.starts_with("paddle/") ||
          MayBeGenerated(project, path))
        continue;
      const Draft draft = report.Add(kWarning, "", listed->pattern.where,
                                     "the list of headers has `{}`, but `{}` has no such file",
                                     listed->pattern.text, listed->folder);
      draft.Help("remove it from the list");
      for (const SourceFile& file : project.Files()) {
        if (file.path.ends_with("/" + listed->pattern.text))
          draft.Help(fmt::format("is `{}` meant?", file.path));
      }
    }
  }
}

}  // namespace opmigrate::rules
