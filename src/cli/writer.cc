#include "cli/writer.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <optional>

#include "project/workspace.h"
#include "support/error.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/strings.h"

// Every old and new version is first saved in a staging folder, and then a journal that lists them.
// Only while the journal exists is the tree changed, by renames, so it can always be put back.
namespace opmigrate {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStage = ".opmigrate-write";
constexpr std::string_view kJournal = "journal";

// An id is zero where the file does not exist.
struct FileChange {
  std::string path;
  ContentId before{};
  ContentId after{};
};

[[noreturn]] void FailTo(std::string_view verb, const fs::path& path) {
  throw Error(fmt::format("cannot {} {}: {}", verb, path.string(), std::strerror(errno)));
}

class Descriptor {
 public:
  explicit Descriptor(const fs::path& path) : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (file_ < 0) FailTo("open", path);
  }
  ~Descriptor() { close(file_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  // Some file systems can do neither, and are still worth writing to.
  void Lock() const { flock(file_, LOCK_EX); }
  void Sync() const { fsync(file_); }

 private:
  int file_;
};

// A journal can arrive with a branch, so its paths get no more trust than a user's.
void RequireInside(const fs::path& root, const std::string& path) {
  const fs::path relative(path);
  if (!relative.is_relative() || relative.lexically_normal() != relative ||
      Contains("/" + path, "/../") || Contains(path, "/.") || RoleOf(path) == FileRole::kNone)
    throw Error(fmt::format("{} is not a file of Paddle's that opmigrate may write", path));
  fs::path walked = root;
  for (const fs::path& part : relative) {
    if (fs::is_symlink(walked /= part)) {
      throw Error(fmt::format("{} is a link, so {} may lie outside the checkout",
                              walked.lexically_relative(root).string(), path),
                  "nothing was changed; replace the link with what it points to");
    }
  }
}

ContentId IdOnDisk(const fs::path& file) {
  return fs::exists(file) ? IdOf(ReadFile(file)) : ContentId();
}

fs::path Staged(const fs::path& root, size_t index, std::string_view version) {
  return root / kStage / fmt::format("{}.{}", index, version);
}

void Save(const fs::path& copy, std::string_view content, const fs::path& original) {
  WriteFile(copy, content);
  struct stat status {};
  if (stat(original.c_str(), &status) == 0) {
    // Only root may give a file away, and only root would otherwise take it over.
    if (geteuid() == 0 && chown(copy.c_str(), status.st_uid, status.st_gid) != 0)
      FailTo("keep the owner of", original);
    if (chmod(copy.c_str(), status.st_mode) != 0) FailTo("keep the mode of", original);
  }
  Descriptor(copy).Sync();
}

void Install(const fs::path& copy, const ContentId& id, const fs::path& file) {
  if (id == kNoContent) {
    if (unlink(file.c_str()) != 0) FailTo("remove", file);
  } else {
    fs::create_directories(file.parent_path());
    if (rename(copy.c_str(), file.c_str()) != 0) FailTo("write", file);
  }
  Descriptor(file.parent_path()).Sync();
}

void Discard(const fs::path& root) {
  fs::remove(root / kStage / kJournal);
  fs::remove_all(root / kStage);
}

std::vector<FileChange> ReadJournal(const fs::path& root) {
  constexpr size_t kId = 2 * sizeof(ContentId);
  const std::string journal = ReadFile(root / kStage / kJournal);
  return Map(Split(journal, '\0'), [&](std::string_view record) {
    if (record.size() <= 2 * kId ||
        record.substr(0, 2 * kId).find_first_not_of("0123456789abcdef") != std::string_view::npos)
      throw Error(fmt::format("{}/{} is damaged", kStage, kJournal),
                  fmt::format("check the tree with `git status`, then remove {}", kStage));
    return FileChange{std::string(record.substr(2 * kId)), FromHex(record.substr(0, kId)),
                      FromHex(record.substr(kId, kId))};
  });
}

std::vector<std::string> Restore(const fs::path& root) {
  if (fs::is_symlink(root / kStage))
    throw Error(fmt::format("{} is a link", kStage),
                "remove it: opmigrate stages its writes there");
  const std::vector<FileChange> changes =
      HasInterruptedWrite(root) ? ReadJournal(root) : std::vector<FileChange>();
  std::vector<size_t> written;
  for (size_t i = 0; i < changes.size(); ++i) {
    const FileChange& change = changes[i];
    RequireInside(root, change.path);
    const ContentId now = IdOnDisk(root / change.path);
    if (now == change.before) continue;
    const fs::path copy = Staged(root, i, "old");
    if (now != change.after || fs::is_symlink(copy) || IdOnDisk(copy) != change.before) {
      throw Error(fmt::format("a write was interrupted, and {} has changed since", change.path),
                  fmt::format("its earlier text is in {}; keep what you need, then remove {}",
                              copy.lexically_relative(root).string(), kStage));
    }
    written.push_back(i);
  }
  for (const size_t i : written)
    Install(Staged(root, i, "old"), changes[i].before, root / changes[i].path);
  Discard(root);
  return Map(written, [&](size_t i) { return changes[i].path; });
}

void RequireUnchanged(const fs::path& root, const FileChange& change) {
  if (IdOnDisk(root / change.path) != change.before) {
    throw Error(fmt::format("{} is not as it was read", change.path),
                "nothing was changed; run the command again");
  }
}

std::vector<FileChange> Stage(const Project& project, const std::vector<Edit>& edits) {
  const fs::path& root = project.GetWorkspace().Root();
  WriteFile(root / kStage / ".gitignore", "*\n");
  std::vector<FileChange> changes;
  std::string journal;
  for (const auto& [name, own] : ByFile(edits)) {
    const std::string path(name);
    RequireInside(root, path);
    const SnapshotFile* file = project.GetSnapshot().Find(path);
    FileChange change{path, file != nullptr ? file->id : ContentId()};
    RequireUnchanged(root, change);
    const bool removes = Has(own, true, &Edit::removes_file);
    const std::string content = removes ? "" : ApplyEdits(project.Text(path), own);
    if (!removes) change.after = IdOf(content);
    if (change.after == change.before) continue;
    if (file != nullptr) Save(Staged(root, changes.size(), "old"), project.Text(path), root / path);
    if (!removes) Save(Staged(root, changes.size(), "new"), content, root / path);
    journal += ToHex(change.before) + ToHex(change.after) + path + '\0';
    changes.push_back(std::move(change));
  }
  Save(root / kStage / kJournal, journal, {});
  Descriptor(root / kStage).Sync();
  return changes;
}

}  // namespace

void WriteEdits(const Project& project, const std::vector<Edit>& edits,
                const std::function<void(std::string_view path)>& wrote) {
  if (edits.empty()) return;
  const fs::path& root = project.GetWorkspace().Root();
  const Descriptor folder(root);
  folder.Lock();
  Restore(root);
  std::vector<FileChange> changes;
  size_t done = 0;
  try {
    changes = Stage(project, edits);
    while (done < changes.size()) {
      const FileChange& change = changes[done];
      RequireUnchanged(root, change);
      Install(Staged(root, done++, "new"), change.after, root / change.path);
      if (wrote) wrote(change.path);
    }
  } catch (...) {
    for (size_t i = 0; i < done; ++i) {
      if (IdOnDisk(root / changes[i].path) == changes[i].after)
        Install(Staged(root, i, "old"), changes[i].before, root / changes[i].path);
    }
    Discard(root);
    throw;
  }
  Discard(root);
}

std::vector<std::string> RestoreInterruptedWrite(const fs::path& root) {
  if (!fs::exists(root / kStage)) return {};
  const Descriptor folder(root);
  folder.Lock();
  return Restore(root);
}

bool HasInterruptedWrite(const fs::path& root) { return fs::exists(root / kStage / kJournal); }

}  // namespace opmigrate
