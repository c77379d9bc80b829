#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

class CompatNames {
 public:
  CompatNames(const Project& project, const CompatEntry& compat, Report& report)
      : project_(project),
        compat_(compat),
        report_(report),
        forwards_(DefinitionsOf(project, compat)),
        family_(WithGradients(forwards_)) {
    for (const Definition* definition : family_) {
      Append(arguments_, NamesOf(definition->op->interface));
      Append(arguments_, NamesOf(definition->op->forward_interface));
    }
    const Operator* op = project.OperatorNamed(StemOf(compat.legacy.text));
    maker_ = op != nullptr && op->hand_written != nullptr ? &op->hand_written->schema : nullptr;
  }

  void Run() const {
    if (forwards_.empty() ||
        Has(family_, false, [](const Definition* item) { return item->op->interface.readable; }) ||
        project_.UnreadYamlMayDefine(compat_.entry.name.text))
      return;
    for (const WordPair& pair : compat_.inputs) Mapping("inputs", pair);
    for (const WordPair& pair : compat_.outputs) Mapping("outputs", pair);
    for (const WordPair& pair : compat_.attributes) Mapping("attrs", pair);
    for (const TensorAttribute& attribute : compat_.tensor_attributes)
      Name(attribute.int_array ? "int_array" : "scalar", attribute.name, arguments_);
    for (const Word& name : compat_.extra_inputs) Name("extra.inputs", name, arguments_);
    for (const Word& name : compat_.extra_outputs) Name("extra.outputs", name, arguments_);
    for (const Word& name : compat_.drop_empty_grad) Name("drop_empty_grad", name, arguments_);
    std::vector<std::string> inputs;
    for (const Definition* forward : forwards_)
      Append(inputs, Map(forward->schema.inputs, &Slot::name));
    for (const Word& name : compat_.complex_promote) Name("complex_promote", name, inputs);
    for (const Argument& extra : compat_.extra_attributes) MisspeltExtra(extra.name);
  }

 private:
  Draft Say(std::string_view section, const Word& name) const {
    return report_
        .Add(ErrorIf(Has(forwards_, true, &Definition::generates) && Harms(name)),
             compat_.entry.name.text, name.where, "`{}` names `{}`, which is no argument of `{}`",
             section, name.text, compat_.entry.name.text)
        .Also(forwards_[0]->op->entry.KeyAt("args"), "its arguments");
  }

  // A name that is merely left over does no harm; one that was meant for an argument does.
  bool Harms(const Word& name) const { return !Nearest(name.text, Unmapped()).empty(); }

  std::vector<std::string> Unmapped() const {
    return Filter(arguments_, [&](const std::string& argument) {
      return !Has(compat_.inputs, argument, SourceOf) &&
             !Has(compat_.outputs, argument, SourceOf) &&
             !Has(compat_.attributes, argument, SourceOf);
    });
  }

  void Name(std::string_view section, const Word& name,
            const std::vector<std::string>& known) const {
    if (!Has(known, name.text)) Say(section, name).Suggest(name.text, known);
  }

  void Mapping(std::string_view section, const WordPair& pair) const {
    const std::string& name = pair.from.text;
    // A gradient follows the name of its value, and one that only C++ has names its own slots.
    const bool for_gradient =
        Has(arguments_, name + "_grad") ||
        (Contains(name, "grad") &&
         compat_.backward.size() >= Filter(family_, [&](const Definition* item) {
                                      return item->family == forwards_[0]->family;
                                    }).size());
    if (Has(arguments_, name) || for_gradient || IsLegacyOnly(pair)) return;
    const Draft draft = Say(section, pair.from);
    if (Has(arguments_, pair.to.text) && pair.to.text != name &&
        !Has(compat_.inputs, pair.to.text, SourceOf)) {
      draft.Help(fmt::format("the new name comes first: is `{} : {}` meant?", pair.to.text, name));
    } else {
      draft.Suggest(name, Unmapped());
    }
  }

  // The mapping names something that only the static operator has, and no argument wants it.
  bool IsLegacyOnly(const WordPair& pair) const {
    const std::string& legacy = pair.to.text;
    const bool wanted = std::ranges::any_of(Unmapped(), [&](const std::string& argument) {
      return Folded(argument) == Folded(legacy);
    });
    if (legacy == "XShape" ||
        Has(compat_.extra_attributes, legacy,
            [](const Argument& extra) { return NameOf(extra); }) ||
        Has(compat_.extra_attributes, pair.from.text,
            [](const Argument& extra) { return NameOf(extra); }))
      return !wanted;
    return false;
  }

  void MisspeltExtra(const Word& extra) const {
    if (Has(arguments_, extra.text) ||
        Has(compat_.attributes, extra.text, [](const WordPair& pair) { return pair.to.text; }) ||
        (maker_ != nullptr && maker_->Attr(extra.text) != nullptr))
      return;
    const std::string* meant = Find(arguments_, Folded(extra.text), Folded);
    if (meant == nullptr || !Contains(extra.text, "_") || extra.text[0] < 'a') return;
    report_
        .Add(kWarning, compat_.entry.name.text, extra.where,
             "the extra attribute `{}` differs from the argument `{}` only in spelling", extra.text,
             *meant)
        .Help(fmt::format("write `{}`", *meant));
  }

  const Project& project_;
  const CompatEntry& compat_;
  Report& report_;
  std::vector<const Definition*> forwards_;
  std::vector<const Definition*> family_;
  std::vector<std::string> arguments_;
  const OpSchema* maker_ = nullptr;
};

}  // namespace

void UnknownArgument(const Project& project, Report& report) {
  for (const CompatEntry& compat : project.CompatEntries())
    CompatNames(project, compat, report).Run();
}

}  // namespace opmigrate::rules
