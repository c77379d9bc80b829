#include "rewriters/old_generator.h"

#include <fmt/format.h>

#include "support/strings.h"

namespace opmigrate {
namespace {

// As the generator's code would mention them.
Strings NeededKeys(const Draft& draft) {
  Strings keys;
  for (const Setting& setting : draft.compat_settings) {
    const std::string_view path = setting.path;
    if (path == "extra.outputs") AddOnce(keys, "is_extra");
    if (path == "extra.inputs") AddOnce(keys, "['extra']['inputs']");
    if (!path.starts_with("extra")) AddOnce(keys, std::string(path.substr(0, path.find('.'))));
    if (path.ends_with("support_tensor")) AddOnce(keys, "support_tensor");
  }
  for (const Link& link : draft.links) {
    for (const std::string key :
         {"invoke", "composite", "kernel.force_backend", "data_transform.skip_transform",
          "data_transform.support_trans_dtype"}) {
      if (!Lookup(link.entry.keys, key).empty()) AddOnce(keys, key.substr(key.find('.') + 1));
    }
  }
  if (draft.links.size() > 2) keys.emplace_back("double_grad");
  return keys;
}

// yaml/sources.yaml has the marks of these faults.
void AddMishandled(const Draft& draft, const Link& link, Strings& things) {
  auto add = [&](std::string_view fault, bool needed, const char* thing) {
    if (needed && draft.project.GeneratorHas(fault)) AddOnce(things, thing);
  };
  const DraftInterface& interface = link.entry.interface;
  const Strings& optional = Lookup(link.entry.keys, "optional");
  add("refuses_optional_outputs",
      Has(interface.outputs, true,
          [&](const DraftArgument& output) { return Has(optional, output.name); }),
      "an optional output");
  add("cuts_defaults_at_commas",
      Has(interface.attributes, true,
          [](const DraftArgument& attribute) { return Contains(attribute.value, ","); }),
      "a default with several items");
  add("misspells_string_lists",
      link.entry.forward.empty() && Has(interface.attributes, "str[]", &DraftArgument::type),
      "an attribute that is a list of strings");
  const Strings& data_type =
      link.key_function.empty() ? Lookup(link.entry.keys, "kernel.data_type") : Strings();
  add("takes_a_constant_dtype_for_an_attribute",
      data_type.size() == 1 && Contains(data_type[0], "::"), "a constant `data_type`");
  add("misspells_a_choice_of_dtypes", data_type.size() > 1, "a `data_type` with `>`");
}

Strings Mishandled(const Draft& draft) {
  Strings things;
  for (const Link& link : draft.links) AddMishandled(draft, link, things);
  const Dialect& dialect = draft.dialect;
  const OpSchema& schema = draft.links[0].op->schema;
  const EntryDraft& forward = draft.links[0].entry;
  if (forward.name.ends_with('_') &&
      (dialect.Lacks("drops_trailing_underscores") ||
       (draft.links.size() > 1 && dialect.Lacks("links_names_without_underscores"))))
    things.emplace_back("a name that ends in `_`");
  if (forward.interface.outputs.empty() && dialect.Lacks("takes_no_outputs"))
    things.emplace_back("an operator with no output");
  if (draft.family->feeds == kStatic && !schema.versions.empty() &&
      dialect.Lacks("versions_any_family"))
    things.emplace_back("the versions of a static-only operator");
  if (Has(draft.links, true, &Link::invokes) && dialect.Lacks("invoke_passes_companions") &&
      std::ranges::any_of(draft.links[0].call.attributes, [](const PassedAttribute& passed) {
        return !passed.tensor.empty() || !passed.tensors.empty();
      }))
    things.emplace_back("an `invoke` with an attribute that may be a tensor");
  for (const Checkpoint& checkpoint : schema.versions) {
    if (Has(Texts(Map(checkpoint.actions, &VersionAction::action)), "modify_attr") &&
        dialect.Lacks("modifies_attributes"))
      AddOnce(things, "`modify_attr`");
  }
  if (!schema.kernel_key.backend_source.empty() && draft.links[0].key_function.empty() &&
      dialect.Lacks("chooses_backends"))
    things.emplace_back("a `backend`");
  if (draft.has_plain_scalar && dialect.Lacks("takes_plain_scalars"))
    things.emplace_back("a `scalar` that is never a tensor");
  if (draft.project.GeneratorHas("mistypes_int_arrays") &&
      std::ranges::any_of(draft.compat_settings, [](const Setting& setting) {
        return setting.path.starts_with("int_array") && setting.path.ends_with("support_tensor");
      }))
    things.emplace_back("an `int_array` with `support_tensor`");
  if (draft.links.size() > 2 && Has(draft.compat_settings, "drop_empty_grad", &Setting::path) &&
      draft.project.GeneratorHas("wants_empty_grads_in_every_gradient"))
    things.emplace_back("`drop_empty_grad` beside a higher gradient");
  return things;
}

}  // namespace

void InspectGenerator(Draft& draft) {
  const OpSchema& schema = draft.links[0].op->schema;
  auto lose = [&](const std::string& lack) {
    draft.Lose("old generator", schema.name,
               fmt::format("this tree's generator {} yet, which the YAML needs", lack),
               schema.where);
  };
  for (const std::string& key : NeededKeys(draft)) {
    if (!draft.dialect.Reads(key)) lose(fmt::format("does not know `{}`", key));
  }
  for (const std::string& thing : Mishandled(draft)) lose("cannot handle " + thing);
}

}  // namespace opmigrate
