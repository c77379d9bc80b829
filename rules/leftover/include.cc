#include "rules/rule.h"

namespace opmigrate::rules {

void LeftoverInclude(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    for (const Include& include : file.facts->cpp.includes) {
      const std::string& path = include.path.text;
      const bool operators_header =
          path.starts_with("paddle/fluid/operators/") && path.ends_with("_op.h");
      if (!operators_header || project.Cpp().Included(file.path, include) != nullptr) continue;
      // Only the operators' own sources are sure to be built.
      const bool built = file.role == FileRole::kOperator && include.condition.empty() &&
                         file.path.ends_with("_op.cc");
      report
          .Add(ErrorIf(built), "", include.path.where,
               "`{}` is included, but there is no such file", path)
          .Help("remove the line, or restore the header");
    }
  }
}

}  // namespace opmigrate::rules
