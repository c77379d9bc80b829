#include "project/work_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <chrono>
#include <cstring>
#include <unordered_set>

#include "analyzers/limits.h"
#include "project/encoding.h"
#include "support/error.h"
#include "support/files.h"
#include "support/git.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kSecond = 1'000'000'000;

int64_t Nanoseconds(const timespec& time) { return time.tv_sec * kSecond + time.tv_nsec; }

struct Listing {
  std::vector<FileStamp> files;
  std::vector<std::string> folders;
};

class Scanner {
 public:
  Scanner(const fs::path& root, const std::vector<FileStamp>& known) : root_(root), known_(known) {}

  // In path order. A file whose stamp still holds has its id; the others have none.
  std::vector<FileStamp> Run() const {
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
    all.files.reserve(known_.size());
    while (!all.folders.empty()) {
      std::vector<Listing> level(all.folders.size());
      ParallelFor(level.size(), [&](size_t i) { level[i] = List(all.folders[i]); });
      all.folders.clear();
      for (Listing& listing : level) {
        std::ranges::move(listing.files, std::back_inserter(all.files));
        Append(all.folders, listing.folders);
      }
    }
    std::ranges::sort(all.files, {}, &FileStamp::path);
    return std::move(all.files);
  }

 private:
  Listing List(const std::string& folder) const {
    const std::unique_ptr<DIR, int (*)(DIR*)> stream(opendir((root_ / folder).c_str()), closedir);
    if (stream == nullptr)
      throw Error(fmt::format("cannot list {}: {}", folder, std::strerror(errno)));
    Listing listing;
    while (const dirent* item = readdir(stream.get())) {
      if (item->d_name[0] == '.') continue;
      std::string path = folder + '/' + item->d_name;
      const bool is_folder = item->d_type == DT_UNKNOWN
                                 ? fs::is_directory(fs::symlink_status(root_ / path))
                                 : item->d_type == DT_DIR;
      if (is_folder) {
        listing.folders.push_back(std::move(path));
      } else {
        AddFile(dirfd(stream.get()), item->d_name, std::move(path), listing);
      }
    }
    return listing;
  }

  void AddFile(int folder, const char* name, std::string path, Listing& listing) const {
    const auto old = std::ranges::lower_bound(known_, path, {}, &FileStamp::path);
    const bool seen = old != known_.end() && old->path == path;
    const FileRole role = seen ? old->role : RoleOf(path);
    struct stat status {};
    if (role == FileRole::kNone || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0) return;
    FileStamp stamp{std::move(path), {}, {}, role, seen && old->tracked};
    if (S_ISREG(status.st_mode)) {
      stamp.status = {status.st_size, Nanoseconds(status.st_mtim), Nanoseconds(status.st_ctim),
                      status.st_ino};
    }
    if (seen && old->status == stamp.status) stamp.id = old->id;
    listing.files.push_back(std::move(stamp));
  }

  const fs::path& root_;
  const std::vector<FileStamp>& known_;
};

// Paddle's build writes generated sources into the tree. Marks tracked files, so that git is not
// asked about them again, and returns the ignored ones.
std::vector<std::string> FindIgnored(const fs::path& root, std::vector<FileStamp>& files) {
  if (!Has(files, false, &FileStamp::tracked)) return {};
  const Git git(root);
  const std::vector<std::string> listed = git.Tracked(SourceRoots());
  const std::unordered_set<std::string_view> tracked(listed.begin(), listed.end());
  std::vector<std::string> untracked;
  for (FileStamp& file : files) {
    file.tracked = tracked.contains(file.path);
    if (!file.tracked && file.role != FileRole::kSettings) untracked.push_back(file.path);
  }
  return tracked.empty() || untracked.empty() ? std::vector<std::string>() : git.Ignored(untracked);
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
  std::vector<FileStamp> known;
  if (const auto blob = cache.Load("stamps")) Decode(blob->bytes, known);
  std::vector<FileStamp> files = Scanner(root, known).Run();
  const std::vector<std::string> listed = FindIgnored(root, files);
  const std::unordered_set<std::string_view> ignored(listed.begin(), listed.end());
  std::erase_if(files, [&](const FileStamp& file) { return ignored.contains(file.path); });

  std::vector<FileStamp*> stale;
  for (FileStamp& file : files) {
    if (file.id == kNoContent && file.status.inode != 0) stale.push_back(&file);
  }
  ParallelFor(stale.size(), [&](size_t i) {
    if (auto content = TryReadFile(root / stale[i]->path, kMostFileBytes + 1)) {
      stale[i]->id = IdOf(*content);
      keep(stale[i]->id, *std::move(content));
    }
  });

  Snapshot snapshot{Map(files, [](const FileStamp& file) {
    return SnapshotFile{Intern(file.path), file.id, file.role};
  })};
  const bool same = std::ranges::equal(files, known, {}, &FileStamp::tracked, &FileStamp::tracked);
  if (cache.Enabled() && (!stale.empty() || !same)) {
    for (FileStamp* file : stale) {
      if (!IsSettled(file->status, now)) file->id = {};
    }
    cache.Store("stamps", Encode(files));
  }
  return snapshot;
}

}  // namespace opmigrate
