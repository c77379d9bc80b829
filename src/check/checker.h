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

// The findings behind that verdict, with the trees that they lie in.
struct Review {
  const Project* project = nullptr;
  const Project* before = nullptr;  // Null unless two trees are compared.
  std::vector<Finding> findings;
  Tally tally;
};

Review ReviewCheckout(Workspace& workspace, const CheckRequest& request);

}  // namespace opmigrate
