#include "rewriters/entry_draft.h"

#include <fmt/format.h>

#include <array>

#include "project/definition.h"
#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

enum class Form : uint8_t { kSet, kList, kLines, kChoice, kPairs, kCall };

struct KeyForm {
  std::string_view path;
  Form form;
};

// In the order that Paddle's entries have them.
constexpr std::array<KeyForm, 16> kKeyForms = {{
    {"infer_meta.func", Form::kSet},
    {"infer_meta.param", Form::kList},
    {"kernel.func", Form::kLines},
    {"kernel.param", Form::kList},
    {"kernel.data_type", Form::kChoice},
    {"kernel.backend", Form::kChoice},
    {"kernel.force_backend", Form::kSet},
    {"data_transform.skip_transform", Form::kSet},
    {"data_transform.support_trans_dtype", Form::kSet},
    {"optional", Form::kSet},
    {"intermediate", Form::kSet},
    {"inplace", Form::kPairs},
    {"no_need_buffer", Form::kSet},
    {"invoke", Form::kCall},
    {"composite", Form::kCall},
    {"backward", Form::kSet},
}};

bool NamesArguments(std::string_view path) { return !path.ends_with("func") && path != "backward"; }

std::string ArgumentList(const DraftInterface& interface) {
  std::vector<DraftArgument> arguments = interface.inputs;
  Append(arguments, interface.attributes);
  return "(" +
         Join(Map(arguments,
                  [](const DraftArgument& argument) {
                    return argument.type + " " + argument.name +
                           (argument.value.empty() ? "" : " = " + argument.value);
                  })) +
         ")";
}

std::string OutputList(const DraftInterface& interface) {
  return Join(Map(interface.outputs, [](const DraftArgument& output) {
    return fmt::format("{}({}){}", output.type, output.name,
                       output.value.empty() ? "" : "{" + output.value + "}");
  }));
}

std::string ForwardLine(const EntryDraft& draft) {
  return fmt::format("{} {} -> {}", draft.forward, ArgumentList(draft.forward_line),
                     OutputList(draft.forward_line));
}

bool IsImplied(const EntryDraft& draft, std::string_view path) {
  if (Lookup(draft.keys, "kernel.func").empty()) return true;
  Strings implied = Map(draft.interface.inputs, &DraftArgument::name);
  Append(implied, Map(draft.interface.attributes, &DraftArgument::name));
  if (path == "infer_meta.param") implied = Lookup(draft.keys, "kernel.param");
  return Lookup(draft.keys, path) == implied;
}

std::string Spelled(const EntryDraft& draft, const KeyForm& key) {
  const Strings& items = Lookup(draft.keys, key.path);
  if (key.form == Form::kList) return IsImplied(draft, key.path) ? "" : "[" + Join(items) + "]";
  if (items.empty()) return "";
  if (key.form == Form::kPairs) return "(" + Join(items, "), (") + ")";
  if (key.form == Form::kCall)
    return YamlScalar(fmt::format("{}({})", items[0], Join({items.begin() + 1, items.end()})));
  return Join(items, key.form == Form::kLines ? ",\n" : key.form == Form::kChoice ? " > " : ", ");
}

bool SameNamesAndTypes(const std::vector<DraftArgument>& draft, const std::vector<Argument>& base) {
  return std::ranges::equal(draft, base, [](const DraftArgument& a, const Argument& b) {
    return a.name == b.name.text && a.type == b.type.text;
  });
}

