#pragma once

#include <optional>
#include <string>

#include "project/project.h"
#include "verify/options.h"
#include "verify/result.h"
#include "verify/sdk.h"
#include "verify/usage.h"

namespace opmigrate::verify {

// Verifies operators of one work tree. This runs code from the checkout.
class Verifier {
 public:
  // Throws Error if `options.against` names no commit.
  Verifier(const Project& work_tree, Sdk sdk, Options options);

  Result Verify(const Operator& op);

 private:
  std::vector<NamedUsage> UserCases(const Subject& subject) const;

  const Project& work_tree_;
  Sdk sdk_;
  Options options_;
  ObjectCache cache_;
  const Project* before_ = nullptr;  // Null where the tree has no commit.
  std::optional<SdkSources> sdk_sources_;
};

}  // namespace opmigrate::verify
