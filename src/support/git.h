#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/hash.h"

namespace opmigrate {

struct GitFile {
  std::string path;  // Relative to the folder that Git was given.
  ContentId id;
  bool checked_out = true;  // False where a sparse checkout leaves it out.
};

// Read-only questions to git. Nothing here touches the work tree or the index.
class Git {
 public:
  explicit Git(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Nothing before the first commit.
  std::optional<std::string> Head() const;
  // Both throw an Error that says how to fetch what a shallow clone lacks.
  std::string Commit(const std::string& revision) const;
  std::string MergeBase(const std::string& revision) const;

  // The plain files under `paths`; links and submodules are left out.
  std::vector<GitFile> ListCommit(const std::string& commit,
                                  const std::vector<std::string>& paths) const;
  std::vector<GitFile> ListIndex(const std::vector<std::string>& paths) const;

  // Whether the checkout has sparse patterns. It does not start git, which would take longer than a
  // warm check.
  bool MayBeSparse() const;

  // Empty outside a repository.
  std::vector<std::string> Tracked(const std::vector<std::string>& paths) const;
  std::vector<std::string> Ignored(const std::vector<std::string>& paths) const;

  // A blob over kMostFileBytes is not read: blanks, one more than that, stand for it.
  std::vector<std::string> ReadBlobs(const std::vector<ContentId>& ids) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace opmigrate