// Whether the defaults could be changed where they stand.
bool AmendDefaults(const OpEntry& base, const DraftInterface& draft, std::vector<Edit>& edits) {
  const Interface& old = base.interface;
  if (!SameNamesAndTypes(draft.inputs, old.inputs) ||
      !SameNamesAndTypes(draft.attributes, old.attributes))
    return false;
  std::vector<Edit> changes;
  for (size_t i = 0; i < old.attributes.size(); ++i) {
    const Argument& attribute = old.attributes[i];
    const std::string& value = draft.attributes[i].value;
    if (value == attribute.default_value.text) continue;
    const Location& name = attribute.name.where;
    const size_t end =
        attribute.default_value.empty() ? name.end : attribute.default_value.where.end;
    changes.push_back({Span(name.path, name.end, end), value.empty() ? "" : " = " + value});
  }
  const YamlNode* node = base.entry.NodeAt("args");
  if (!changes.empty() && (node == nullptr || node->flow || base.entry.node.flow)) return false;
  Append(edits, changes);
  return true;
}

}  // namespace

const DraftArgument* DraftInterface::With(std::string DraftArgument::*field,
                                          std::string_view text) const {
  for (const auto* list : {&inputs, &attributes, &outputs}) {
    const DraftArgument* found = Find(*list, text, field);
    if (found != nullptr && !text.empty()) return found;
  }
  return nullptr;
}

std::optional<std::string> EntryDraft::Renamed(std::string_view text, const OpEntry& base) const {
  std::string result;
  size_t copied = 0;
  for (const std::string_view word : Words(text)) {
    if (Definition{&base}.FindArgument(word) == nullptr) continue;
    const DraftArgument* argument = interface.With(&DraftArgument::base, word);
    if (argument == nullptr) return std::nullopt;
    const size_t at = word.data() - text.data();
    result.append(text, copied, at - copied).append(argument->name);
    copied = at + word.size();
  }
  return result.append(text, copied);
}

Strings EntryDraft::Inherited(std::string_view path, const OpEntry& base) const {
  Strings items;
  for (const std::string& item : KeyOf(base, path)) {
    const bool names_function = items.empty() && IsOneOf(path, {"invoke", "composite"});
    const auto renamed = NamesArguments(path) && !names_function ? Renamed(item, base) : item;
    if (renamed) items.push_back(*renamed);
  }
  return items;
}

bool EntryDraft::IsStray(std::string_view item) const {
  return IsIdentifier(item) && !IsOneOf(item, {"true", "false"}) &&
         interface.With(&DraftArgument::name, item) == nullptr;
}

Strings KeyOf(const OpEntry& entry, std::string_view path) {
  auto one = [](const Word& word) { return word.empty() ? Strings() : Strings{word.text}; };
  if (path == "infer_meta.func") return one(entry.infer_meta);
  if (path == "kernel.force_backend") return one(entry.force_backend);
  if (path == "backward") return one(entry.backward);
  if (path == "infer_meta.param" && entry.infer_meta_parameters)
    return Texts(*entry.infer_meta_parameters);
  if (path.ends_with(".param")) {
    if (entry.kernels.empty()) return {};
    if (entry.kernel_parameters) return Texts(*entry.kernel_parameters);
    Strings names = Texts(Map(entry.interface.inputs, &Argument::name));
    Append(names, Texts(Map(entry.interface.attributes, &Argument::name)));
    return names;
  }
  if (path == "kernel.func") {
    return Map(entry.kernels, [](const Dispatch& line) {
      if (line.inputs.empty() && line.outputs.empty()) return line.kernel.text;
      return fmt::format("{} {{{} -> {}}}", line.kernel.text, Join(Texts(line.inputs)),
                         Join(Texts(line.outputs)));
    });
  }
  if (path == "inplace")
    return Map(entry.inplace,
               [](const WordPair& pair) { return pair.from.text + " -> " + pair.to.text; });
  if (path == "invoke" || path == "composite") {
    const Invocation& call = path == "invoke" ? entry.invoke : entry.composite;
    Strings items = one(call.name);
    Append(items, Texts(call.arguments));
    return items;
  }
  static const Table<std::vector<Word> OpEntry::*> kLists = {
      {"kernel.data_type", &OpEntry::data_type},
      {"kernel.backend", &OpEntry::backend},
      {"data_transform.skip_transform", &OpEntry::skip_transform},
      {"data_transform.support_trans_dtype", &OpEntry::support_trans_dtype},
      {"optional", &OpEntry::optional},
      {"intermediate", &OpEntry::intermediate},
      {"no_need_buffer", &OpEntry::no_need_buffer}};
  return Texts(entry.*kLists.find(path)->second);
}

