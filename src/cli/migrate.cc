#include <fmt/format.h>
#include <unistd.h>

#include <iostream>
#include <memory>

#include "cli/commands.h"
#include "cli/writer.h"
#include "report/migration.h"
#include "report/patch.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

struct MigrateOptions {
  std::vector<std::string> names;
  bool write = false;
  bool accept_losses = false;
};

// A gradient migrates with its forward operator.
const Operator* ForwardOf(const Project& project, const Operator& op) {
  if (op.hand_written == nullptr)
    return op.generated != nullptr ? project.OperatorNamed(op.generated->Root().legacy_name) : &op;
  const HandWritten* root = op.hand_written;
  while (root->forward != nullptr) root = root->forward;
  return project.OperatorNamed(root->schema.name);
}

std::vector<const Operator*> Chosen(const Project& project, const std::vector<std::string>& names,
                                    std::string& notes, const Painter& paint) {
  std::vector<const Operator*> chosen;
  auto note = [&](const std::string& text) {
    notes += fmt::format("{} {}\n\n", paint(Ink::kCyan, "note:"), Printable(text));
  };
  for (const std::string& name : names) {
    const auto meanings =
        Filter(project.Resolve(name), [](const Operator* op) { return op->Schema() != nullptr; });
    const Operator* op = meanings.empty() ? nullptr : ForwardOf(project, *meanings[0]);
    if (op == nullptr || op->Schema() == nullptr) {
      throw Error(fmt::format("`{}` has no static operator, so there is nothing to migrate", name),
                  "`opmigrate status` lists the hand-written operators");
    }
    if (op->is_gradient && op->hand_written != nullptr) {
      throw Error(fmt::format("`{}` is a gradient that no hand-written grad maker makes", name),
                  "gradients migrate with their forward operator");
    }
    if (meanings.size() > 1)
      note(fmt::format("`{}` is also the YAML name of `{}`, which is another operator", name,
                       meanings[1]->legacy_name));
    if (op != meanings[0])
      note(fmt::format("`{}` is a gradient, and goes with `{}`", name, op->legacy_name));
    AddOnce(chosen, op);
  }
  return chosen;
}

int RunMigrate(const Checkout& checkout, const MigrateOptions& options) {
  using State = OperatorPlan::State;
  Workspace& workspace = checkout.Open();
  if (!options.write && HasInterruptedWrite(workspace.Root()))
    throw Error("an earlier `--write` was interrupted, and the tree holds a part of it",
                "run it again: it first puts those files back");
  if (const size_t restored = options.write ? RestoreInterruptedWrite(workspace.Root()).size() : 0;
      restored > 0)
    std::cerr << "Put back " << Counted(restored, "file")
              << " that an interrupted run had changed.\n";

  // Standard output is for the patch alone, unless there is to be none.
  const Painter paint(options.write ? stdout : stderr);
  auto say = [&](const std::string& text) {
    options.write ? Print(text) : void(std::cerr << text);
  };
  const Project& project = workspace.Load(workspace.WorkTree());
  std::string account;
  const Migration migration =
      PlanMigration(project, Chosen(project, options.names, account, paint));
  Places places(project);
  account += MigrationAsText(migration, places, paint);
  if (migration.Any(State::kBlocked)) {
    say(account + paint(Ink::kRed, "Declined.") + " Nothing was changed.\n");
    return kFaultFound;
  }
  if (migration.Any(State::kLossy) && !options.accept_losses) {
    say(account + paint(Ink::kRed, "Declined.") +
        " Nothing was changed. If each loss is one you can live with, add `--accept-losses`.\n");
    return kFaultFound;
  }
  const auto files = ByFile(migration.edits);
  if (files.empty()) {
    say(account + "Nothing to do.\n");
  } else if (options.write) {
    WriteEdits(project, migration.edits);
    say(account + fmt::format("Changed {}.\n", Counted(files.size(), "file")));
  } else {
    const std::string patch = PatchOf(project, migration.edits);
    Print(isatty(STDOUT_FILENO) != 0 ? Highlighted(patch, Painter(stdout)) + '\n' : patch);
    say(account + fmt::format("The patch changes {}; `--write` applies it.\n",
                              Counted(files.size(), "file")));
  }
  return kFine;
}

}  // namespace

Subcommand AddMigrate(CLI::App& app) {
  auto options = std::make_shared<MigrateOptions>();
  CLI::App* command =
      app.add_subcommand("migrate", "Print the patch that moves hand-written operators to YAML");
  command
      ->add_option("OP", options->names,
                   "Legacy names or YAML names; name together those that share classes")
      ->required()
      ->type_name("");
  command->add_flag("--write", options->write, "Apply the patch, to all its files or to none");
  command->add_flag("--accept-losses", options->accept_losses,
                    "Go on even if the generated operator would differ in the ways listed");
  command->footer(
      "\nExamples:\n  opmigrate migrate pad > pad.patch\n  opmigrate migrate pad norm --write "
      "--accept-losses");
  return {command, [options](const Checkout& checkout) { return RunMigrate(checkout, *options); }};
}

}  // namespace opmigrate
