#include "project/fact_store.h"

#include "project/encoding.h"
#include "support/parallel.h"

namespace opmigrate {

FactStore::FactStore(const Cache& cache) : cache_(cache), pack_(cache.Load("facts").value_or("")) {
  if (pack_.empty()) return;
  size_t at = Decode(pack_, labels_);
  files_.reserve(labels_.size());
  for (const Label& label : labels_) {
    files_[label.path].versions.push_back(
        {label.id, std::string_view(pack_).substr(at, label.size)});
    at += label.size;
  }
}

std::vector<const FileFacts*> FactStore::Find(const Snapshot& snapshot) {
  auto holds = [&](const Dependency& dependency) {
    const SnapshotFile* header = snapshot.Find(dependency.path);
    return dependency.id == (header != nullptr ? header->id : ContentId());
  };
  std::vector<const FileFacts*> found(snapshot.files.size());
  ParallelFor(found.size(), [&](size_t i) {
    const SnapshotFile& file = snapshot.files[i];
    const auto history = files_.find(file.path);
    if (history == files_.end()) return;
    history->second.wanted = true;
    for (Version& version : history->second.versions) {
      if (version.id != file.id) continue;
      if (version.facts == nullptr) {
        version.facts = std::make_unique<FileFacts>();
        Decode(version.bytes, *version.facts, file.path);
      }
      if (std::ranges::all_of(version.facts->dependencies, holds)) found[i] = version.facts.get();
    }
  });
  return found;
}

const FileFacts* FactStore::Add(const SnapshotFile& file, FileFacts facts) {
  changed_ = true;
  History& history = files_[file.path];
  history.wanted = true;
  history.versions.insert(history.versions.begin(),
                          {file.id, {}, std::make_unique<FileFacts>(std::move(facts))});
  return history.versions[0].facts.get();
}

void FactStore::Save() {
  if (!changed_ || !cache_.Enabled()) return;
  changed_ = false;
  constexpr size_t kMostVersions = 3;  // HEAD, the index and the work tree.
  std::vector<std::pair<std::string_view, Version*>> kept;
  for (auto& [path, history] : files_) {
    std::ranges::stable_partition(history.versions,
                                  [](const Version& version) { return version.facts != nullptr; });
    for (size_t i = 0; history.wanted && i < std::min(kMostVersions, history.versions.size());
         ++i) {
      kept.emplace_back(path, &history.versions[i]);
    }
  }
  const size_t first = encoded_.size();
  encoded_.resize(first + kept.size());
  ParallelFor(kept.size(), [&](size_t i) {
    Version& version = *kept[i].second;
    if (version.bytes.empty())
      version.bytes = encoded_[first + i] = Encode(*version.facts, kept[i].first);
  });
  std::vector<Label> labels;
  size_t size = 0;
  for (const auto& [path, version] : kept) {
    labels.push_back(
        {std::string(path), version->id, static_cast<uint32_t>(version->bytes.size())});
    size += version->bytes.size();
  }
  std::string pack = Encode(labels);
  pack.reserve(pack.size() + size + 2 * sizeof(ContentId));
  for (const auto& [path, version] : kept) pack += version->bytes;
  cache_.Store("facts", std::move(pack));
}

}  // namespace opmigrate
