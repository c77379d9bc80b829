#include "report/status.h"

#include <fmt/format.h>

#include <array>

#include "report/migration.h"
#include "support/json.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using State = OperatorPlan::State;

struct StateWords {
  State state;
  std::string_view name;
  std::string_view meaning;
  Ink ink;
};

constexpr std::array<StateWords, 4> kStates = {{
    {State::kGenerated, "generated", "from YAML", Ink::kBlue},
    {State::kReady, "ready", "`opmigrate migrate OP` loses nothing", Ink::kGreen},
    {State::kLossy, "lossy",
     "`opmigrate migrate OP` lists the losses, and `--accept-losses` goes on", Ink::kYellow},
    {State::kBlocked, "blocked", "`opmigrate migrate OP` says what to do first", Ink::kRed},
}};

std::vector<const OperatorPlan*> PlansIn(const std::vector<OperatorPlan>& plans, State state) {
  std::vector<const OperatorPlan*> found;
  for (const OperatorPlan& plan : plans) {
    if (plan.GetState() == state) found.push_back(&plan);
  }
  return found;
}

// A few words for each kind of blocker, or else of loss.
std::string Obstacles(const OperatorPlan& plan) {
  std::vector<std::string> labels;
  for (const Blocker& blocker : plan.blockers) AddOnce(labels, blocker.label);
  for (size_t i = 0; plan.blockers.empty() && i < plan.losses.size(); ++i)
    AddOnce(labels, plan.losses[i].label);
  return Join(labels);
}

std::string MarkdownCell(std::string_view text) {
  std::string cell;
  for (const char c : Printable(text))
    cell += Contains("\\|`*[]<>&@#~", {&c, 1}) ? std::string{'\\', c} : std::string(1, c);
  return cell;
}

std::string MarkdownCode(std::string_view name) {
  return IsIdentifier(name) ? fmt::format("`{}`", name) : MarkdownCell(name);
}

Json WithPlace(Json item, const Location& where, Places& places) {
  if (!where.Known()) return item;
  const Place place = places.Of(where);
  item.update({{"path", place.path}, {"line", place.line}, {"column", place.column}});
  return item;
}

}  // namespace

std::string StatusSummary(const std::vector<OperatorPlan>& plans, const Painter& paint) {
  const std::vector<std::string> counts = Map(kStates, [&](const StateWords& words) {
    return paint(words.ink, fmt::format("{} {}", PlansIn(plans, words.state).size(), words.name));
  });
  return fmt::format("{}: {}.\n", Counted(plans.size(), "static operator"), Join(counts));
}

std::string StatusAsText(const std::vector<OperatorPlan>& plans, bool all, const Painter& paint) {
  std::string text;
  for (const StateWords& words : kStates) {
    const std::vector<const OperatorPlan*> group = PlansIn(plans, words.state);
    if (group.empty() || (words.state == State::kGenerated && !all)) continue;
    text +=
        fmt::format("{} {}\n", paint(words.ink, fmt::format("{} {}:", group.size(), words.name)),
                    paint(Ink::kFaint, words.meaning));
    size_t width = 0;
    for (const OperatorPlan* plan : group) width = std::max(width, TitleOf(*plan->op).size());
    for (const OperatorPlan* plan : group) {
      const std::string title = TitleOf(*plan->op);
      const std::string obstacles = Obstacles(*plan);
      text += fmt::format("  {}{}{}\n", paint(Ink::kBold, title),
                          std::string(obstacles.empty() ? 0 : width + 2 - title.size(), ' '),
                          Printable(obstacles));
    }
    text += '\n';
  }
  return text + StatusSummary(plans, paint);
}

std::string StatusAsMarkdown(const std::vector<OperatorPlan>& plans, bool all) {
  const size_t generated = PlansIn(plans, State::kGenerated).size();
  std::string text =
      fmt::format("{} of {} {} generated from YAML.\n\n", generated,
                  Counted(plans.size(), "static operator"), generated == 1 ? "is" : "are");
  text +=
      "| No. | Operator | YAML name | File | State | Blockers or losses | Assignee | PR "
      "|\n|---|---|---|---|---|---|---|---|\n";
  size_t number = 0;
  for (const StateWords& words : kStates) {
    if (words.state == State::kGenerated && !all) continue;
    for (const OperatorPlan* plan : PlansIn(plans, words.state)) {
      const Operator& op = *plan->op;
      const std::string_view path = op.hand_written != nullptr
                                        ? op.hand_written->registration->extent.path
                                        : op.generated->Where().path;
      text += fmt::format("| {} | {} | {} | {} | {} | {} | | |\n", ++number,
                          MarkdownCode(op.legacy_name),
                          op.definitions.empty() ? "" : MarkdownCode(op.name),
                          MarkdownCell(WithoutPrefix(path, "paddle/fluid/operators/")), words.name,
                          MarkdownCell(Obstacles(*plan)));
    }
  }
  return text;
}

std::string StatusAsJson(const std::vector<OperatorPlan>& plans, Places& places) {
  Json ops = Json::array();
  for (const OperatorPlan& plan : plans) {
    Json item = {{"name", plan.op->name},
                 {"legacy_name", plan.op->legacy_name},
                 {"state", Find(kStates, plan.GetState(), &StateWords::state)->name}};
    item = WithPlace(std::move(item), plan.op->Schema()->where, places);
    item["blockers"] = Map(plan.blockers, [&](const Blocker& blocker) {
      return WithPlace(
          {{"label", blocker.label}, {"message", blocker.message}, {"remedy", blocker.remedy}},
          blocker.where, places);
    });
    item["losses"] =
        Map(plan.blockers.empty() ? plan.losses : std::vector<Loss>(), [&](const Loss& loss) {
          return WithPlace({{"label", loss.label}, {"op", loss.op}, {"message", loss.message}},
                           loss.where, places);
        });
    ops.push_back(std::move(item));
  }
  return Dump({{"ops", std::move(ops)}});
}

}  // namespace opmigrate
