#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "model/finding.h"
#include "project/project.h"
#include "project/workspace.h"

// What a check of one tree leaves in the cache for the changes that start from that tree.
namespace opmigrate {

// To be called once the rules have run, and before anything else reads the project's text.
KnownTree Summarize(const Project& project, const std::vector<Finding>& findings);

// `key` stands for the tree, and for the settings that its findings were screened by.
std::optional<KnownTree> Recall(const Cache& cache, const std::string& key);
void Remember(const Cache& cache, const std::string& key, const KnownTree& known);

// Whether the rules are sure to find the same in `now` as in `base`, but for places. So it is with
// most changes, which touch only comments and the bodies of kernels.
bool FindsTheSame(Workspace& workspace, const Snapshot& base, const KnownTree& known,
                  const Snapshot& now);

}  // namespace opmigrate