Strings ChangedKeys(const EntryDraft& draft, const OpEntry& base) {
  Strings changed;
  for (const KeyForm& key : kKeyForms) {
    const Strings old = draft.Inherited(key.path, base);
    const Strings& now = Lookup(draft.keys, key.path);
    const bool unordered = key.form == Form::kSet || key.form == Form::kPairs;
    if (old.size() != KeyOf(base, key.path).size() ||
        (unordered ? !std::ranges::is_permutation(old, now) : old != now))
      changed.emplace_back(key.path);
  }
  return changed;
}

std::string Render(const EntryDraft& draft, const Spelling& spelling) {
  std::vector<Setting> settings = {
      {"forward", draft.forward.empty() ? "" : YamlScalar(ForwardLine(draft))},
      {"args", YamlScalar(ArgumentList(draft.interface))},
      {"output", draft.interface.outputs.empty() ? "null" : OutputList(draft.interface)}};
  for (const KeyForm& key : kKeyForms)
    settings.push_back({std::string(key.path), Spelled(draft, key)});
  return NewEntry(draft.name, settings, spelling);
}

std::vector<Edit> Amend(const OpEntry& base, const EntryDraft& draft, std::string_view text,
                        const Spelling& spelling) {
  std::vector<Edit> edits;
  std::vector<Setting> settings;
  const Interface& line = base.forward_interface;
  if (!SameNamesAndTypes(draft.forward_line.inputs, line.inputs) ||
      !SameNamesAndTypes(draft.forward_line.attributes, line.attributes) ||
      !SameNamesAndTypes(draft.forward_line.outputs, line.outputs))
    settings.push_back({"forward", YamlScalar(ForwardLine(draft))});
  if (!AmendDefaults(base, draft.interface, edits))
    settings.push_back({"args", YamlScalar(ArgumentList(draft.interface))});
  if (!SameNamesAndTypes(draft.interface.outputs, base.interface.outputs))
    settings.push_back({"output", OutputList(draft.interface)});

  const Strings changed = ChangedKeys(draft, base);
  const bool grows = Has(draft.interface.inputs, "", &DraftArgument::base) ||
                     Has(draft.interface.attributes, "", &DraftArgument::base);
  for (const KeyForm& key : kKeyForms) {
    const bool written = base.entry.NodeAt(key.path) != nullptr;
    const bool renamed = draft.Inherited(key.path, base) != KeyOf(base, key.path);
    if (key.path == "infer_meta.param" && grows && !base.infer_meta.empty()) {
      // Without it the dygraph API would pass the new arguments too.
      settings.push_back({std::string(key.path), "[" + Join(Lookup(draft.keys, key.path)) + "]"});
    } else if (Has(changed, key.path) || renamed || (key.form == Form::kList && !written)) {
      settings.push_back({std::string(key.path), Spelled(draft, key)});
    }
  }
  // A map that is left with no key would read as null.
  for (const std::string map : {"infer_meta", "kernel", "data_transform"}) {
    auto inside = [&](std::string_view path) { return path.starts_with(map + "."); };
    if (std::ranges::any_of(
            draft.keys, [&](const auto& key) { return inside(key.first) && !key.second.empty(); }))
      continue;
    if (std::erase_if(settings, [&](const Setting& setting) { return inside(setting.path); }) > 0 &&
        std::ranges::any_of(changed, inside))
      settings.push_back({map, ""});
  }
  Append(edits, SetKeys(base.entry.node, settings, text, spelling));
  return edits;
}

}  // namespace opmigrate
