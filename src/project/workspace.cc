#include "project/workspace.h"

#include <fmt/format.h>

#include <future>

#include "analyzers/analyze.h"
#include "analyzers/limits.h"
#include "project/project.h"
#include "project/work_tree.h"
#include "support/error.h"
#include "support/files.h"
#include "support/git.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

std::vector<SnapshotFile> FromGit(const std::vector<GitFile>& listed) {
  std::vector<SnapshotFile> files(listed.size());
  ParallelFor(files.size(), [&](size_t i) {
    const auto& [path, id, checked_out] = listed[i];
    files[i] = {path, id, Contains(path, "/.") ? FileRole::kNone : RoleOf(path)};
  });
  std::erase_if(files, [](const SnapshotFile& file) { return file.role == FileRole::kNone; });
  return files;
}

}  // namespace

fs::path FindRoot(const fs::path& start) {
  std::error_code error;
  fs::path folder = fs::canonical(start, error);
  if (error) throw Error(fmt::format("cannot open {}: {}", start.string(), error.message()));
  for (;; folder = folder.parent_path()) {
    for (const Layout& layout : Layouts()) {
      for (const std::string_view marker : layout.markers) {
        if (fs::exists(folder / marker, error)) return folder;
      }
    }
    if (folder == folder.parent_path()) break;
  }
  throw Error(
      fmt::format(
          "{} is not in a Paddle checkout: found no {}, nor the operator YAML of an earlier layout",
          fs::canonical(start).string(), Layouts().front().markers.front()),
      "run opmigrate inside a checkout of February 2022 or later, or name one with `--root DIR`");
}

Workspace::Workspace(const fs::path& root, bool use_cache)
    : root_(fs::canonical(root)), cache_(use_cache ? Cache(root_) : Cache()) {}

Snapshot Workspace::WorkTree() {
  Snapshot snapshot = ScanWorkTree(root_, cache_, [&](const ContentId& id, std::string content) {
    Keep(id, std::move(content));
  });
  if (!Git(root_).MayBeSparse()) return snapshot;
  // What a sparse checkout keeps off the disk is a part of the tree all the same.
  const auto skipped = Filter(Git(root_).ListIndex(SourceRoots()), [&](const GitFile& file) {
    return !file.checked_out && snapshot.Find(file.path) == nullptr;
  });
  return snapshot.With(FromGit(skipped));
}

Snapshot Workspace::Index() { return {FromGit(Git(root_).ListIndex(SourceRoots()))}; }

Snapshot Workspace::Commit(const std::string& commit) {
  return {FromGit(Git(root_).ListCommit(commit, SourceRoots()))};
}

std::vector<SnapshotFile> Workspace::Unstaging(const std::string& commit) {
  return FromGit(Git(root_).ListReplaced(commit, SourceRoots()));
}

Snapshot Workspace::Edited(const Snapshot& snapshot, const std::vector<Edit>& edits) {
  std::vector<SnapshotFile> files;
  for (const auto& [path, changes] : ByFile(edits)) {
    SnapshotFile& file = files.emplace_back(SnapshotFile{Intern(path), kNoContent, RoleOf(path)});
    if (file.role == FileRole::kNone || Has(changes, true, &Edit::removes_file)) continue;
    const SnapshotFile* old = snapshot.Find(path);
    std::string content = ApplyEdits(old != nullptr ? Read(*old) : "", changes);
    file.id = IdOf(content);
    Keep(file.id, std::move(content));
  }
  return snapshot.With(std::move(files));
}

const Project& Workspace::Load(Snapshot snapshot) {
  auto project = std::make_shared<const Project>(*this, std::move(snapshot));
  const std::lock_guard lock(contents_mutex_);
  return *projects_.emplace_back(std::move(project));
}

void Workspace::Keep(const ContentId& id, std::string content) {
  const std::lock_guard lock(contents_mutex_);
  contents_.insert({id, std::move(content)});
}

const std::string* Workspace::Kept(const ContentId& id) {
  static const std::string kUnreadable;
  if (id == kNoContent) return &kUnreadable;
  const std::lock_guard lock(contents_mutex_);
  const auto found = contents_.find(id);
  return found != contents_.end() ? &found->second : nullptr;
}

