#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {

void BadExclusion(const Project& project, Report& report) {
  const std::vector<std::string_view>& lists = project.GetLayout().exclude;
  for (size_t i = 0; i < lists.size(); ++i) {
    const std::vector<Word>& names = project.Facts(lists[i]).yaml.excluded;
    for (const Word& name : names) {
      const auto& definitions = project.DefinitionsNamed(name.text);
      const bool filters = std::ranges::any_of(definitions, [&](const Definition* definition) {
        return definition->excluded && definition->is_backward == (i == 1);
      });
      if (const Word* first = Find(names, name.text, &Word::text); first != &name) {
        report.Add(kNote, name.text, name.where, "`{}` is excluded twice", name.text)
            .Also(first->where, "the first is here");
      } else if (!filters && !project.UnreadYamlMayDefine(name.text)) {
        report
            .Add(kWarning, name.text, name.where, "`{}` is excluded, but {} has no such entry",
                 name.text, i == 1 ? "backward.yaml" : "ops.yaml")
            .Suggest(name.text,
                     definitions.empty() ? EntryNames(project, i == 1) : std::vector<std::string>(),
                     "remove the line");
      }
    }
  }
}

}  // namespace opmigrate::rules
