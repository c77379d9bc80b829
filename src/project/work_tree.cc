#include "project/work_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>
#include <cstring>

#include "analyzers/limits.h"
#include "project/encoding.h"
#include "support/error.h"
#include "support/files.h"
#include "support/git.h"
#include "support/hash_map.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kSecond = 1'000'000'000;

int64_t Nanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }

// Empty for what is no plain file, and nothing for what is not there.
std::optional<FileStamp::Status> StatusOf(int folder, const char* name) {
  struct stat status {};
  if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  if (!S_ISREG(status.st_mode)) return FileStamp::Status();
  return FileStamp::Status{status.st_size, Nanoseconds(status.st_mtim), Nanoseconds(status.st_ctim),
                           status.st_ino};
}

struct Listing {
  std::vector<FileStamp> files;  // Those that had no stamp.
  std::vector<std::string> folders;
};

class Scanner {
 public:
  Scanner(const fs::path& root, const std::vector<FileStamp>& known)
      : root_(root), known_(known), met_(known.size()) {
    positions_.reserve(known.size());
    for (size_t i = 0; i < known.size(); ++i) positions_.emplace(known[i].path, i);
  }

  // In path order. A file whose stamp still holds has its id; the others have none.
  std::vector<FileStamp> Run() {
    Listing all;
    for (const std::string& path : SourceRoots()) {
      std::error_code error;
      const fs::path parent = (root_ / path).parent_path();
      if (fs::canonical(parent, error) != parent) continue;
      if (fs::is_directory(fs::symlink_status(root_ / path, error))) {
        all.folders.push_back(path);
      } else {
        AddFile(AT_FDCWD, (root_ / path).c_str(), path, all);
      }
    }

    while (!all.folders.empty()) {
      std::vector<Listing> level(all.folders.size());
      ParallelFor(level.size(), [&](size_t i) { level[i] = List(all.folders[i]); });
      all.folders.clear();
      for (Listing& listing : level) {
        std::ranges::move(listing.files, std::back_inserter(all.files));
        Append(all.folders, listing.folders);
      }
    }
    std::erase_if(met_, [](const FileStamp& file) { return file.path.empty(); });
    std::ranges::sort(all.files, {}, &FileStamp::path);
    const auto added = met_.insert(met_.end(), all.files.begin(), all.files.end());
    std::ranges::inplace_merge(met_, added, {}, &FileStamp::path);
    return std::move(met_);
  }

 private:
  Listing List(const std::string& folder) {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir((root_ / folder).c_str()), closedir);
    if (stream == nullptr)
      throw Error(fmt::format("cannot list {}: {}", folder, std::strerror(errno)));
    Listing listing;
    std::string path = folder + '/';
    while (const dirent* item = readdir(stream.get())) {
      if (item->d_name[0] == '.') continue;
      path.replace(folder.size() + 1, path.size(), item->d_name);
      const bool is_folder = item->d_type == DT_UNKNOWN
                                 ? fs::is_directory(fs::symlink_status(root_ / path))
                                 : item->d_type == DT_DIR;
      if (is_folder) {
        listing.folders.push_back(path);
      } else {
        AddFile(dirfd(stream.get()), item->d_name, path, listing);
      }
    }
    return listing;
  }

  void AddFile(int folder, const char* name, std::string_view path, Listing& listing) {
    const auto position = positions_.find(path);
    const FileStamp* old = position != positions_.end() ? &known_[position->second] : nullptr;
    const FileRole role = old != nullptr ? old->role : RoleOf(path);
    const auto now = role != FileRole::kNone ? StatusOf(folder, name) : std::nullopt;
    if (!now) return;
    if (old == nullptr) return listing.files.push_back({Intern(path), *now, kNoContent, role});
    met_[position->second] = {old->path, *now, old->status == now ? old->id : kNoContent, role,
                              old->tracked};
  }

  const fs::path& root_;
  const std::vector<FileStamp>& known_;
  HashMap<std::string_view, size_t> positions_;
  std::vector<FileStamp> met_;  // In the positions of the known ones, which spares a sort.
};

// Returns whether git had to be asked.
bool MarkTracked(const Git& git, bool same_index, std::vector<FileStamp>& files) {
  if (same_index && !Has(files, std::nullopt, &FileStamp::tracked)) return false;
  const std::vector<std::string_view> listed = git.Tracked(SourceRoots());
  for (FileStamp& file : files) {
    // A tree that git knows nothing of has nothing ignored.
    file.tracked = listed.empty() || file.role == FileRole::kSettings ||
                   std::ranges::binary_search(listed, file.path);
  }
  return true;
}

// Paddle's build writes generated sources into the tree.
std::vector<std::string_view> FindIgnored(const Git& git, const std::vector<FileStamp>& files) {
  std::vector<std::string> untracked;
  for (const FileStamp& file : files) {
    if (file.tracked == false) untracked.emplace_back(file.path);
  }
  return untracked.empty() ? std::vector<std::string_view>() : git.Ignored(untracked);
}

// A file changed within a clock tick of now could change again and keep its stamp.
bool IsSettled(const FileStamp::Status& status, int64_t now) {
  const int64_t tick = status.changed % kSecond == 0 ? 2 * kSecond : kSecond / 20;
  return status.changed < now - tick;
}

}  // namespace

Snapshot ScanWorkTree(const fs::path& root, const Cache& cache,
                      const std::function<void(const ContentId&, std::string)>& keep) {
  const int64_t now =
      std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
  const Git git(root);
  Stamps known;
  if (const auto blob = cache.Load("stamps")) Decode(Intern(blob->bytes), known);
  Stamps fresh{StatusOf(AT_FDCWD, git.IndexFile().c_str()).value_or(FileStamp::Status()),
               Scanner(root, known.files).Run()};
  const bool asked =
      MarkTracked(git, fresh.index == known.index && known.index.inode != 0, fresh.files);
  const std::vector<std::string_view> ignored = FindIgnored(git, fresh.files);
  auto counts = [&](const FileStamp& file) {
    return file.tracked == true || !std::ranges::binary_search(ignored, file.path);
  };

  std::vector<FileStamp*> stale;
  for (FileStamp& file : fresh.files) {
    if (file.id == kNoContent && file.status.inode != 0 && counts(file)) stale.push_back(&file);
  }
  ParallelFor(stale.size(), [&](size_t i) {
    if (auto content = TryReadFile(root / stale[i]->path, kMostFileBytes + 1)) {
      stale[i]->id = IdOf(*content);
      keep(stale[i]->id, *std::move(content));
    }
  });

  Snapshot snapshot;
  snapshot.files.reserve(fresh.files.size());
  for (const FileStamp& file : fresh.files) {
    if (counts(file)) snapshot.files.push_back({file.path, file.id, file.role});
  }
  if (cache.Enabled() && ((asked && fresh.index.inode != 0) || !stale.empty())) {
    for (FileStamp* file : stale) {
      if (!IsSettled(file->status, now)) file->id = {};
    }
    if (!IsSettled(fresh.index, now)) fresh.index = {};
    cache.Store("stamps", Encode(fresh));
  }
  return snapshot;
}

}  // namespace opmigrate
