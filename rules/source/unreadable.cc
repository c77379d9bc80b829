#include "rules/rule.h"

namespace opmigrate::rules {

void Unreadable(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    const std::string_view kind = IsYaml(file.role) ? "YAML" : IsCpp(file.role) ? "C++" : "file";
    for (const Word& fault : file.facts->broken) {
      report.Add(kError, "", fault.where, "this {} cannot be read: {}", kind, fault.text)
          .Help("repair it; until then, what it defines goes unchecked");
    }
  }
}

}  // namespace opmigrate::rules
