#include "check/screening.h"

#include <set>

#include "rules/catalog.h"
#include "rules/rule.h"

namespace opmigrate {
namespace {

using Used = std::set<const Word*>;

// A comment on either side of a disagreement accepts it.
bool IsSuppressed(const Project& project, const Finding& finding, Used& used) {
  std::vector<Location> places = Map(finding.related, &Word::where);
  if (!finding.in_earlier_tree) places.push_back(finding.where);
  bool suppressed = false;
  for (const Location& place : places) {
    for (const Suppression& suppression : project.Facts(place.path).suppressions) {
      if (suppression.reason.empty() ||
          !suppression.covers.Holds({place.path, place.begin, place.begin}))
        continue;
      for (const Word& rule : suppression.rules) {
        if (!Covers(rule.text, finding.rule)) continue;
        used.insert(&rule);
        suppressed = true;
      }
    }
  }
  return suppressed;
}

std::vector<Finding> BadSuppressions(const Project& project, const Settings& settings,
                                     const Used& used) {
  rules::Report report;
  auto check_use = [&](const Word& rule, std::string_view sort) {
    // Only a comparison with an earlier tree draws breaking changes.
    if (!used.contains(&rule) && !rule.text.starts_with("breaking"))
      report
          .Add(rules::kWarning, "", rule.where, "this {} of `{}` meets no finding", sort, rule.text)
          .Help("remove it");
  };
  for (const SourceFile& file : project.Files()) {
    for (const Suppression& suppression : file.facts->suppressions) {
      if (suppression.rules.empty() || suppression.reason.empty()) {
        report
            .Add(rules::kError, "", suppression.where,
                 "this suppression has no {}, so it is ignored",
                 suppression.rules.empty() ? "rule" : "reason")
            .Help("write `opmigrate: ignore[family/rule] why it is fine`");
        continue;
      }
      for (const Word& rule : suppression.rules) {
        if (NamesRules(rule.text)) {
          check_use(rule, "suppression");
        } else {
          report.Add(rules::kError, "", rule.where, "there is no rule `{}`", rule.text)
              .Suggest(rule.text, RuleIds(), "`opmigrate explain` lists the rules");
        }
      }
    }
  }
  for (const Settings::Exception& exception : settings.exceptions)
    check_use(exception.rule, "exception");
  std::vector<Finding> findings = report.Take();
  for (Finding& finding : findings) finding.rule = "source/bad-suppression";
  return findings;
}

}  // namespace

size_t Screen(const Project& project, const Settings& settings, bool whole,
              std::vector<Finding>& findings) {
  Used used;
  size_t accepted = 0;
  std::erase_if(findings, [&](const Finding& finding) {
    if (finding.rule == kUnreadableRule) return false;
    bool excepted = IsSuppressed(project, finding, used);
    for (const Settings::Exception& exception : settings.exceptions) {
      if (!exception.Accepts(finding)) continue;
      used.insert(&exception.rule);
      excepted = true;
    }
    accepted += excepted && finding.severity != Severity::kNote ? 1 : 0;
    return excepted;
  });
  if (whole) Append(findings, BadSuppressions(project, settings, used));
  const Settings paths_only{.excluded = settings.excluded};
  std::vector<Finding> kept;
  kept.reserve(findings.size());
  for (Finding& finding : findings) {
    const auto level = (finding.rule == kUnreadableRule ? paths_only : settings).LevelOf(finding);
    if (!level) continue;
    finding.warns_if_new =
        finding.warns_if_new && !Has(settings.levels, finding.rule, &Settings::Level::rules);
    finding.severity = *level;
    kept.push_back(std::move(finding));
  }
  findings = std::move(kept);
  return accepted;
}

}  // namespace opmigrate
