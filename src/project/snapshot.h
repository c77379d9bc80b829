#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "model/knowledge.h"
#include "support/hash.h"

namespace opmigrate {

struct SnapshotFile {
  std::string_view path;  // Interned.
  ContentId id{};         // Zero for a link, or a file that cannot be opened.
  FileRole role = FileRole::kNone;
};

// The files that matter of a work tree, an index or a commit. A Workspace holds their contents.
struct Snapshot {
  std::vector<SnapshotFile> files;  // Sorted by path.
  bool transient = false;  // It will not be asked for again, so its facts stay out of the cache.

  const SnapshotFile* Find(std::string_view path) const {
    const auto found = std::ranges::lower_bound(files, path, {}, &SnapshotFile::path);
    return found != files.end() && found->path == path ? &*found : nullptr;
  }
  // Of all paths and contents, for keys of the cache.
  std::string Digest() const;
  // A change with no id removes its file.
  Snapshot With(std::vector<SnapshotFile> changes) const;
};

// Null if the snapshot is no Paddle tree.
inline const Layout* FindLayout(const Snapshot& snapshot) {
  for (const Layout& layout : Layouts()) {
    if (std::ranges::any_of(layout.markers,
                            [&](std::string_view marker) { return snapshot.Find(marker); }))
      return &layout;
  }
  return nullptr;
}

}  // namespace opmigrate
