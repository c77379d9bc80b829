#include "rules/rule.h"
#include "rules/shared/shipping.h"

namespace opmigrate::rules {

void UnshippedInclude(const Project& project, Report& report) {
  const std::vector<Shipment>& shipments = Shipments(project);
  for (const SourceFile& file : project.Files()) {
    std::vector<const Shipment*> shipping;
    for (const Shipment& shipment : shipments) {
      if (shipment.IsWhole() && shipment.headers.contains(file.path)) shipping.push_back(&shipment);
    }
    if (shipping.empty()) continue;
    for (const Include& include : file.facts->cpp.includes) {
      // A header that is not in the tree is generated, or a third party's.
      const SourceFile* header =
          include.condition.empty() ? project.Cpp().Included(file.path, include) : nullptr;
      if (header == nullptr) continue;
      const auto lacking = Filter(shipping, [&](const Shipment* shipment) {
        return !shipment->headers.contains(header->path);
      });
      if (lacking.empty()) continue;
      const Draft draft = report.Add(kWarning, "", include.path.where,
                                     "the wheel has `{}`, but not `{}`, which it includes",
                                     file.path.substr(file.path.rfind('/') + 1), header->path);
      for (const Shipment* shipment : lacking)
        draft.Also(shipment->headers.at(file.path)->pattern.where,
                   fmt::format("{} ships it here", shipment->Name()));
      draft.Help("ship the included header too, or drop the include");
    }
  }
}

}  // namespace opmigrate::rules
