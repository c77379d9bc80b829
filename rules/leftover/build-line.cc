#include <filesystem>

#include "rewriters/lines.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void LeftoverBuildLine(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    // A unity rule only groups the files that exist, so there a stale line is harmless.
    const bool unity = file.path.ends_with("unity_build_rule.cmake");
    if (!file.path.starts_with("paddle/fluid/operators/") ||
        (!unity && !file.path.ends_with("CMakeLists.txt")))
      continue;
    const std::filesystem::path folder = std::filesystem::path(file.path).parent_path();
    for (const Word& source : file.facts->build.sources) {
      const std::string path = (folder / source.text).lexically_normal();
      if (project.Cpp().File(path) != nullptr || RoleOf(path) == FileRole::kNone ||
          project.Cpp().File(source.text) != nullptr)
        continue;
      // CMake's functions may look in subfolders, and the build makes sources of other names.
      if (!unity && (!Contains(source.text, "_op") ||
                     std::ranges::any_of(project.Files(), [&](const SourceFile& other) {
                       return other.path.ends_with("/" + source.text);
                     })))
        continue;
      const Draft draft = report.Add(unity ? kNote : kWarning, "", source.where,
                                     "`{}` is listed, but there is no such file", source.text);
      draft.Help("remove it from the list").WarnIfNew();
      if (!unity) continue;
      const Edit edit = RemoveLines(project, source.where);
      if (Trim(TextAt(project.Text(file.path), edit.where)) == source.text) draft.Fix(edit);
    }
  }
}

}  // namespace opmigrate::rules
