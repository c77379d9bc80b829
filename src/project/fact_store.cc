#include "project/fact_store.h"

#include "project/encoding.h"
#include "support/lists.h"
#include "support/parallel.h"

namespace opmigrate {
namespace {

constexpr const char* kLargePack = "facts";
constexpr const char* kSmallPack = "recent-facts";

}  // namespace

const FileFacts& FactStore::Version::Decoded(std::string_view path) {
  if (facts == nullptr) {
    facts = std::make_unique<FileFacts>();
    Decode(bytes, *facts, path);
  }
  return *facts;
}

FactStore::FactStore(const Cache& cache) : cache_(cache) {
  Unpack(kSmallPack, false);
  Unpack(kLargePack, true);
}

void FactStore::Unpack(const std::string& name, bool settled) {
  std::optional<Cache::Blob> blob = cache_.Load(name);
  if (!blob) return;
  const std::string_view pack = packs_.emplace_back(*std::move(blob)).bytes;
  std::vector<Label>& labels = labels_.emplace_back();
  size_t at = Decode(pack, labels);
  files_.reserve(labels.size());
  for (const Label& label : labels) {
    files_[label.path].versions.push_back(
        {label.id, pack.substr(at, label.size), nullptr, settled});
    at += label.size;
  }
}

bool FactStore::Knows(const SnapshotFile& file) const {
  return Has(Lookup(files_, file.path).versions, file.id, &Version::id);
}

const FileFacts* FactStore::Latest(std::string_view path) {
  const auto history = files_.find(path);
  return history != files_.end() ? &history->second.versions[0].Decoded(path) : nullptr;
}

std::vector<const FileFacts*> FactStore::Find(const Snapshot& snapshot) {
  auto holds = [&](const Dependency& dependency) {
    const SnapshotFile* header = snapshot.Find(dependency.path);
    return dependency.id == (header != nullptr ? header->id : kNoContent);
  };
  std::vector<const FileFacts*> found(snapshot.files.size());
  ParallelFor(found.size(), [&](size_t i) {
    const SnapshotFile& file = snapshot.files[i];
    const auto history = files_.find(file.path);
    if (history == files_.end()) return;
    history->second.wanted = true;
    for (Version& version : history->second.versions) {
      if (found[i] == nullptr && version.id == file.id &&
          std::ranges::all_of(version.Decoded(file.path).dependencies, holds))
        found[i] = version.facts.get();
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
  using Kept = std::pair<std::string_view, Version*>;
  std::vector<Kept> kept;
  for (auto& [path, history] : files_) {
    std::vector<Version>& versions = history.versions;
    if (versions.size() > 1)
      std::stable_partition(versions.begin(), versions.end(),
                            [](const Version& version) { return version.facts != nullptr; });
    for (size_t i = 0; history.wanted && i < std::min(kMostVersions, versions.size()); ++i)
      kept.emplace_back(path, &versions[i]);
  }
  std::vector<Kept> recent = Filter(kept, [](const Kept& item) { return !item.second->settled; });
  const size_t first = encoded_.size();
  encoded_.resize(first + recent.size());
  ParallelFor(recent.size(), [&](size_t i) {
    Version& version = *recent[i].second;
    if (version.bytes.empty())
      version.bytes = encoded_[first + i] = Encode(*version.facts, recent[i].first);
  });
  auto size_of = [](const std::vector<Kept>& items) {
    size_t size = 0;
    for (const Kept& item : items) size += item.second->bytes.size();
    return size;
  };
  auto store = [&](const std::string& name, const std::vector<Kept>& items) {
    std::string pack = Encode(Map(items, [](const Kept& item) {
      return Label{std::string(item.first), item.second->id,
                   static_cast<uint32_t>(item.second->bytes.size())};
    }));
    constexpr size_t kRoomForSeal = 64;
    pack.reserve(pack.size() + size_of(items) + kRoomForSeal);
    for (const Kept& item : items) pack += item.second->bytes;
    cache_.Store(name, std::move(pack));
  };
  if (size_of(recent) > size_of(kept) / 3) {
    store(kLargePack, kept);
    for (const Kept& item : recent) item.second->settled = true;
    recent.clear();
  }
  store(kSmallPack, recent);
}

}  // namespace opmigrate
