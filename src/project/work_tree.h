#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "project/cache.h"
#include "project/snapshot.h"

namespace opmigrate {

// What a file looked like when it was last hashed.
struct FileStamp {
  struct Status {
    int64_t size = 0;
    int64_t modified = 0;
    int64_t changed = 0;  // Programs can set the modification time, but not this one.
    uint64_t inode = 0;

    bool operator==(const Status&) const = default;
  };

  std::string_view path;  // Interned.
  Status status;
  ContentId id{};
  FileRole role = FileRole::kNone;
  std::optional<bool> tracked;
};

struct Stamps {
  FileStamp::Status index;  // Of git's index, on which `tracked` rests.
  std::vector<FileStamp> files;
};

// Lists the files on disk, less those that git ignores, and follows no link. It reads only those
// that the cache has no stamp for, and hands their contents to `keep` from several threads.
Snapshot ScanWorkTree(const std::filesystem::path& root, const Cache& cache,
                      const std::function<void(const ContentId&, std::string)>& keep);

}  // namespace opmigrate
