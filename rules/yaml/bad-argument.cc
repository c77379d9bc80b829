#include "project/evaluator.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

// What the default should have been, or nothing if it fits or cannot be judged.
std::string_view WantedDefault(const Project& project, const std::string& type,
                               const std::string& text) {
  const Value value = EvaluateText(project.Cpp(), text, "");
  const bool bare_name = !value.IsConstant() && IsIdentifier(text) && Folded(text) != "nan" &&
                         !std::ranges::all_of(text, [](char c) { return c <= '_'; });
  const bool list = value.kind == Value::Kind::kList;
  const bool string = value.kind == Value::Kind::kString;
  if (list && value.items.empty()) return "";
  if (type.ends_with("[]"))
    return bare_name || string || value.IsNumber() ? "a list in braces" : "";
  if (type == "str") return bare_name || value.IsNumber() ? "text in double quotes" : "";
  if (type == "DataType" && Contains(text, "DataType::"))
    return value.IsNumber() || IsOneOf(LastName(text), {"PSTRING", "ALL_DTYPE"}) ||
                   Contains(text, "INT") || Contains(text, "FLOAT8")
               ? ""
               : "a dtype";
  if (type == "bool")
    return bare_name || string || value.kind == Value::Kind::kReal ? "`true` or `false`" : "";
  if (IsOneOf(type, {"int", "int64_t"})) {
    const bool fraction = value.IsNumber() && value.number != std::trunc(value.number);
    return bare_name || string || fraction ? "an integer" : "";
  }
  return IsOneOf(type, {"float", "double"}) && (bare_name || string) ? "a number" : "";
}

class ArgumentChecker {
 public:
  ArgumentChecker(const Project& project, Report& report) : project_(project), report_(report) {
    for (const auto& [type, stored] : Types().attributes) types_.push_back(type);
    Append(types_, std::vector<std::string>{"Tensor", "Tensor[]"});
  }

  void Check(const std::string& op, const Argument& argument) const {
    const std::string& spelled = argument.type.text;
    const std::string type = YamlType(spelled);
    if (!Types().attributes.contains(type) && !GeneratorKnows(spelled)) {
      report_
          .Add(kError, op, argument.type.where, "`{}`, the type of `{}`, is not a type", spelled,
               argument.name.text)
          .Suggest(spelled, types_);
    } else if (const Word& given = argument.default_value; !given.empty()) {
      const std::string_view wanted = WantedDefault(project_, type, given.text);
      if (wanted.empty()) return;
      report_.Add(kError, op, given.where, "the default of `{} {}` is `{}`, but must be {}",
                  spelled, argument.name.text, given.text, wanted);
    }
  }

 private:
  // A later generator may have more types.
  bool GeneratorKnows(const std::string& type) const {
    return std::ranges::any_of(project_.Files(), [&](const SourceFile& file) {
      return std::ranges::any_of(file.facts->build.generator_words, [&](const GeneratorWord& word) {
        return word.list == "attr_types_map" && word.text == type;
      });
    });
  }

  const Project& project_;
  Report& report_;
  std::vector<std::string> types_;
};

void CheckArgumentList(const Project& project, const Definition& definition, Report& report) {
  const Interface& interface = definition.op->interface;
  const Argument* defaulted = nullptr;
  for (const Argument& attribute : interface.attributes) {
    if (!attribute.default_value.empty()) {
      defaulted = &attribute;
    } else if (defaulted != nullptr) {
      report.Add(ErrorIf(definition.generates ||
                         (!definition.is_backward && Feeds(project, definition, kDygraph))),
                 definition.Name(), attribute.name.where,
                 "`{}` has no default, but comes after `{}`, which has one", attribute.name.text,
                 defaulted->name.text);
    }
  }
  for (const auto* list : {&interface.inputs, &interface.attributes, &interface.outputs}) {
    for (const Argument& argument : *list) {
      // An output may share its name with the input that it overwrites.
      const Argument* first = list == &interface.outputs
                                  ? FindArgument(*list, argument.name.text)
                                  : definition.FindArgument(argument.name.text);
      const bool unnamed = argument.name.where == argument.type.where;
      if (first == &argument || (unnamed && !definition.generates)) continue;
      report
          .Add(kError, definition.Name(), argument.name.where, "two arguments are named `{}`",
               argument.name.text)
          .Also(first->name.where, "the first is here");
    }
  }
}

}  // namespace

void BadArgument(const Project& project, Report& report) {
  const ArgumentChecker checker(project, report);
  for (const Definition& definition : project.Definitions()) {
    for (const Argument& attribute : definition.op->interface.attributes)
      checker.Check(definition.Name(), attribute);
    CheckArgumentList(project, definition, report);
  }
  for (const CompatEntry& compat : project.CompatEntries()) {
    for (const Argument& extra : compat.extra_attributes) {
      checker.Check(compat.entry.name.text, extra);
      if (!extra.default_value.empty()) continue;
      report.Add(kError, compat.entry.name.text, extra.name.where,
                 "the extra attribute `{}` has no default", extra.name.text);
    }
  }
}

}  // namespace opmigrate::rules
