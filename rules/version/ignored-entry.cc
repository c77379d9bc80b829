#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void IgnoredVersionEntry(const Project& project, Report& report) {
  for (const VersionEntry& version : project.VersionEntries()) {
    const Word& name = version.entry.name;
    const auto& definitions = project.DefinitionsNamed(name.text);
    const Operator* legacy = project.OperatorNamed(name.text);
    const Definition* const* generated = Find(definitions, true, [](const Definition* item) {
      return item->generates && item->family->space.empty();
    });
    if (project.UnreadYamlMayDefine(name.text) || project.UnreadCppMayDefine(name.text)) continue;
    if (generated != nullptr && (*generated)->Stem() == name.text) {
      for (const Registration* again :
           project.Cpp().Named(Registration::Kind::kVersion, (*generated)->legacy_name)) {
        report
            .Add(kError, name.text, again->Name().where,
                 "the versions of `{}` are registered in both C++ and YAML", again->Name().text)
            .Also(name.where, "the entry")
            .Help("remove the REGISTER_OP_VERSION");
      }
    } else if (generated != nullptr || (legacy != nullptr && legacy->generated != nullptr)) {
      const Definition& meant = generated != nullptr ? **generated : *legacy->generated;
      report
          .Add(kError, meant.Name(), name.where,
               "the generator drops the versions of `{}`: it looks for them under `{}`", name.text,
               meant.Stem())
          .Also(meant.Where(), "the operator")
          .Help(fmt::format("write `{}`", meant.Stem()));
    } else if (definitions.empty() && legacy == nullptr) {
      report
          .Add(kWarning, name.text, name.where,
               "op_version has an entry for `{}`, which is no operator", name.text)
          .Suggest(name.text, EntryNames(project, false), "remove the entry");
    }
  }
}

}  // namespace opmigrate::rules