void Workspace::Fetch(const std::vector<const SnapshotFile*>& files) {
  auto absent = [&](const SnapshotFile* file) { return Kept(file->id) == nullptr; };
  // The disk usually has the very content that git would have to unpack.
  std::vector<const SnapshotFile*> wanted = Filter(files, absent);
  ParallelFor(wanted.size(), [&](size_t i) {
    auto content = TryReadFile(root_ / wanted[i]->path, kMostFileBytes + 1);
    if (content && IdOf(*content) == wanted[i]->id) Keep(wanted[i]->id, *std::move(content));
  });
  wanted = Filter(wanted, absent);
  if (wanted.empty()) return;
  std::vector<std::string> blobs;
  try {
    blobs = Git(root_).ReadBlobs(Map(wanted, &SnapshotFile::id));
  } catch (const Error& error) {
    throw Error(
        fmt::format("cannot read {}: {}", wanted[0]->path, error.what()),
        "if it changed while opmigrate ran, run it again; in a partial clone, run `git fetch`");
  }
  for (size_t i = 0; i < wanted.size(); ++i) Keep(wanted[i]->id, std::move(blobs[i]));
}

std::string_view Workspace::Read(const SnapshotFile& file) {
  Fetch({&file});
  return *Kept(file.id);
}

std::vector<FileFacts> Workspace::AnalyzeFiles(const Snapshot& snapshot,
                                               const std::vector<const SnapshotFile*>& files,
                                               const std::vector<const FileFacts*>& earlier) {
  Fetch(files);
  auto source = [&](const SnapshotFile* file) { return Source{file->path, Read(*file), file->id}; };
  std::vector<Source> sources = Map(files, source);
  for (size_t i = 0; i < earlier.size(); ++i) sources[i].earlier = earlier[i];
  std::vector<FileFacts> fresh = Analyze(sources, [&](const std::string& path) {
    const SnapshotFile* header = snapshot.Find(path);
    return header != nullptr ? std::optional(source(header)) : std::nullopt;
  });
  for (size_t i = 0; i < files.size(); ++i) {
    const bool defines = files[i]->role != FileRole::kOtherCpp && files[i]->role != FileRole::kTest;
    if (defines && files[i]->id == kNoContent)
      fresh[i].broken.push_back({"it is a link, or cannot be opened", {files[i]->path}});
  }
  return fresh;
}

std::vector<const FileFacts*> Workspace::Facts(const Snapshot& snapshot,
                                               const std::vector<const SnapshotFile*>& files) {
  const std::lock_guard lock(facts_mutex_);
  if (!facts_) facts_.emplace(cache_);
  const auto unseen =
      Filter(files, [&](const SnapshotFile* file) { return !facts_->Knows(*file); });
  const auto earlier = Map(unseen, [&](const SnapshotFile* file) {
    return IsYaml(file->role) ? facts_->Latest(file->path) : nullptr;
  });
  // Loading libclang for one edited file takes as long as decoding all the others.
  auto analysis = std::async(unseen.empty() ? std::launch::deferred : std::launch::async,
                             [&] { return AnalyzeFiles(snapshot, unseen, earlier); });
  std::vector<const FileFacts*> facts = facts_->Find(snapshot, files);
  auto add = [&](const std::vector<const SnapshotFile*>& some, std::vector<FileFacts> found) {
    for (size_t i = 0; i < some.size(); ++i)
      facts[std::ranges::lower_bound(files, some[i]) - files.begin()] =
          facts_->Add(*some[i], std::move(found[i]));
  };
  add(unseen, analysis.get());

  std::vector<const SnapshotFile*> outdated;  // By a change in a header.
  for (size_t i = 0; i < facts.size(); ++i) {
    if (facts[i] == nullptr) outdated.push_back(files[i]);
  }
  add(outdated, AnalyzeFiles(snapshot, outdated, {}));
  if (!snapshot.transient) facts_->Save(snapshot);
  return facts;
}

std::vector<const FileFacts*> Workspace::Facts(const Snapshot& snapshot) {
  return Facts(snapshot, Map(snapshot.files, [](const SnapshotFile& file) { return &file; }));
}

}  // namespace opmigrate
