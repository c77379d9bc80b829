#pragma once

#include <fmt/format.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.h"
#include "project/project.h"
#include "support/lists.h"
#include "support/strings.h"

// What a rule is written with.
namespace opmigrate::rules {

// A finding that is being written. Valid until the report gets another.
class Draft {
 public:
  explicit Draft(Finding& finding) : finding_(finding) {}

  // The other side of the disagreement. An unknown place is left out.
  const Draft& Also(const Location& where, std::string message) const;
  // For a change rule: a place in the tree as it was, and the finding's own place being one.
  const Draft& Earlier(const Location& where, std::string message) const;
  const Draft& InEarlierTree() const;
  const Draft& Help(std::string help) const;
  // Offers the candidate that `name` may be a misspelling of, or else gives `otherwise`.
  const Draft& Suggest(std::string_view name, const std::vector<std::string>& candidates,
                       std::string otherwise = "") const;
  const Draft& WarnIfNew() const;
  const Draft& OfSlots() const;
  // Only for the one safe repair.
  const Draft& Fix(Edit edit) const;

 private:
  Finding& finding_;
};

class Report {
 public:
  template <typename... Parts>
  Draft Add(Severity severity, std::string_view op, const Location& where,
            fmt::format_string<const Parts&...> message, const Parts&... parts) {
    return Open(severity, op, where, fmt::format(message, parts...));
  }

  std::vector<Finding> Take() { return std::move(findings_); }

 private:
  Draft Open(Severity severity, std::string_view op, const Location& where, std::string message);

  std::vector<Finding> findings_;
};

using enum Severity;

inline Severity ErrorIf(bool certain) { return certain ? kError : kWarning; }

}  // namespace opmigrate::rules
