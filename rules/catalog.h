#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"
#include "project/project.h"

namespace opmigrate {

namespace rules {
class Report;
struct Change;
}  // namespace rules

struct Rule {
  std::string_view id;  // `family/name`
  void (*check)(const Project&, rules::Report&) = nullptr;
  void (*compare)(const rules::Change&, rules::Report&) = nullptr;

  // Markdown, from rules/<family>/<name>.md.
  std::string_view Page() const;
  // The page's first paragraph, on one line.
  std::string Summary() const;
};

std::span<const Rule> AllRules();
std::vector<std::string> RuleIds();
// Whether `pattern` is a rule's id, a family's name or `*`, and covers the rule.
bool Covers(std::string_view pattern, std::string_view rule);
bool NamesRules(std::string_view pattern);

// Both give their findings in the order of their places.
std::vector<Finding> RunRules(const Project& project);
std::vector<Finding> RunChangeRules(const Project& before, const Project& after);

}  // namespace opmigrate
