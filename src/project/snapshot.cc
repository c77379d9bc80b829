#include "project/snapshot.h"

#include "support/lists.h"

namespace opmigrate {

std::string Snapshot::Digest() const {
  constexpr size_t kUsualFileBytes = 100;
  std::string text;
  text.reserve(files.size() * kUsualFileBytes);
  for (const SnapshotFile& file : files)
    text.append(file.path).append(reinterpret_cast<const char*>(file.id.data()), file.id.size());
  return ToHex(IdOf(text));
}

Snapshot Snapshot::With(std::vector<SnapshotFile> changes) const {
  std::ranges::sort(changes, {}, &SnapshotFile::path);
  Snapshot changed;
  changed.files.reserve(files.size() + changes.size());
  auto rest = files.begin();
  for (const SnapshotFile& change : changes) {
    const auto at =
        std::ranges::lower_bound(rest, files.end(), change.path, {}, &SnapshotFile::path);
    changed.files.insert(changed.files.end(), rest, at);
    rest = at != files.end() && at->path == change.path ? at + 1 : at;
    if (change.id != kNoContent) changed.files.push_back(change);
  }
  changed.files.insert(changed.files.end(), rest, files.end());
  return changed;
}

}  // namespace opmigrate
