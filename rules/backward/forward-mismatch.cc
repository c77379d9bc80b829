#include "project/evaluator.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"

namespace opmigrate::rules {
namespace {

class LineChecker {
 public:
  LineChecker(const Project& project, const Definition& backward, const Definition& forward,
              Report& report)
      : project_(project), backward_(backward), forward_(forward), report_(report) {}

  void Compare(std::string_view sort, std::vector<Argument> Interface::*list) const {
    const std::vector<Argument>& line = backward_.op->forward_interface.*list;
    const std::vector<Argument>& real = forward_.op->interface.*list;
    if (line.size() != real.size()) return Count(sort, line, real, list == &Interface::outputs);
    for (size_t i = 0; i < line.size(); ++i) {
      // The gradient of a gradient renames tensors, to keep the names of their gradients apart.
      const bool free_name = (forward_.is_backward && list != &Interface::attributes) ||
                             (i > 0 && real[i].name.where == real[i].type.where);
      if (line[i].name.text != real[i].name.text && !free_name) {
        const bool moved = FindArgument(real, line[i].name.text) != nullptr &&
                           FindArgument(line, real[i].name.text) != nullptr;
        Say(ErrorIf(moved), line[i].name, real[i].name,
            fmt::format("{} {} `{}`", sort, i + 1, line[i].name.text), real[i].name.text);
        if (moved) return;
      }
      Types(line[i], real[i]);
    }
  }

 private:
  void Say(Severity severity, const Word& here, const Word& there, const std::string& what,
           const std::string& real) const {
    report_
        .Add(severity, backward_.Name(), here.where,
             "the `forward` line has {}, where `{}` has `{}`", what, forward_.Name(), real)
        .Also(there.where, "declared here");
  }

  void Count(std::string_view sort, const std::vector<Argument>& line,
             const std::vector<Argument>& real, bool exact) const {
    const bool surplus = line.size() > real.size();
    const std::vector<Argument>& longer = surplus ? line : real;
    std::vector<Argument> odd = Filter(longer, [&](const Argument& argument) {
      return FindArgument(surplus ? real : line, argument.name.text) == nullptr;
    });
    if (odd.empty()) odd = {longer.back()};
    report_
        .Add(ErrorIf((surplus || exact) && Validated()), backward_.Name(),
             surplus ? odd[0].name.where : backward_.op->forward.where,
             "the `forward` line {} the {} {}, which `{}` {}", surplus ? "has" : "lacks", sort,
             Listed(NamesOf(odd)), forward_.Name(), surplus ? "lacks" : "has")
        .Also(surplus ? forward_.Where() : odd[0].name.where, "declared here");
  }

  void Types(const Argument& line, const Argument& real) const {
    const std::string type = YamlType(real.type.text);
    const std::string& name = line.name.text;
    const bool any_scalar = line.type.text == "Scalar" && type.starts_with("Scalar(");
    if (YamlType(line.type.text) != type && !any_scalar) {
      const bool both_scalars = line.type.text.starts_with("Scalar") && type.starts_with("Scalar");
      Say(ErrorIf(Validated() && !both_scalars), line.type, real.type,
          fmt::format("`{} {}`", line.type.text, name), real.type.text);
    } else if (!line.IsTensor() && !line.default_value.empty() && !real.default_value.empty() &&
               line.default_value.text != real.default_value.text) {
      const std::string& stored = Lookup(opmigrate::Types().attributes, type);
      auto value = [&](const Argument& argument) {
        return AsType(EvaluateText(project_.Cpp(), argument.default_value.text, ""), stored);
      };
      if (SameValue(value(line), value(real), stored) != false) return;
      Say(kWarning, line.default_value, real.default_value,
          fmt::format("`{} = {}`", name, line.default_value.text), real.default_value.text);
    }
  }

  // Paddle's build stops at a wrong type or count, but only within these files.
  bool Validated() const {
    return project_.GeneratorHas("cross_validates") && backward_.family->feeds != kPir &&
           backward_.family->name == forward_.family->name;
  }

  const Project& project_;
  const Definition& backward_;
  const Definition& forward_;
  Report& report_;
};

}  // namespace

void ForwardMismatch(const Project& project, Report& report) {
  for (const Definition& backward : project.Definitions()) {
    if (backward.forwards.empty() || !backward.op->forward_interface.readable) continue;
    const Definition& forward = *backward.forwards[0];
    const bool wrong_operator =
        backward.parent != nullptr && backward.parent->Stem() != forward.Stem();
    if (!forward.op->interface.readable || wrong_operator) continue;
    const LineChecker checker(project, backward, forward, report);
    checker.Compare("input", &Interface::inputs);
    checker.Compare("attribute", &Interface::attributes);
    checker.Compare("output", &Interface::outputs);
  }
}

}  // namespace opmigrate::rules
