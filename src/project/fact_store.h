#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "model/facts.h"
#include "project/cache.h"
#include "project/snapshot.h"
#include "support/hash_map.h"

namespace opmigrate {

// The facts of every version of a file that this run or an earlier one has analyzed. The cache
// holds them in two packs, so that an edit rewrites only the small one.
class FactStore {
 public:
  struct Label {
    std::string_view path;
    ContentId id{};
    uint32_t size = 0;
  };

  explicit FactStore(const Cache& cache);

  // Whether there are facts for this content, though they may rest on headers that have changed.
  bool Knows(const SnapshotFile& file) const;
  // Those of the version that was added last, or null.
  const FileFacts* Latest(std::string_view path);
  // For each of the snapshot's `files`; null where it must be analyzed.
  std::vector<const FileFacts*> Find(const Snapshot& snapshot,
                                     const std::vector<const SnapshotFile*>& files);
  const FileFacts* Add(const SnapshotFile& file, FileFacts facts);
  // Keeps a few versions of each file that the snapshot has or that was read, and drops the rest.
  void Save(const Snapshot& snapshot);

 private:
  struct Version {
    ContentId id{};
    std::string_view bytes;            // Empty until it is saved.
    std::unique_ptr<FileFacts> facts;  // Null until it is asked for.
    bool settled = false;              // It is in the large pack.

    const FileFacts& Decoded(std::string_view path);
  };
  using History = std::vector<Version>;  // Newest first.

  void Unpack(const std::string& name, bool settled);

  const Cache& cache_;
  std::vector<Cache::Blob> packs_;
  HashMap<std::string_view, History> files_;
  std::deque<std::string> encoded_;
  bool changed_ = false;
};

}  // namespace opmigrate
