#pragma once

#include <string>
#include <vector>

#include "support/json.h"
#include "tests/tree.h"

namespace opmigrate {

// What `check --format json` prints, notes included. Throws if it cannot run.
inline Json CheckAsJson(const Tree& tree, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"check", "--format", "json"});
  const Outcome outcome = tree.Tool(arguments);
  if (outcome.status > 1) throw std::runtime_error(outcome.errors);
  return Json::parse(outcome.output).at("findings");
}

// The errors and warnings, each as `severity rule: message`.
inline std::vector<std::string> Problems(const Tree& tree,
                                         const std::vector<std::string>& arguments = {}) {
  std::vector<std::string> problems;
  for (const Json& finding : CheckAsJson(tree, arguments)) {
    if (finding["severity"] == "note") continue;
    problems.push_back(finding["severity"].get<std::string>() + " " +
                       finding["rule"].get<std::string>() + ": " +
                       finding["message"].get<std::string>());
  }
  return problems;
}

}  // namespace opmigrate
