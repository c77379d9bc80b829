#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/finding.h"
#include "project/project.h"
#include "project/workspace.h"

namespace opmigrate {

struct CheckRequest {
  std::vector<std::string> paths;  // Relative to the root; none stands for everything.
  bool staged = false;
  std::optional<std::string> since;
  bool use_baseline = true;
  bool notes = true;  // Otherwise they are only counted.
};

// What `check` prints. An unchanged tree is answered from the cache.
Verdict Check(Workspace& workspace, const CheckRequest& request);

// The findings behind that verdict, for one who has the tree loaded. Adds to `tally`.
std::vector<Finding> FindingsOf(const Project& project, const CheckRequest& request, Tally& tally);

}  // namespace opmigrate
