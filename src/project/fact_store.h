#pragma once

#include <deque>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/facts.h"
#include "project/cache.h"
#include "project/snapshot.h"

namespace opmigrate {

// The facts of every version of a file that this run or an earlier one has analyzed. The cache
// holds them in two packs, so that an edit rewrites only the small one.
class FactStore {
 public:
  struct Label {
    std::string path;
    ContentId id{};
    uint32_t size = 0;
  };

  explicit FactStore(const Cache& cache);

  // Whether there are facts for this content, though they may rest on headers that have changed.
  bool Knows(const SnapshotFile& file) const;
  // Those of the version that was added last, or null.
  const FileFacts* Latest(std::string_view path);
  // By the snapshot's files; null where the file must be analyzed.
  std::vector<const FileFacts*> Find(const Snapshot& snapshot);
  const FileFacts* Add(const SnapshotFile& file, FileFacts facts);
  // Keeps a few versions of each file that was asked for, and drops the rest.
  void Save();

 private:
  struct Version {
    ContentId id{};
    std::string_view bytes;            // Empty until it is saved.
    std::unique_ptr<FileFacts> facts;  // Null until it is asked for.
    bool settled = false;              // It is in the large pack.

    const FileFacts& Decoded(std::string_view path);
  };
  struct History {
    std::vector<Version> versions;  // Newest first.
    bool wanted = false;
  };

  void Unpack(const std::string& name, bool settled);

  const Cache& cache_;
  std::vector<Cache::Blob> packs_;
  std::deque<std::vector<Label>> labels_;
  std::unordered_map<std::string_view, History> files_;
  std::deque<std::string> encoded_;
  bool changed_ = false;
};

}  // namespace opmigrate
