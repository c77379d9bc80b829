#include "rewriters/yaml_edits.h"

#include <fmt/format.h>

#include <utility>

#include "rewriters/old_generator.h"
#include "rewriters/versions.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

void WriteEntry(Draft& draft, const Link& link, YamlFiles& files) {
  const Project& project = draft.project;
  const bool is_backward = &link != draft.links.data();
  const std::string_view path =
      is_backward ? draft.family->backward_file : draft.family->forward_file;
  const std::string& name = link.entry.name;
  auto step = [&](std::string what, std::string_view where) {
    draft.plan.steps.push_back({std::move(what), where});
  };
  if (!draft.moves_base || link.base == nullptr) {
    files.Insert(path, Render(link.entry, files.SpellingOf(path)));
    const bool explains = !is_backward && !draft.why_not_shared.empty();
    return step(fmt::format("`{}` gets {}{}", name,
                            draft.family->feeds == kStatic ? "a static-only entry" : "an entry",
                            explains ? ": " + draft.why_not_shared : ""),
                path);
  }
  const Entry& entry = link.base->op->entry;
  const std::string_view from = entry.extent.path;
  const std::vector<Edit> edits =
      link.IsCarried()
          ? std::vector<Edit>()
          : Amend(*link.base->op, link.entry, project.Text(from), files.SpellingOf(from));
  files.Move(entry, edits, path);
  if (from != path)
    step(fmt::format("`{}` moves here from {}", name, from.substr(from.rfind('/') + 1)), path);
  if (from == path && !edits.empty())
    step(fmt::format("`{}` gains what only the C++ said", name), path);
  if (!link.base->excluded) return;
  const std::string_view list = project.GetLayout().exclude[is_backward ? 1 : 0];
  for (const Word& excluded : project.Facts(list).yaml.excluded) {
    if (StemOf(excluded.text) == link.base->Stem()) files.Unlist(excluded);
  }
  step(fmt::format("`{}` is no longer excluded", name), list);
}

std::string AliasText(std::string_view name, std::string_view legacy) {
  return name == legacy ? std::string(name) : fmt::format("{} ({})", name, legacy);
}

// The generator looks up every gradient past the first that `backward` lists, by position.
void AddBackwardNames(const Draft& draft, std::vector<Setting>& settings) {
  const std::vector<Alias> old =
      draft.compat != nullptr ? draft.compat->backward : std::vector<Alias>();
  Strings aliases;
  bool needed = Has(settings, "drop_empty_grad", &Setting::path) ||
                Has(settings, "extra.attrs", &Setting::path);
  for (size_t order = 1; order < draft.links.size(); ++order) {
    const Link& link = draft.links[order];
    const Alias* listed = order <= old.size() && old[order - 1].name.text == link.entry.name
                              ? &old[order - 1]
                              : nullptr;
    // It also splits the arguments of an `invoke` only for the gradients that it looks up.
    if (link.IsCarried() && listed == nullptr && link.base->op->invoke.name.empty()) break;
    needed = needed || (link.op == nullptr && settings.empty() && draft.compat == nullptr);
    aliases.push_back(AliasText(link.entry.name, link.IsCarried() && listed != nullptr
                                                     ? listed->legacy.text
                                                     : link.LegacyName()));
    needed = needed || order > 1 || aliases.back() != link.entry.name || !link.key_function.empty();
  }
  const Strings before =
      Map(old, [](const Alias& alias) { return AliasText(alias.name.text, alias.legacy.text); });
  if (aliases.empty() || aliases == before || (!needed && before.empty())) return;
  if (draft.dialect.HasNameKeys())
    return settings.push_back({"grad_op_name", draft.links[1].LegacyName()});
  settings.insert(settings.begin(), {"backward", Join(aliases)});
}

std::vector<Setting> CompatSettings(const Draft& draft) {
  std::vector<Setting> settings = draft.compat_settings;
  for (const Link& link : draft.links) {
    // Older generators know these names only without a trailing `_`.
    const std::string name(StemOf(link.entry.name));
    if (!link.key_function.empty())
      settings.push_back({"get_expected_kernel_type." + name, link.key_function});
    if (link.manual_signature && !draft.ListsAsManual(name))
      settings.push_back({"manual_signature", name, true});
  }
  AddBackwardNames(draft, settings);
  const Strings order = {"backward", "inputs", "outputs", "attrs", "scalar", "int_array", "extra"};
  std::ranges::stable_sort(settings, {}, [&](const Setting& setting) {
    return std::ranges::find(order, setting.path.substr(0, setting.path.find('.')));
  });
  return settings;
}

void WriteCompat(Draft& draft, YamlFiles& files) {
  const std::string_view path = draft.project.GetLayout().compat;
  const std::string& name = draft.links[0].entry.name;
  const std::string& legacy = draft.links[0].LegacyName();
  std::vector<Setting> settings = CompatSettings(draft);
  const bool renames =
      legacy != StemOf(draft.compat != nullptr ? draft.compat->legacy.text : name) ||
      (draft.compat != nullptr && StemOf(draft.compat->entry.name.text) != StemOf(name));
  const bool has_own_key = draft.dialect.HasNameKeys();
  if (renames && has_own_key) settings.push_back({"op_name", legacy});
  if (settings.empty() && !renames) return;
  Strings keys;
  for (const Setting& setting : settings)
    AddOnce(keys, setting.path.substr(0, setting.path.find('.')));
  if (renames) keys.insert(keys.begin(), AliasText(name, legacy));
  draft.plan.steps.push_back(
      {fmt::format("{} {}", draft.compat != nullptr ? "its entry gains" : "a new entry holds",
                   Listed(keys)),
       path});

  const Spelling& spelling = files.SpellingOf(path);
  const std::string title = renames && !has_own_key ? AliasText(name, legacy) : name;
  if (draft.compat == nullptr) return files.Insert(path, NewEntry(title, settings, spelling));
  // Of repeated entries, the last has the last word.
  const CompatEntry* last = nullptr;
  for (const CompatEntry& entry : draft.project.CompatEntries()) {
    if (entry.entry.name.text == draft.compat->entry.name.text) last = &entry;
  }
  if (title != name) settings.push_back({spelling.name_key, title});
  files.Move(last->entry, SetKeys(last->entry.node, settings, draft.project.Text(path), spelling),
             path);
}

void WriteVersions(Draft& draft, YamlFiles& files) {
  const std::string_view path = draft.project.GetLayout().version;
  const OpSchema& schema = draft.links[0].op->schema;
  const std::string_view name = StemOf(draft.links[0].entry.name);
  if (schema.versions.empty() || !MovesVersions(draft) ||
      Has(draft.project.VersionEntries(), name,
          [](const VersionEntry& old) { return std::string_view(old.entry.name.text); }))
    return;
  files.Insert(path, VersionEntryText(draft.project, name, schema, files.SpellingOf(path)));
  draft.plan.steps.push_back(
      {fmt::format("{} from REGISTER_OP_VERSION", Counted(schema.versions.size(), "checkpoint")),
       path});
}

}  // namespace

bool MovesVersions(const Draft& draft) {
  return draft.project.GetSnapshot().Find(draft.project.GetLayout().version) != nullptr;
}

void WriteYaml(Draft& draft, YamlFiles& files) {
  const std::vector<Step> in_cpp = std::exchange(draft.plan.steps, {});
  for (const Link& link : draft.links) WriteEntry(draft, link, files);
  WriteCompat(draft, files);
  WriteVersions(draft, files);
  InspectGenerator(draft);
  Append(draft.plan.steps, in_cpp);
}

}  // namespace opmigrate
