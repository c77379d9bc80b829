#include "rules/rule.h"

namespace opmigrate::rules {

const Draft& Draft::Also(const Location& where, std::string message) const {
  if (where.Known() && where != finding_.where && !Has(finding_.related, where, &Word::where))
    finding_.related.push_back({std::move(message), where});
  return *this;
}

const Draft& Draft::Earlier(const Location& where, std::string message) const {
  if (where.Known()) finding_.earlier.push_back({std::move(message), where});
  return *this;
}

const Draft& Draft::InEarlierTree() const {
  finding_.in_earlier_tree = true;
  return *this;
}

const Draft& Draft::Help(std::string help) const {
  finding_.help = std::move(help);
  return *this;
}

const Draft& Draft::Suggest(std::string_view name, const std::vector<std::string>& candidates,
                            std::string otherwise) const {
  const std::vector<std::string> nearest = Nearest(name, candidates);
  return Help(nearest.empty() ? std::move(otherwise)
                              : fmt::format("did you mean `{}`?", nearest[0]));
}

const Draft& Draft::WarnIfNew() const {
  finding_.warns_if_new = true;
  return *this;
}

const Draft& Draft::OfSlots() const {
  finding_.of_slots = true;
  return *this;
}

const Draft& Draft::Fix(Edit edit) const {
  finding_.fix.push_back(std::move(edit));
  return *this;
}

Draft Report::Open(Severity severity, std::string_view op, const Location& where,
                   std::string message) {
  return Draft(findings_.emplace_back(Finding{
      .severity = severity, .op = std::string(op), .message = std::move(message), .where = where}));
}

}  // namespace opmigrate::rules
