#include <fmt/format.h>

#include <iostream>
#include <memory>

#include "check/baseline.h"
#include "check/checker.h"
#include "check/novelty.h"
#include "check/screening.h"
#include "cli/commands.h"
#include "cli/writer.h"
#include "report/findings.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

struct CheckOptions {
  CheckRequest request;
  std::string format = "text";
  bool notes = false;
  bool fix = false;
  bool write_baseline = false;
  bool no_baseline = false;
};

bool IsInside(const fs::path& relative) { return !relative.empty() && *relative.begin() != ".."; }

// A path may be given from the current folder or from the root.
std::string FromRoot(const std::string& given, const fs::path& root) {
  for (const fs::path& start : {fs::current_path(), root}) {
    const fs::path relative = fs::weakly_canonical(start / given).lexically_relative(root);
    if (IsInside(relative) && fs::exists(root / relative))
      return std::string(WithoutSuffix(relative.string(), "/"));
  }
  throw Error(fmt::format("{} is not in the checkout at {}", given, root.string()));
}

// Repairs that overlap wait for the next round.
size_t Repair(Workspace& workspace, const CheckRequest& request) {
  constexpr int kMostRounds = 10;
  size_t repaired = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    const Review review = ReviewCheckout(workspace, request);
    const Project& project = *review.project;
    std::vector<Edit> edits;
    for (const Finding& finding : review.findings) {
      const bool free = std::ranges::none_of(finding.fix, [&](const Edit& edit) {
        const Location& ours = edit.where;
        return !project.Facts(ours.path).broken.empty() ||
               std::ranges::any_of(edits, [&](const Edit& other) {
                 return ours.path == other.where.path && ours.begin < other.where.end &&
                        other.where.begin < ours.end;
               });
      });
      if (!free || finding.fix.empty()) continue;
      Append(edits, finding.fix);
      ++repaired;
    }
    if (edits.empty()) break;
    WriteEdits(project, edits);
  }
  return repaired;
}

int WriteBaseline(Workspace& workspace) {
  const Review review = ReviewCheckout(workspace, {.use_baseline = false, .notes = false});
  const Project& project = *review.project;
  const std::vector<Finding>& findings = review.findings;
  if (const Finding* unreadable = Find(findings, kUnreadableRule, &Finding::rule)) {
    throw Error(fmt::format("{} cannot be read, so the baseline would not be whole",
                            unreadable->where.path),
                "repair it first; `opmigrate check` says what is wrong");
  }
  const Location whole{kBaselineFile, 0, static_cast<uint32_t>(project.Text(kBaselineFile).size())};
  WriteEdits(project, {{whole, FormatBaseline(Map(findings, Known))}});
  Print(fmt::format("Wrote {} to {}.\n", Counted(findings.size(), "finding"), kBaselineFile));
  return kFine;
}

int RunCheck(const Checkout& checkout, CheckOptions options) {
  Workspace& workspace = checkout.Open();
  CheckRequest& request = options.request;
  for (std::string& path : request.paths) path = FromRoot(path, workspace.Root());
  request.use_baseline = !options.no_baseline;
  request.notes = options.notes || options.format == "json";
  if (options.fix || options.write_baseline) RestoreInterruptedWrite(workspace.Root());
  if (options.write_baseline) return WriteBaseline(workspace);
  if (options.fix) {
    CheckRequest shown = request;
    shown.notes = options.notes;
    std::cerr << "Repaired " << Counted(Repair(workspace, shown), "finding") << ".\n";
  }

  const Verdict verdict = Check(workspace, request);
  const bool only_new = request.staged || request.since;
  if (options.format == "text") {
    const fs::path folder = fs::current_path().lexically_relative(workspace.Root());
    const Painter paint(stdout);
    Print(FindingsAsText(verdict, IsInside(folder) && folder != "." ? folder : "", paint) +
          Summary(verdict, only_new, paint));
  } else {
    Print(options.format == "json"    ? FindingsAsJson(verdict)
          : options.format == "sarif" ? FindingsAsSarif(verdict)
                                      : FindingsAsAnnotations(verdict));
    std::cerr << Summary(verdict, only_new, Painter(stderr));
  }
  return Has(verdict.diagnostics, Severity::kError, &Diagnostic::severity) ? kFaultFound : kFine;
}

}  // namespace

Subcommand AddCheck(CLI::App& app) {
  auto options = std::make_shared<CheckOptions>();
  CLI::App* command =
      app.add_subcommand("check", "Report where the operators' C++ and YAML disagree");
  CLI::Option* paths = command
                           ->add_option("PATH", options->request.paths,
                                        "Report only what touches these files or folders")
                           ->type_name("");
  CLI::Option* staged =
      command->add_flag("--staged", options->request.staged,
                        "Report what the index has that HEAD has not, breaking changes too");
  CLI::Option* since = command
                           ->add_option("--since", options->request.since,
                                        "The same for the work tree, since it branched from REV")
                           ->type_name("REV")
                           ->excludes(staged);
  CLI::Option* fix =
      command->add_flag("--fix", options->fix, "Make the repairs that are safe")->excludes(staged);
  command->add_option("--format", options->format, "How to print the findings (default: text)")
      ->check(CLI::IsMember({"text", "json", "sarif", "github"}))
      ->type_name("");
  command->add_flag("--notes", options->notes, "Show notes too, as JSON always does");
  command
      ->add_flag("--write-baseline", options->write_baseline,
                 "Record today's findings, so that only later ones are reported")
      ->excludes(staged, since, fix, paths);
  command->add_flag("--no-baseline", options->no_baseline, "Report what the baseline holds too");
  command->footer(
      "\nExamples:\n"
      "  opmigrate check paddle/phi/ops/yaml\n"
      "  opmigrate check --staged\n"
      "  opmigrate check --since origin/develop --format github");
  return {command, [options](const Checkout& checkout) { return RunCheck(checkout, *options); }};
}

}  // namespace opmigrate
