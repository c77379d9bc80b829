#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace opmigrate {

struct Command {
  std::vector<std::string> arguments;  // No shell reads them. The first is looked up in PATH.
  std::filesystem::path folder;        // Empty for the current one.
  std::string input;
  std::map<std::string, std::string> environment;  // Added to this process's own.
  std::optional<std::chrono::milliseconds> time_limit;
};

struct Outcome {
  int status = 0;  // 128 plus the signal, if one ended the process.
  int signal = 0;
  bool timed_out = false;
  std::string output;
  std::string errors;
};

// Empty if PATH has no such program.
std::filesystem::path FindProgram(const std::string& name);

// Throws Error if the program cannot be started. Safe to call from several threads.
Outcome Run(const Command& command);

}  // namespace opmigrate
