#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "project/workspace.h"

namespace opmigrate {

// Exit statuses.
inline constexpr int kFine = 0;
inline constexpr int kFaultFound = 1;
inline constexpr int kCouldNotRun = 2;

// The options that every command takes.
struct Checkout {
  std::string root = ".";
  bool no_cache = false;

  // The workspace lives as long as the process, whose end frees it far faster than destructors.
  Workspace& Open() const;
};

struct Subcommand {
  CLI::App* app;
  std::function<int(const Checkout&)> run;  // Returns the exit status.
};

// Each adds its subcommand and that one's own options to `app`.
Subcommand AddCheck(CLI::App& app);
Subcommand AddShow(CLI::App& app);
Subcommand AddExplain(CLI::App& app);
Subcommand AddStatus(CLI::App& app);
Subcommand AddMigrate(CLI::App& app);
Subcommand AddVerify(CLI::App& app);

}  // namespace opmigrate
