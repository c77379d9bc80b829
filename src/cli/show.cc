#include <memory>

#include "cli/commands.h"
#include "report/operator.h"
#include "support/lists.h"

namespace opmigrate {
namespace {

struct ShowOptions {
  std::string name;
  std::string format;
  bool all = false;
  bool kernels = false;
};

void ShowKernels(const Project& project, bool json) {
  auto kernels = Map(project.Kernels(), [](const Kernel& kernel) { return &kernel; });
  std::ranges::stable_sort(kernels, {}, &Kernel::name);
  Places places(project);
  if (json) return Print(Dump(KernelsAsJson(kernels, places)));
  for (const std::string& line : KernelsAsLines(kernels)) Print(Printable(line) + '\n');
}

void ShowOperators(const Project& project, const ShowOptions& options) {
  std::vector<std::vector<const Operator*>> shown;
  if (options.all) {
    for (const auto& [legacy_name, op] : project.Operators()) shown.push_back({&op});
  } else {
    shown.push_back(project.Resolve(options.name));
  }
  Places places(project);
  if (options.format == "json") {
    const Json list =
        Map(shown, [&](const auto& meanings) { return OperatorAsJson(project, meanings, places); });
    return Print(Dump(options.all ? list : list[0]));
  }
  for (const std::vector<const Operator*>& meanings : shown)
    Print(OperatorAsText(project, meanings, places, Painter(stdout)) + (options.all ? "\n" : ""));
}

}  // namespace

Subcommand AddShow(CLI::App& app) {
  auto options = std::make_shared<ShowOptions>();
  CLI::App* command =
      app.add_subcommand("show", "Show an operator's C++ beside its YAML, with its kernels");
  CLI::Option* name =
      command->add_option("OP", options->name, "Its legacy name or its YAML name")->type_name("");
  CLI::Option* all = command
                         ->add_flag("--all", options->all,
                                    "Show every operator, gradients too; in JSON, as a list")
                         ->excludes(name);
  command->add_flag("--kernels", options->kernels, "List every kernel registration instead")
      ->excludes(name, all);
  command->add_option("--format", options->format, "How to print it (default: text)")
      ->check(CLI::IsMember({"text", "json"}))
      ->type_name("");
  command->footer("\nExamples:\n  opmigrate show transpose2\n  opmigrate show pad --format json");
  command->callback([options] {
    if (options->name.empty() && !options->all && !options->kernels) throw CLI::RequiredError("OP");
  });
  return {command, [options](const Checkout& checkout) {
            Workspace& workspace = checkout.Open();
            const Project& project = workspace.Load(workspace.WorkTree());
            if (options->kernels) {
              ShowKernels(project, options->format == "json");
            } else {
              ShowOperators(project, *options);
            }
            return kFine;
          }};
}

}  // namespace opmigrate
