#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

void CheckTensorAttribute(const std::string& op, const TensorAttribute& setting,
                          const std::vector<const Definition*>& family, Report& report) {
  const std::string_view section = setting.int_array ? "int_array" : "scalar";
  const Argument* misfit = nullptr;
  bool breaks = false;
  for (const Definition* definition : family) {
    const Argument* argument =
        FindArgument(definition->op->interface.attributes, setting.name.text);
    if (argument == nullptr || definition->is_backward) continue;
    const std::string type = YamlType(argument->type.text);
    if (setting.int_array ? type == "IntArray" : type.starts_with("Scalar")) {
      if (!breaks) return;
    } else {
      misfit = argument;
      breaks = breaks || definition->generates;
    }
  }
  if (misfit == nullptr) return;
  report
      .Add(ErrorIf(breaks), op, setting.name.where, "`{}` stands under `{}`, but its type is `{}`",
           setting.name.text, section, misfit->type.text)
      .Also(misfit->type.where, "declared here");
}

}  // namespace

void IgnoredSetting(const Project& project, Report& report) {
  for (const CompatEntry& compat : project.CompatEntries()) {
    const std::string& op = compat.entry.name.text;
    const std::vector<const Definition*> family = WithGradients(DefinitionsOf(project, compat));
    if (family.empty() || project.UnreadYamlMayDefine(op)) continue;
    for (const TensorAttribute& setting : compat.tensor_attributes) {
      CheckTensorAttribute(op, setting, family, report);
      const Word& type = setting.data_type;
      const bool valid = setting.int_array ? IsOneOf(type.text, {"int", "int64_t"})
                                           : Types().attributes.contains(YamlType(type.text));
      if (!type.empty() && !valid)
        report.Add(kError, op, type.where, "`{}` cannot be stored as `{}`", setting.name.text,
                   type.text);
    }
    auto check_operator = [&](std::string_view key, const Word& name) {
      if (!project.DefinitionsNamed(name.text).empty()) return;
      report
          .Add(ErrorIf(Has(family, true, &Definition::generates)), op, name.where,
               "`{}` names `{}`, which has no entry", key, name.text)
          .Suggest(name.text, Map(family, &Definition::Name),
                   "it takes new names: " + Listed(Map(family, &Definition::Name)));
    };
    for (const Word& name : compat.manual_signature) check_operator("manual_signature", name);
    for (const WordPair& pair : compat.kernel_key_functions)
      check_operator("get_expected_kernel_type", pair.from);
    if (const size_t count = compat.complex_promote.size(); count != 0 && count != 2) {
      report.Add(kError, op, compat.complex_promote[0].where,
                 "`complex_promote` takes 2 inputs, not {}", count);
    }
  }
}

}  // namespace opmigrate::rules
