#include <fmt/format.h>

#include <iostream>
#include <mutex>

#include "cli/commands.h"
#include "report/terminal.h"
#include "report/verification.h"
#include "support/error.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/shell.h"
#include "verify/verifier.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::vector<std::string> ops;
  std::string sdk;
  std::string cases;
  std::string emit;
  std::vector<std::string> required;
  std::string format = "text";
  bool no_gpu = false;
  verify::Options options;
  std::string root;
};

// The options that a repeated run needs too.
std::vector<std::string> LastingOptions(const Arguments& arguments) {
  std::vector<std::string> words = {"--seed", std::to_string(arguments.options.seed)};
  const auto add = [&](const char* option, const std::string& value, std::string_view usual) {
    if (value != usual) words.insert(words.end(), {option, value});
  };
  add("--against", arguments.options.against, "HEAD");
  add("--timeout", std::to_string(arguments.options.timeout_seconds),
      std::to_string(verify::Options().timeout_seconds));
  add("--cases", arguments.cases, "");
  add("--sdk", arguments.sdk, "");
  add("--root", arguments.root, ".");
  if (arguments.no_gpu) words.emplace_back("--no-gpu");
  return words;
}

void Tell(const std::string& message) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  std::cerr << Painter(stderr)(Ink::kFaint, message) << '\n';
}

const Operator& ForwardOperator(const Project& project, const std::string& name) {
  const std::vector<const Operator*> found = project.Resolve(name);
  const Operator& op = *found[0];
  if (op.is_gradient) {
    throw Error(fmt::format("`{}` is a gradient", name), "verifying its forward operator runs it");
  }
  if (op.Schema() == nullptr) {
    throw Error(fmt::format("`{}` has no static operator to verify", name),
                fmt::format("`opmigrate show {}` lists its definitions", name));
  }
  if (found.size() > 1) {
    Tell(fmt::format("note: `{}` is also the YAML name of `{}`", name, found[1]->legacy_name));
  }
  return op;
}

// Only an empty folder or an earlier bundle is written to.
void CheckBundleFolder(const fs::path& folder) {
  if (!fs::exists(folder) || (fs::is_directory(folder) && fs::is_empty(folder))) return;
  if (Contains(TryReadFile(folder / "run.sh").value_or(""), "`opmigrate verify`")) return;
  throw Error(fmt::format("{} exists and is not a bundle", folder.string()),
              "give --emit a new folder");
}

void Emit(const fs::path& folder, const std::vector<verify::Result>& results,
          const verify::Sdk& sdk) {
  std::vector<verify::BundleEntry> entries;
  for (const verify::Result& result : results) Append(entries, result.bundle);
  if (entries.empty()) return Tell("no bundle was written, since nothing was built");
  for (const auto& [name, content] : verify::BundleFiles(entries, sdk))
    WriteFile(folder / name, content);
  Tell("wrote a bundle; run it with: sh " + verify::ShellQuoted((folder / "run.sh").string()));
}

int Verify(Arguments arguments, const Checkout& checkout) {
  const bool needs_gpu = Has(arguments.required, "gpu");
  if (needs_gpu && arguments.no_gpu)
    throw Error("--require gpu and --no-gpu contradict each other");
  if (!arguments.cases.empty() && arguments.ops.size() > 1)
    throw Error("--cases is for one operator at a time");
  if (!arguments.emit.empty()) CheckBundleFolder(arguments.emit);
  arguments.root = checkout.root;
  verify::Options options = arguments.options;
  options.cases = arguments.cases;
  options.gpu = !arguments.no_gpu;
  options.progress = Tell;
  // Objects go to a folder that ends with this run.
  std::optional<ScratchFolder> scratch;
  options.cache = checkout.no_cache ? scratch.emplace().Path() : verify::CacheFolder();

  Workspace& workspace = checkout.Open();
  const Project& project = workspace.Load(workspace.WorkTree());
  std::vector<const Operator*> ops;
  for (const std::string& name : arguments.ops) AddOnce(ops, &ForwardOperator(project, name));
  const verify::Sdk sdk = verify::FindSdk(workspace.Root(), arguments.sdk);
  Tell("linking against " + sdk.description);

  const std::vector<std::string> lasting = LastingOptions(arguments);
  verify::Verifier verifier(project, sdk, options);
  std::vector<verify::Result> results;
  for (const Operator* op : ops) {
    results.push_back(verifier.Verify(*op));
    if (arguments.format == "text") Print(VerificationText(results.back(), lasting));
  }
  if (arguments.format == "json") Print(VerificationJson(results, sdk, lasting));
  if (!arguments.emit.empty()) Emit(arguments.emit, results, sdk);
  const int status = verify::ExitStatus(results, needs_gpu);
  if (needs_gpu && status != verify::ExitStatus(results, false))
    Tell("--require gpu: the GPU kernels did not all run");
  return status;
}

}  // namespace

Subcommand AddVerify(CLI::App& app) {
  constexpr int kLongestTimeout = 86400;
  auto arguments = std::make_shared<Arguments>();
  verify::Options& options = arguments->options;
  std::vector<std::string> dtypes = verify::Dtypes();
  dtypes.emplace_back("all");
  CLI::App* command = app.add_subcommand("verify",
                                         "Build and run an operator's kernels, before and after "
                                         "its migration (runs code from the checkout)");
  command->add_option("OP", arguments->ops, "Legacy or YAML names")->required()->type_name("");
  command
      ->add_option("--against", options.against,
                   "The revision with the old definition (default: HEAD)")
      ->type_name("REV");
  command
      ->add_option("--sdk", arguments->sdk,
                   "A Paddle build folder, or an environment with the official wheel")
      ->type_name("DIR");
  command->add_option("--require", arguments->required, "Fail unless these backends ran")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"cpu", "gpu"}))
      ->type_name("");
  command->add_flag("--no-gpu", arguments->no_gpu, "Do not build the GPU kernels");
  command
      ->add_option("--dtype", options.dtype,
                   "The kernels' dtype (default: float32, if they have it)")
      ->check(CLI::IsMember(dtypes))
      ->type_name("");
  command
      ->add_option("--cases", arguments->cases,
                   "Input to use (default: .opmigrate/cases/OP.yaml, else derived)")
      ->type_name("FILE");
  command->add_option("--case", options.only_case, "Run just this case, after the plain one")
      ->type_name("NAME");
  command->add_option("--seed", options.seed, "Draws other input values (default: 0)");
  command
      ->add_option("--timeout", options.timeout_seconds,
                   "Seconds that each case may take (default: 20)")
      ->check(CLI::Range(1, kLongestTimeout));
  command
      ->add_option("--emit", arguments->emit, "Write a bundle that repeats the run on another host")
      ->type_name("DIR");
  command->add_option("--format", arguments->format, "How to print the result (default: text)")
      ->check(CLI::IsMember({"text", "json"}))
      ->type_name("");
  command->footer(
      "\nExamples:\n  opmigrate verify pad\n  opmigrate verify pad --against develop --dtype all\n"
      "  opmigrate verify pad --emit bundle");
  return {command, [arguments](const Checkout& checkout) { return Verify(*arguments, checkout); }};
}

}  // namespace opmigrate
