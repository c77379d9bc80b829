#include "report/status.h"

#include <iostream>
#include <memory>

#include "cli/commands.h"

namespace opmigrate {

Subcommand AddStatus(CLI::App& app) {
  auto format = std::make_shared<std::string>("text");
  auto all = std::make_shared<bool>();
  CLI::App* command = app.add_subcommand(
      "status", "List the hand-written operators, and what keeps each from migrating");
  command->add_option("--format", *format, "How to print the list (default: text)")
      ->check(CLI::IsMember({"text", "json", "markdown"}))
      ->type_name("");
  command->add_flag("--all", *all, "List the generated operators too, as JSON always does");
  command->footer(
      "\nExamples:\n  opmigrate status\n  opmigrate status --format markdown > tracking.md");
  return {
      command, [format, all](const Checkout& checkout) {
        Workspace& workspace = checkout.Open();
        const Project& project = workspace.Load(workspace.WorkTree());
        const std::vector<OperatorPlan> plans = SurveyMigrations(project);
        Places places(project);
        if (*format == "text") {
          Print(StatusAsText(plans, *all, Painter(stdout)));
        } else {
          Print(*format == "json" ? StatusAsJson(plans, places) : StatusAsMarkdown(plans, *all));
          std::cerr << StatusSummary(plans, Painter(stderr));
        }
        // Operators may be missing from the list, so it must not pass for whole.
        int status = kFine;
        for (const SourceFile& file : project.Files()) {
          if (file.facts->broken.empty() ||
              (file.role != FileRole::kOperator && !IsYaml(file.role)))
            continue;
          const Word& fault = file.facts->broken[0];
          std::cerr << Printable(places.Label(fault.where)) << ": "
                    << Painter(stderr)(Ink::kRed, "error:")
                    << " this file cannot be read, so the list may not be whole: "
                    << Printable(fault.text) << '\n';
          status = kFaultFound;
        }
        return status;
      }};
}

}  // namespace opmigrate
