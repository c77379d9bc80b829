#include "rules/catalog.h"

#include <array>
#include <numeric>
#include <tuple>

#include "rules/rule.h"
#include "rules/shared/change.h"
#include "support/parallel.h"
#include "support/resources.h"

namespace opmigrate {

namespace rules {
#define RULE(id, function) void function(const Project& project, Report& report);
#define CHANGE_RULE(id, function) void function(const Change& change, Report& report);
#define RUNNER_RULE(id)
#include "rules/list.inc"
#undef RULE
#undef CHANGE_RULE
#undef RUNNER_RULE
}  // namespace rules

namespace {

// One fault may show through several of an operator's entries; the gravest report of it stays.
std::vector<Finding> Distinct(std::vector<Finding> findings) {
  auto fault = [](const Finding& item) { return std::tie(item.where, item.message); };
  std::ranges::stable_sort(findings, [&](const Finding& a, const Finding& b) {
    return fault(a) != fault(b) ? fault(a) < fault(b) : a.severity > b.severity;
  });
  auto same = [&](const Finding& a, const Finding& b) { return fault(a) == fault(b); };
  findings.erase(std::unique(findings.begin(), findings.end(), same), findings.end());
  return findings;
}

template <typename Subject>
std::vector<Finding> RunEach(const Subject& subject,
                             void (*Rule::*function)(const Subject&, rules::Report&)) {
  const std::span<const Rule> all = AllRules();
  std::vector<std::vector<Finding>> by_rule(all.size());
  // The last rules take longest, so they start first.
  ParallelFor(all.size(), [&](size_t n) {
    const size_t i = all.size() - 1 - n;
    rules::Report report;
    if (all[i].*function != nullptr) (all[i].*function)(subject, report);
    by_rule[i] = Distinct(report.Take());
    for (Finding& finding : by_rule[i]) finding.rule = all[i].id;
  });
  std::vector<Finding> findings;
  findings.reserve(std::transform_reduce(by_rule.begin(), by_rule.end(), size_t{0}, std::plus(),
                                         std::ranges::size));
  for (auto& some : by_rule) std::ranges::move(some, std::back_inserter(findings));
  return findings;
}

std::vector<Finding> WithLegacyNames(std::vector<Finding> findings, const Project& project) {
  for (Finding& finding : findings) {
    const auto& definitions = project.DefinitionsNamed(finding.op);
    if (!definitions.empty()) finding.legacy_op = definitions[0]->legacy_name;
  }
  return findings;
}

}  // namespace

std::span<const Rule> AllRules() {
  static constexpr std::array kAll = {
#define RULE(id, function) Rule{id, rules::function},
#define CHANGE_RULE(id, function) Rule{id, nullptr, rules::function},
#define RUNNER_RULE(id) Rule{id},
#include "rules/list.inc"
  };
  return kAll;
}

std::vector<std::string> RuleIds() {
  return Map(AllRules(), [](const Rule& rule) { return std::string(rule.id); });
}

std::string_view Rule::Page() const { return ResourceText(fmt::format("rules/{}.md", id)); }

std::string Rule::Summary() const {
  const std::string_view body = Page().substr(Page().find("\n\n") + 2);
  std::string summary(body.substr(0, body.find("\n\n")));
  std::ranges::replace(summary, '\n', ' ');
  return summary;
}

bool Covers(std::string_view pattern, std::string_view rule) {
  return pattern == "*" || pattern == rule ||
         WithoutSuffix(WithoutSuffix(pattern, "*"), "/") == rule.substr(0, rule.find('/'));
}

bool NamesRules(std::string_view pattern) {
  return std::ranges::any_of(AllRules(),
                             [&](const Rule& rule) { return Covers(pattern, rule.id); });
}

std::vector<Finding> RunRules(const Project& project) {
  return WithLegacyNames(RunEach(project, &Rule::check), project);
}

std::vector<Finding> RunChangeRules(const Project& before, const Project& after) {
  return WithLegacyNames(RunEach(rules::Change(before, after), &Rule::compare), before);
}

}  // namespace opmigrate
