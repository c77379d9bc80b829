#include "rules/shared/entries.h"

#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::rules {

std::vector<PlacedEntry> AllEntries(const Project& project) {
  std::vector<PlacedEntry> entries;
  for (const Definition& definition : project.Definitions()) {
    entries.push_back(
        {&definition.op->entry, definition.is_backward ? FileRole::kBackward : FileRole::kForward});
  }
  for (const CompatEntry& compat : project.CompatEntries())
    entries.push_back({&compat.entry, FileRole::kCompat});
  for (const VersionEntry& version : project.VersionEntries())
    entries.push_back({&version.entry, FileRole::kVersion});
  return entries;
}

std::vector<std::string> EntryNames(const Project& project, bool backward) {
  std::vector<std::string> names;
  for (const Definition& definition : project.Definitions()) {
    if (definition.is_backward == backward) names.push_back(definition.Name());
  }
  return names;
}

bool Feeds(const Project& project, const Definition& definition, Feed feed) {
  if (feed == kStatic) return definition.generates;
  if (feed == kPir && definition.family->name == "dygraph")
    return project.GeneratorHas("pir_reads_dygraph_files");
  if ((definition.family->feeds & feed) == 0) return false;
  if (feed == kPir) return definition.family->feeds == kPir || project.GeneratorHas("pir");
  const YamlNode* mode = definition.op->entry.NodeAt("support_dygraph_mode");
  return definition.family->name != "fused" ||
         (mode != nullptr && Folded(mode->value.text) == "true");
}

bool IsStaticOnly(const Project& project, const Definition& definition) {
  return !Feeds(project, definition, kDygraph) && !Feeds(project, definition, kPir);
}

bool GeneratorNames(const Project& project, std::string_view file_name, std::string_view word) {
  return std::ranges::any_of(project.Files(), [&](const SourceFile& file) {
    return file.role == FileRole::kGenerator && file.path.ends_with(file_name) &&
           Has(file.facts->build.generator_words, word, &GeneratorWord::text);
  });
}

std::vector<const Definition*> DefinitionsOf(const Project& project, const CompatEntry& compat) {
  return Filter(project.DefinitionsNamed(compat.entry.name.text),
                [](const Definition* definition) { return definition->family->space.empty(); });
}

std::vector<const Definition*> WithGradients(std::vector<const Definition*> definitions) {
  for (size_t i = 0; i < definitions.size(); ++i) {
    for (const Definition* backward : definitions[i]->backwards) AddOnce(definitions, backward);
  }
  return definitions;
}

Edit RemoveLines(const Project& project, const Location& where) {
  const std::string_view text = project.Text(where.path);
  return {Span(where.path, StartOfLine(text, where.begin), PastLine(text, where.end - 1))};
}

std::string Essence(const YamlNode& node) {
  return node.key.text + ":" + node.value.text + "(" + Join(Map(node.children, Essence)) + ")";
}

}  // namespace opmigrate::rules
