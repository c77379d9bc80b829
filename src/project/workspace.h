#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "model/edit.h"
#include "project/cache.h"
#include "project/fact_store.h"
#include "project/snapshot.h"

namespace opmigrate {

class Project;

// The nearest folder from `start` upwards that holds a Paddle tree. Throws Error if there is none.
std::filesystem::path FindRoot(const std::filesystem::path& start);

// One checkout: its snapshots, their contents and their facts. It writes only to the cache.
class Workspace {
 public:
  Workspace(const std::filesystem::path& root, bool use_cache);

  const std::filesystem::path& Root() const { return root_; }
  const Cache& GetCache() const { return cache_; }

  Snapshot WorkTree();
  Snapshot Index();
  // `commit` is an id, as Git::Commit gives it.
  Snapshot Commit(const std::string& commit);
  // What makes the index into that commit, for Snapshot::With. It is quicker than Commit.
  std::vector<SnapshotFile> Unstaging(const std::string& commit);
  // Edits of files that opmigrate does not read are left out.
  Snapshot Edited(const Snapshot& snapshot, const std::vector<Edit>& edits);

  // Valid as long as the workspace.
  const Project& Load(Snapshot snapshot);

  // Valid as long as the workspace. Throws Error if the file has changed and git has no copy.
  std::string_view Read(const SnapshotFile& file);
  // Reads many at once, which is much faster than one by one.
  void Fetch(const std::vector<const SnapshotFile*>& files);
  // For each of `files`, which are the snapshot's and in its order, and valid as long as the
  // workspace.
  std::vector<const FileFacts*> Facts(const Snapshot& snapshot,
                                      const std::vector<const SnapshotFile*>& files);
  std::vector<const FileFacts*> Facts(const Snapshot& snapshot);

 private:
  std::vector<FileFacts> AnalyzeFiles(const Snapshot& snapshot,
                                      const std::vector<const SnapshotFile*>& files,
                                      const std::vector<const FileFacts*>& earlier);
  void Keep(const ContentId& id, std::string content);
  const std::string* Kept(const ContentId& id);

  std::filesystem::path root_;
  Cache cache_;
  std::mutex contents_mutex_;
  std::map<ContentId, std::string> contents_;
  std::mutex facts_mutex_;
  std::optional<FactStore> facts_;
  std::vector<std::shared_ptr<const Project>> projects_;
};

}  // namespace opmigrate
