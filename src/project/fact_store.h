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

// The facts of every version of a file that this run or an earlier one has analyzed.
class FactStore {
 public:
  struct Label {
    std::string path;
    ContentId id{};
    uint32_t size = 0;
  };

  explicit FactStore(const Cache& cache);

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
  };
  struct History {
    std::vector<Version> versions;  // Newest first.
    bool wanted = false;
  };

  const Cache& cache_;
  std::string pack_;
  std::vector<Label> labels_;
  std::unordered_map<std::string_view, History> files_;
  std::deque<std::string> encoded_;
  bool changed_ = false;
};

}  // namespace opmigrate
