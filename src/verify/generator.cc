#include "verify/generator.h"

#include <fmt/format.h>

#include "support/files.h"
#include "support/hash.h"
#include "support/lists.h"
#include "support/process.h"
#include "support/strings.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolder = "paddle/fluid/operators/generator/";
constexpr std::chrono::minutes kTimeLimit(5);

// The entry, its gradients, and the operators that those invoke. The whole files would take the
// generator half a minute.
void Collect(const Project& project, const Definition& definition,
             std::vector<const Definition*>& entries) {
  if (Has(entries, &definition)) return;
  entries.push_back(&definition);
  for (const Word& name : {definition.op->backward, definition.op->invoke.name}) {
    for (const Definition* other : project.Visible(definition, name.text)) {
      if (other->family == definition.family) Collect(project, *other, entries);
    }
  }
}

std::map<std::string, std::string> InputFiles(const Project& project, const Definition& forward) {
  std::map<std::string, std::string> files;
  for (const SourceFile& file : project.Files()) {
    if (file.role == FileRole::kGenerator && file.path.starts_with(kFolder)) {
      files.emplace(file.path.substr(kFolder.size()), project.Text(file.path));
    }
  }
  files["compat.yaml"] = project.Text(project.GetLayout().compat);
  files["version.yaml"] = project.Text(project.GetLayout().version);
  files["backward.yaml"] = "";
  std::vector<const Definition*> entries;
  Collect(project, forward, entries);
  for (const Definition* entry : entries) {
    const Location& extent = entry->op->entry.extent;
    files[entry->is_backward ? "backward.yaml" : "forward.yaml"] += fmt::format(
        "{}\n", project.Text(extent.path).substr(extent.begin, extent.end - extent.begin));
  }
  return files;
}

std::string FindPython(const std::vector<std::string>& pythons) {
  for (const std::string& python : pythons) {
    if (FindProgram(python).empty()) continue;
    if (Run({.arguments = {python, "-c", "import yaml, jinja2"}, .folder = "/"}).status == 0)
      return python;
  }
  return "";
}

// The last lines of a Python traceback, which hold the message.
std::string LastLines(const Outcome& outcome) {
  if (outcome.timed_out) return "it did not finish";
  const std::vector<std::string_view> lines = Split(outcome.errors, '\n');
  auto first = lines.end();
  while (first != lines.begin() && !first[-1].starts_with("  ")) --first;
  return Join({first, lines.end()}, " ");
}

}  // namespace

bool HasGenerator(const Project& project) {
  return project.GetSnapshot().Find(fmt::format("{}generate_op.py", kFolder)) != nullptr;
}

Generated RunGenerator(const Project& project, const Definition& forward,
                       const std::vector<std::string>& pythons, const Options& options) {
  if (!forward.family->space.empty()) {
    return {.cannot_run =
                fmt::format("{} operators have a generator of their own", forward.family->space)};
  }
  const std::map<std::string, std::string> files = InputFiles(project, forward);
  std::string key;
  for (const auto& [name, content] : files) key += name + ToHex(IdOf(content));
  const fs::path kept = options.cache / "generated" / ToHex(IdOf(key));
  const auto operators = TryReadFile(kept / "op.cc");
  const auto signatures = TryReadFile(kept / "sig.cc");
  if (operators && signatures) return {.operators = *operators, .signatures = *signatures};

  const std::string python = FindPython(pythons);
  if (python.empty()) {
    return {.cannot_run =
                "Paddle's generator needs PyYAML and Jinja2: python3 -m pip install pyyaml jinja2"};
  }
  options.progress("running Paddle's generator");
  const ScratchFolder scratch;
  for (const auto& [name, content] : files) WriteFile(scratch.Path() / name, content);
  const std::vector<std::vector<std::string>> commands = {
      {python, "parse_op.py", "--op_yaml_path", "forward.yaml", "--output_path", "forward.parsed"},
      {python, "parse_op.py", "--op_yaml_path", "backward.yaml", "--output_path", "backward.parsed",
       "--backward"},
      {python, "cross_validate.py", "--forward_yaml_paths", "forward.parsed",
       "--backward_yaml_paths", "backward.parsed"},
      {python, "generate_op.py", "--ops_yaml_path", "forward.parsed", "--backward_yaml_path",
       "backward.parsed", "--op_compat_yaml_path", "compat.yaml", "--op_version_yaml_path",
       "version.yaml", "--output_op_path", "op.cc", "--output_arg_map_path", "sig.cc"}};
  for (const std::vector<std::string>& command : commands) {
    const Outcome outcome =
        Run({.arguments = command, .folder = scratch.Path(), .time_limit = kTimeLimit});
    if (outcome.status != 0)
      return {.error = fmt::format("{}: {}", command[1], LastLines(outcome))};
  }
  Generated generated{.operators = TryReadFile(scratch.Path() / "op.cc").value_or(""),
                      .signatures = TryReadFile(scratch.Path() / "sig.cc").value_or("")};
  WriteFile(kept / "op.cc", generated.operators);
  WriteFile(kept / "sig.cc", generated.signatures);
  return generated;
}

}  // namespace opmigrate::verify
