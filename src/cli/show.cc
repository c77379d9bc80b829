#include <memory>

#include "cli/commands.h"
#include "report/operator.h"

namespace opmigrate {

Subcommand AddShow(CLI::App& app) {
  auto names = std::make_shared<std::vector<std::string>>();
  auto format = std::make_shared<std::string>();
  auto all = std::make_shared<bool>();
  CLI::App* command =
      app.add_subcommand("show", "Show an operator's C++ beside its YAML, with its kernels");
  CLI::Option* name = command->add_option("OP", *names, "Its legacy name or its YAML name")
                          ->type_name("")
                          ->expected(0, 1);
  command->add_flag("--all", *all, "Show every operator, gradients too; in JSON, as a list")
      ->excludes(name);
  command->add_option("--format", *format, "How to print it (default: text)")
      ->check(CLI::IsMember({"text", "json"}))
      ->type_name("");
  command->footer("\nExamples:\n  opmigrate show transpose2\n  opmigrate show pad --format json");
  command->callback([names, all] {
    if (names->empty() && !*all) throw CLI::RequiredError("OP");
  });
  return {
      command, [names, format, all](const Checkout& checkout) {
        Workspace& workspace = checkout.Open();
        const Project& project = workspace.Load(workspace.WorkTree());
        std::vector<std::vector<const Operator*>> shown;
        if (*all) {
          for (const auto& [legacy_name, op] : project.Operators()) shown.push_back({&op});
        } else {
          shown.push_back(project.Resolve(names->front()));
        }
        Places places(project);
        Json list = Json::array();
        for (const std::vector<const Operator*>& meanings : shown) {
          if (*format == "json") {
            list.push_back(OperatorAsJson(project, meanings, places));
          } else {
            Print(OperatorAsText(project, meanings, places, Painter(stdout)) + (*all ? "\n" : ""));
          }
        }
        if (*format == "json") Print(Dump(*all ? list : list[0]));
        return kFine;
      }};
}

}  // namespace opmigrate
