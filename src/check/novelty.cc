#include "check/novelty.h"

#include <unordered_map>

namespace opmigrate {
namespace {

// A message may name its own file, and stays the same finding when that is renamed.
std::string Identity(const KnownFinding& finding) {
  std::string message = finding.message;
  const std::string file = '`' + finding.path.substr(finding.path.rfind('/') + 1) + '`';
  if (const size_t at = message.find(file); at != std::string::npos) message.erase(at, file.size());
  return finding.rule + '\n' + finding.op + '\n' + message;
}

}  // namespace

KnownFinding Known(const Finding& finding) {
  return {finding.rule, finding.op, finding.message, std::string(finding.where.path),
          finding.severity};
}

size_t RemoveKnown(std::vector<Finding>& findings, const std::vector<KnownFinding>& known) {
  if (known.empty()) return 0;
  std::unordered_map<std::string, std::vector<const KnownFinding*>> unmet;
  for (const KnownFinding& item : known) unmet[Identity(item)].push_back(&item);
  size_t met = 0;
  // Those that stayed in their file are matched first, so that a copy elsewhere is the new one.
  for (const bool same_file : {true, false}) {
    met += std::erase_if(findings, [&](const Finding& finding) {
      std::vector<const KnownFinding*>& candidates = unmet[Identity(Known(finding))];
      const auto match = std::ranges::find_if(candidates, [&](const KnownFinding* item) {
        return item->severity >= finding.severity &&
               (!same_file || item->path == finding.where.path);
      });
      if (match == candidates.end()) return false;
      candidates.erase(match);
      return true;
    });
  }
  return known.size() - met;
}

}  // namespace opmigrate
