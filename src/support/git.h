#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/hash.h"

namespace opmigrate {

struct GitFile {
  std::string_view path;  // Interned, and relative to the folder that Git was given.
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

  // The plain files under `paths`, in path order; links and submodules are left out.
  std::vector<GitFile> ListCommit(const std::string& commit,
                                  const std::vector<std::string>& paths) const;
  std::vector<GitFile> ListIndex(const std::vector<std::string>& paths) const;

  // What `commit` has where the index differs from it; with no id where it has no plain file.
  std::vector<GitFile> ListReplaced(const std::string& commit,
                                    const std::vector<std::string>& paths) const;
  // Whether the work tree differs from the revision there.
  bool Differs(const std::string& revision, const std::vector<std::string>& paths) const;
  // Newest first.
  std::vector<std::string> Tags(const std::vector<std::string>& patterns) const;

  // Neither starts git, which would take longer than a warm check. Both hold only where the folder
  // is the top of its repository.
  bool MayBeSparse() const;
  std::filesystem::path IndexFile() const { return OwnFolder() / "index"; }

  // Empty outside a repository.
  std::vector<std::string_view> Tracked(const std::vector<std::string>& paths) const;
  std::vector<std::string_view> Ignored(const std::vector<std::string>& paths) const;

  // A blob over kMostFileBytes is not read: blanks, one more than that, stand for it.
  std::vector<std::string> ReadBlobs(const std::vector<ContentId>& ids) const;

 private:
  std::filesystem::path OwnFolder() const;

  std::filesystem::path folder_;
};

}  // namespace opmigrate
