#include "verify/sdk_sources.h"

#include "project/workspace.h"
#include "support/error.h"
#include "support/files.h"
#include "support/git.h"
#include "support/strings.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

std::string PlainText(const fs::path& path) {
  std::string text(WithoutPrefix(ReadFile(path), kByteOrderMark));
  std::erase(text, '\r');
  return text;
}

}  // namespace

SdkSources::SdkSources(const Sdk& sdk, const Project& work_tree, const Project* before)
    : sdk_(sdk), work_tree_(work_tree) {
  if (!sdk.is_release) return;
  Workspace& workspace = work_tree.GetWorkspace();
  try {
    released_ = workspace.Commit(Git(workspace.Root()).Commit(sdk.commit));
  } catch (const Error&) {
    known_ = false;
    if (before != nullptr) released_ = before->GetSnapshot();
  }
}

bool SdkSources::Changed(const std::string& path) const {
  const SnapshotFile* ours = work_tree_.GetSnapshot().Find(path);
  if (ours == nullptr) return false;
  if (!sdk_.is_release) {
    return !fs::exists(sdk_.headers / path) || IsNewerThanBuild(sdk_, path) ||
           HasOtherText(sdk_, work_tree_.GetWorkspace().Root(), path);
  }
  if (!released_) return false;
  const SnapshotFile* theirs = released_->Find(path);
  return theirs == nullptr || theirs->id != ours->id;
}

bool IsNewerThanBuild(const Sdk& sdk, const fs::path& path) {
  return fs::exists(sdk.headers / path) &&
         fs::last_write_time(sdk.headers / path) > fs::last_write_time(sdk.libraries.back());
}

bool HasOtherText(const Sdk& sdk, const fs::path& root, const fs::path& path) {
  return fs::exists(sdk.headers / path) && PlainText(sdk.headers / path) != PlainText(root / path);
}

}  // namespace opmigrate::verify
