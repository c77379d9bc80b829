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
  std::vector<Label> labels;
  size_t at = Decode(pack, labels);
  files_.reserve(labels.size());
  for (const Label& label : labels) {
    files_[label.path].push_back({label.id, pack.substr(at, label.size), nullptr, settled});
    at += label.size;
  }
}

bool FactStore::Knows(const SnapshotFile& file) const {
  return Has(Lookup(files_, file.path), file.id, &Version::id);
}

const FileFacts* FactStore::Latest(std::string_view path) {
  const auto history = files_.find(path);
  return history != files_.end() ? &history->second[0].Decoded(path) : nullptr;
}

std::vector<const FileFacts*> FactStore::Find(const Snapshot& snapshot,
                                              const std::vector<const SnapshotFile*>& files) {
  auto holds = [&](const Dependency& dependency) {
    const SnapshotFile* header = snapshot.Find(dependency.path);
    return dependency.id == (header != nullptr ? header->id : kNoContent);
  };
  std::vector<const FileFacts*> found(files.size());
  auto is_long = [&](size_t i) { return IsYaml(files[i]->role); };
  ParallelFor(found.size(), is_long, [&](size_t i) {
    const SnapshotFile& file = *files[i];
    const auto history = files_.find(file.path);
    if (history == files_.end()) return;

    for (Version& version : history->second) {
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
  history.insert(history.begin(), {file.id, {}, std::make_unique<FileFacts>(std::move(facts))});
  return history[0].facts.get();
}

void FactStore::Save(const Snapshot& snapshot) {
  if (!changed_ || !cache_.Enabled()) return;
  changed_ = false;
  constexpr size_t kMostVersions = 3;  // HEAD, the index and the work tree.
  using Kept = std::pair<std::string_view, Version*>;
  auto is_read = [](const Version& version) { return version.facts != nullptr; };
  std::vector<Kept> kept;
  for (auto& [path, versions] : files_) {
    if (versions.size() > 1) std::stable_partition(versions.begin(), versions.end(), is_read);
    for (size_t i = 0; i < std::min(kMostVersions, versions.size()); ++i)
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
      return Label{item.first, item.second->id, static_cast<uint32_t>(item.second->bytes.size())};
    }));
    constexpr size_t kRoomForSeal = 64;
    pack.reserve(pack.size() + size_of(items) + kRoomForSeal);
    for (const Kept& item : items) pack += item.second->bytes;
    cache_.Store(name, std::move(pack));
  };
  if (size_of(recent) > size_of(kept) / 3) {
    std::erase_if(kept, [&](const Kept& item) {
      return !is_read(*item.second) && snapshot.Find(item.first) == nullptr;
    });
    store(kLargePack, kept);
    for (const Kept& item : recent) item.second->settled = true;
    recent.clear();
  }
  store(kSmallPack, recent);
}

}  // namespace opmigrate
