#pragma once

#include <CLI/CLI.hpp>
#include <string>

// The command line described for other programs, from the definitions that `--help` shows.
namespace opmigrate {

std::string ManPage(const CLI::App& app);
std::string BashCompletion(const CLI::App& app);
std::string ZshCompletion(const CLI::App& app);

}  // namespace opmigrate
