#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "project/project.h"
#include "project/workspace.h"
#include "support/files.h"
#include "support/process.h"

namespace opmigrate {

using Files = std::map<std::string, std::string>;

// A Paddle tree in a scratch folder, with a cache of its own.
class Tree {
 public:
  // With no ops.yaml among the files it gets an empty one, in the layout of 2023.
  explicit Tree(const Files& files = {});
  // A copy of a folder under tests/fixtures.
  static Files Fixture(const std::string& name);

  std::filesystem::path Root() const { return scratch_.Path() / "Paddle"; }
  std::filesystem::path CacheFolder() const { return scratch_.Path() / "cache"; }

  std::string Read(const std::string& path) const { return ReadFile(Root() / path); }
  void Write(const Files& files) const;
  // Throws if the file does not hold `from`.
  void Replace(const std::string& path, const std::string& from, const std::string& to) const;

  // Throws if git fails.
  std::string Git(const std::vector<std::string>& arguments) const;
  // Makes the repository on first use.
  void Commit() const;

  // The work tree as it is now, read in this process.
  const Project& Load();
  // Runs the built binary in the tree.
  Outcome Tool(const std::vector<std::string>& arguments,
               std::map<std::string, std::string> environment = {}) const;

 private:
  ScratchFolder scratch_;
  std::deque<Workspace> workspaces_;
  std::deque<Project> projects_;
};

}  // namespace opmigrate
