#include "report/verification.h"

#include <fmt/format.h>

#include "report/terminal.h"
#include "support/json.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/cases_file.h"
#include "verify/shell.h"

namespace opmigrate {
namespace {

using Strings = std::vector<std::string>;
using verify::BackendResult;
using verify::CaseResult;
using verify::Status;

std::string RepeatCommand(const Strings& options, const std::string& op, const CaseResult& test) {
  Strings words = {"opmigrate", "verify", op, "--case", test.name, "--dtype", test.dtype};
  Append(words, options);
  return Join(Map(words, verify::ShellQuoted), " ");
}

class StageReport {
 public:
  explicit StageReport(const Strings& options) : options_(options), paint_(stdout) {}

  std::string Of(const verify::Result& result) {
    text_ = paint_(Ink::kBold, result.name == result.legacy_name
                                   ? result.name
                                   : fmt::format("{} ({})", result.name, result.legacy_name)) +
            ": " + Printable(result.compared) + "\n";
    Stage("generate", result.generate.status, result.generate.summary);
    for (const std::string& line : result.generate.differences) Detail(Ink::kRed, "differs", line);
    for (const std::string& line : result.generate.unknown) Detail(Ink::kYellow, "unknown", line);
    for (const std::string& line : result.generate.notes) Detail(Ink::kCyan, "note", line);
    Backend(result, result.cpu);
    Backend(result, result.gpu);
    return text_;
  }

 private:
  void Stage(const std::string& name, Status status, std::string_view message) {
    const Ink ink = status == Status::kPassed   ? Ink::kGreen
                    : status == Status::kFailed ? Ink::kRed
                                                : Ink::kYellow;
    Line(fmt::format("  {:<10} {}", name, paint_(ink, fmt::format("{}:", NameOf(status)))),
         message);
  }

  void Detail(Ink ink, std::string_view label, std::string_view message) {
    Line(std::string(kIndent) + paint_(ink, fmt::format("{}:", label)), message);
  }

  void Line(const std::string& head, std::string_view message) {
    std::string lead = head + " ";
    for (std::string_view line : Split(message, '\n')) {
      text_ += lead + Printable(line) + "\n";
      lead = std::string(kIndent) + "  ";
    }
  }

  void Backend(const verify::Result& result, const BackendResult& backend) {
    const std::string device = NameOf(backend.device);
    if (backend.status == Status::kNotBuilt)
      return Stage("build " + device, backend.status, backend.reason);
    Stage("build " + device, Status::kPassed,
          Join(Map(backend.sources, [](const std::string& path) {
            return std::string(WithoutPrefix(path, "paddle/phi/"));
          })));
    std::vector<std::string> kernels;
    for (const CaseResult& test : backend.passed) {
      for (const std::string& kernel : test.kernels) AddOnce(kernels, kernel);
    }
    Stage("run " + device, backend.status,
          backend.status == Status::kPassed
              ? fmt::format("{} of {}", Counted(backend.passed.size(), "case"), Join(kernels))
              : backend.reason);
    if (backend.failed) {
      Detail(Ink::kCyan, "case", backend.failed->name);
      Detail(Ink::kCyan, "input", backend.failed->input);
      Detail(Ink::kCyan, "repeat", RepeatCommand(options_, result.legacy_name, *backend.failed));
      return;
    }
    if (backend.status == Status::kPassed) {
      Detail(Ink::kCyan, "cases", Join(Map(backend.passed, &CaseResult::name), "; "));
      Detail(Ink::kCyan, "compared",
             backend.comparisons.empty() ? "nothing; the kernels only ran"
                                         : Join(backend.comparisons, "; "));
    }
    for (const std::string& note : backend.notes) Detail(Ink::kCyan, "note", note);
    if (!backend.starting_cases.empty()) {
      Detail(Ink::kCyan, "help",
             fmt::format("give valid input in {}, starting from:\n{}",
                         verify::CasesPath(result.legacy_name), backend.starting_cases));
    }
  }

  static constexpr std::string_view kIndent = "             ";

  const Strings& options_;
  Painter paint_;
  std::string text_;
};

Json CaseJson(const CaseResult& test) {
  return {
      {"name", test.name}, {"dtype", test.dtype}, {"input", test.input}, {"kernels", test.kernels}};
}

Json ResultJson(const Strings& options, const verify::Result& result) {
  const verify::GenerateResult& generate = result.generate;
  Json json = {{"name", result.name},
               {"legacy_name", result.legacy_name},
               {"compared", result.compared},
               {"generate",
                {{"status", NameOf(generate.status)},
                 {"summary", generate.summary},
                 {"differences", generate.differences},
                 {"unknown", generate.unknown},
                 {"notes", generate.notes}}}};
  for (const BackendResult* backend : {&result.cpu, &result.gpu}) {
    Json failure;
    if (backend->failed) {
      failure = CaseJson(*backend->failed);
      failure["repeat"] = RepeatCommand(options, result.legacy_name, *backend->failed);
    }
    json[NameOf(backend->device)] = {{"status", NameOf(backend->status)},
                                     {"reason", backend->reason},
                                     {"sources", backend->sources},
                                     {"passed", Map(backend->passed, CaseJson)},
                                     {"failed", failure},
                                     {"comparisons", backend->comparisons},
                                     {"notes", backend->notes},
                                     {"starting_cases", backend->starting_cases}};
  }
  return json;
}

}  // namespace

std::string VerificationText(const verify::Result& result, const Strings& options) {
  return StageReport(options).Of(result);
}

std::string VerificationJson(const std::vector<verify::Result>& results, const verify::Sdk& sdk,
                             const Strings& options) {
  const auto ops = Map(results, [&](const auto& result) { return ResultJson(options, result); });
  return Dump({{"sdk", sdk.description}, {"ops", ops}});
}

}  // namespace opmigrate
