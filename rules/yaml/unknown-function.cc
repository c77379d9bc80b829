#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "support/hash_map.h"

namespace opmigrate::rules {
namespace {

// The words of the headers whose path holds `part`; none if the tree has no such header.
HashSet<std::string_view> WordsOfHeaders(const Project& project, std::string_view part) {
  HashSet<std::string_view> words;
  for (const SourceFile& file : project.Files()) {
    if (!file.path.ends_with(".h") || !Contains(file.path, part)) continue;
    const std::string_view text = project.Text(file.path);
    // Only what stands before a bracket can be a function.
    for (size_t open = text.find('('); open < text.size(); open = text.find('(', open + 1)) {
      size_t begin = open;
      while (begin > 0 && IsWordChar(text[begin - 1])) --begin;
      words.insert(text.substr(begin, open - begin));
    }
  }
  return words;
}

void CheckInvocation(const Definition& definition, const Definition& target, Report& report) {
  const Invocation& invoke = definition.op->invoke;
  const Interface& interface = target.op->interface;
  const size_t most = interface.inputs.size() + interface.attributes.size();
  const size_t least = most - Filter(interface.attributes, [](const Argument& attribute) {
                                return !attribute.default_value.empty();
                              }).size();
  // A gradient may pass its outputs too.
  const size_t given =
      Filter(invoke.arguments, [&](const Word& argument) {
        return FindArgument(definition.op->interface.outputs, argument.text) == nullptr ||
               FindArgument(definition.op->interface.inputs, argument.text) != nullptr;
      }).size();
  if (!interface.readable || (least <= given && given <= most)) return;
  report
      .Add(ErrorIf(definition.family->feeds != kPir && definition.family->feeds != kStatic),
           definition.Name(), invoke.name.where, "`invoke` passes {} to `{}`, which takes {}",
           Counted(given, "argument"), invoke.name.text, given < least ? least : most)
      .Also(target.Where(), "it is defined here");
}

}  // namespace

void UnknownFunction(const Project& project, Report& report) {
  const auto composites = WordsOfHeaders(project, "/composite_backward");
  const auto customs = WordsOfHeaders(project, "api_custom_impl");
  for (const Definition& definition : project.Definitions()) {
    const Word& composite = definition.op->composite.name;
    if (IsIdentifier(composite.text) && !composites.empty() &&
        !composites.contains(composite.text) && definition.family->feeds != kPir) {
      report
          .Add(kError, definition.Name(), composite.where,
               "`composite` calls `{}`, which is no composite gradient", composite.text)
          .Suggest(composite.text, {composites.begin(), composites.end()});
    }
    const Word& invoked = definition.op->invoke.name;
    if (!IsIdentifier(invoked.text) || customs.contains(invoked.text)) continue;
    const std::vector<const Definition*> targets = project.Visible(definition, invoked.text);
    if (!targets.empty()) {
      CheckInvocation(definition, *targets[0], report);
    } else if (project.DefinitionsNamed(invoked.text).empty() &&
               !project.UnreadYamlMayDefine(invoked.text)) {
      report
          .Add(ErrorIf(!customs.empty() && Feeds(project, definition, kDygraph)), definition.Name(),
               invoked.where, "`invoke` calls `{}`, which is neither an operator nor a custom API",
               invoked.text)
          .Suggest(invoked.text, EntryNames(project, false));
    }
  }
  for (const CompatEntry& compat : project.CompatEntries()) {
    for (const WordPair& pair : compat.kernel_key_functions) {
      const Word& function = pair.to;
      if (function.empty() || project.Cpp().FindFunction(function.text, "") != nullptr ||
          project.UnreadCppMayDefine(function.text))
        continue;
      const bool used = Has(project.DefinitionsNamed(pair.from.text), true, &Definition::generates);
      report
          .Add(ErrorIf(used), compat.entry.name.text, function.where,
               "`get_expected_kernel_type` names `{}`, which is not defined", function.text)
          .Help("define it in get_expected_kernel_func.cc, and declare it in the header");
    }
  }
}

}  // namespace opmigrate::rules
