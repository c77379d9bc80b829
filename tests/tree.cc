#include "tests/tree.h"

#include <stdexcept>

#include "support/lists.h"

namespace opmigrate {

namespace fs = std::filesystem;

Tree::Tree(const Files& files) {
  const bool has_layout = std::ranges::any_of(files, [](const auto& file) {
    return file.first.ends_with("/ops.yaml") || file.first.ends_with("/api.yaml");
  });
  if (!has_layout) Write({{"paddle/phi/api/yaml/ops.yaml", ""}});
  Write(files);
}

Files Tree::Fixture(const std::string& name) {
  const fs::path folder = fs::path(OPMIGRATE_SOURCE_DIR) / "tests/fixtures" / name;
  Files files;
  for (const auto& item : fs::recursive_directory_iterator(folder)) {
    if (item.is_regular_file()) files[item.path().lexically_relative(folder)] = ReadFile(item);
  }
  return files;
}

void Tree::Write(const Files& files) const {
  for (const auto& [path, content] : files) WriteFile(Root() / path, content);
}

void Tree::Replace(const std::string& path, const std::string& from, const std::string& to) const {
  std::string content = Read(path);
  const size_t at = content.find(from);
  if (at == std::string::npos) throw std::logic_error(path + " does not hold " + from);
  Write({{path, content.replace(at, from.size(), to)}});
}

std::string Tree::Git(const std::vector<std::string>& arguments) const {
  Command command{{"git", "-c", "user.name=Test", "-c", "user.email=test@example.com"}, Root()};
  command.environment["GIT_CONFIG_GLOBAL"] = "/dev/null";
  Append(command.arguments, arguments);
  const Outcome outcome = Run(command);
  if (outcome.status != 0) throw std::runtime_error(outcome.errors + outcome.output);
  return outcome.output;
}

void Tree::Commit() const {
  if (!fs::exists(Root() / ".git")) Git({"init", "--quiet", "--initial-branch=develop"});
  Git({"add", "--all"});
  Git({"commit", "--quiet", "--allow-empty", "--message=Change"});
}

const Project& Tree::Load() {
  Workspace& workspace = workspaces_.emplace_back(Root(), false);
  return projects_.emplace_back(workspace, workspace.WorkTree());
}

Outcome Tree::Tool(const std::vector<std::string>& arguments,
                   std::map<std::string, std::string> environment) const {
  environment.try_emplace("OPMIGRATE_CACHE_DIR", CacheFolder());
  Command command{{OPMIGRATE_BINARY}, Root(), "", std::move(environment)};
  Append(command.arguments, arguments);
  return Run(command);
}

}  // namespace opmigrate
