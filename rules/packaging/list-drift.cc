#include <map>

#include "rules/rule.h"
#include "rules/shared/shipping.h"

namespace opmigrate::rules {

void ListDrift(const Project& project, Report& report) {
  const std::vector<Shipment>& shipments = Shipments(project);
  for (const Shipment& ours : shipments) {
    for (const Shipment& theirs : shipments) {
      if (!theirs.IsWhole()) continue;
      std::map<const HeaderPattern*, std::vector<std::string>> only_ours;
      for (const auto& [path, listed] : ours.headers) {
        if (!theirs.headers.contains(path))
          only_ours[listed].emplace_back(path.substr(listed->folder.size() + 1));
      }
      for (auto& [listed, names] : only_ours) {
        constexpr size_t kMostNamed = 6;
        std::ranges::sort(names);
        const Draft draft = report.Add(kWarning, "", listed->pattern.where,
                                       "{} ships `{}` from `{}`, but {} does not", ours.Name(),
                                       listed->pattern.text, listed->folder, theirs.Name());
        const size_t count = names.size();
        names.resize(std::min(count, kMostNamed));
        draft
            .Also(theirs.script->facts->build.headers[0].pattern.where,
                  fmt::format("this list lacks {}{}", Listed(names),
                              count > kMostNamed ? ", among others" : ""))
            .Help("the two scripts must build the same wheel");
      }
    }
  }
}

}  // namespace opmigrate::rules
