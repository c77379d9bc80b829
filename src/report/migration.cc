#include "report/migration.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::string_view FileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// Each file is named once, with its steps beside it. Two YAML files may share a name.
std::string StepLines(const std::vector<Step>& steps, const Painter& paint) {
  auto label = [](const Step& step) {
    const size_t folder = step.path.find("/yaml/");
    if (folder != std::string_view::npos) return step.path.substr(folder + std::strlen("/yaml/"));
    return FileName(step.path) == "CMakeLists.txt" ? WithoutPrefix(step.path, "paddle/fluid/")
                                                   : FileName(step.path);
  };
  size_t width = 0;
  for (const Step& step : steps) width = std::max(width, label(step).size());
  std::string text;
  std::string_view last;
  for (const Step& step : steps) {
    const std::string_view name = std::exchange(last, step.path) == step.path ? "" : label(step);
    text += fmt::format("  {}{}  {}\n", paint(Ink::kCyan, name),
                        std::string(width - name.size(), ' '), Printable(step.what));
  }
  return text;
}

std::string PlaceLine(const Location& where, Places& places, const Painter& paint) {
  return where.Known() ? fmt::format("    {}\n", paint(Ink::kFaint, places.Label(where))) : "";
}

std::string PlanAsText(const OperatorPlan& plan, bool with_steps, Places& places,
                       const Painter& paint) {
  using State = OperatorPlan::State;
  const State state = plan.GetState();
  const std::string verdict =
      state == State::kGenerated ? paint(Ink::kGreen, "is generated from YAML already")
      : state == State::kBlocked
          ? paint(Ink::kRed, "cannot migrate: " + Counted(plan.blockers.size(), "blocker"))
      : !with_steps ? paint(Ink::kPlain, "has no blocker of its own")
      : state == State::kReady
          ? paint(Ink::kGreen, "migrates with no loss")
          : paint(Ink::kYellow, "migrates with " + LossCount(plan.losses.size()));
  std::string text = fmt::format(
      "{}{} {}\n", paint(Ink::kBold, TitleOf(*plan.op)),
      plan.gradient_of != nullptr
          ? Printable(fmt::format(", which is the gradient of {},", plan.gradient_of->legacy_name))
          : "",
      verdict);
  if (with_steps) text += StepLines(plan.steps, paint);
  for (const Blocker& blocker : plan.blockers) {
    text += fmt::format("  {} {}\n{}    {} {}\n", paint(Ink::kRed, "blocker:"),
                        Printable(blocker.message), PlaceLine(blocker.where, places, paint),
                        paint(Ink::kGreen, "help:"), Printable(blocker.remedy));
  }
  for (size_t i = 0; with_steps && i < plan.losses.size(); ++i) {
    const Loss& loss = plan.losses[i];
    const std::string subject =
        loss.op == plan.op->legacy_name ? "" : fmt::format("in `{}`, ", loss.op);
    text += fmt::format("  {} {}\n{}", paint(Ink::kYellow, "loss:"),
                        Printable(subject + loss.message), PlaceLine(loss.where, places, paint));
  }
  return text + '\n';
}

}  // namespace

std::string LossCount(size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "loss" : "losses");
}

std::string TitleOf(const Operator& op) {
  return op.name == op.legacy_name ? op.name : fmt::format("{} ({})", op.legacy_name, op.name);
}

std::string MigrationAsText(const Migration& migration, Places& places, const Painter& paint) {
  std::string text;
  const bool blocked = migration.Any(OperatorPlan::State::kBlocked);
  for (const OperatorPlan& plan : migration.operators)
    text += PlanAsText(plan, !blocked, places, paint);
  if (!migration.cleanup.empty())
    text +=
        paint(Ink::kBold, "No longer needed") + '\n' + StepLines(migration.cleanup, paint) + '\n';
  return text;
}

}  // namespace opmigrate
