#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "project/project.h"
#include "verify/sdk.h"

namespace opmigrate::verify {

// Tells which of the checkout's files are not as they were when the SDK was built.
class SdkSources {
 public:
  // `before` stands in, where it is not null, for a wheel whose commit the repository lacks.
  SdkSources(const Sdk& sdk, const Project& work_tree, const Project* before);

  // Whether a file that has not Changed() is sure to be the SDK's.
  bool Known() const { return known_; }
  // False for a file that the checkout does not have.
  bool Changed(const std::string& path) const;

 private:
  const Sdk& sdk_;
  const Project& work_tree_;
  std::optional<Snapshot> released_;
  bool known_ = true;
};

// Whether the file of a build folder's sources was edited after the build.
bool IsNewerThanBuild(const Sdk& sdk, const std::filesystem::path& path);

// Whether the SDK's tree has this file of the checkout with other text. Line ends do not count.
bool HasOtherText(const Sdk& sdk, const std::filesystem::path& root,
                  const std::filesystem::path& path);

}  // namespace opmigrate::verify
