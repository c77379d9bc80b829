#include "rules/shared/shipping.h"

#include "support/strings.h"

namespace opmigrate::rules {

namespace {

std::vector<Shipment> ShipAll(const Project& project) {
  const std::vector<SourceFile>& files = project.Files();
  std::vector<Shipment> shipments;
  for (const SourceFile& script : files) {
    if (script.facts->build.headers.empty()) continue;
    Shipment& shipment = shipments.emplace_back(Shipment{&script});
    for (const HeaderPattern& listed : script.facts->build.headers) {
      const std::string folder = listed.folder + "/";
      const Pattern pattern(listed.pattern.text);
      bool matched = false;
      for (auto file = std::ranges::lower_bound(files, folder, {}, &SourceFile::path);
           file != files.end() && file->path.starts_with(folder); ++file) {
        const size_t name = file->path.rfind('/') + 1;
        if ((name != folder.size() && !listed.recursive) ||
            !pattern.Matches(file->path.substr(name)))
          continue;
        matched = true;
        const HeaderPattern*& known = shipment.headers[file->path];
        if (known == nullptr || known->conditional) known = &listed;
      }
      if (!matched) shipment.unmatched.push_back(&listed);
    }
  }
  return shipments;
}

}  // namespace

const std::vector<Shipment>& Shipments(const Project& project) { return project.Shared<ShipAll>(); }

}  // namespace opmigrate::rules
