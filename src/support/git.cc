#include "support/git.h"

#include <fmt/format.h>

#include "support/error.h"
#include "support/files.h"
#include "support/limits.h"
#include "support/lists.h"
#include "support/process.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Arguments = std::vector<std::string>;

Outcome TryGit(const std::filesystem::path& folder, const Arguments& arguments,
               const Arguments& paths = {}, std::string input = "") {
  // A file system monitor is a program that the repository's settings name.
  Command command{{"git", "--no-optional-locks", "-c", "core.fsmonitor=false"}, folder};
  Append(command.arguments, arguments);
  Append(command.arguments, paths);
  command.input = std::move(input);
  return Run(command);
}

std::string Output(Outcome outcome) {
  if (outcome.status == 0) return std::move(outcome.output);
  throw Error(fmt::format("git failed: {}", WithoutPrefix(Trim(outcome.errors), "fatal: ")),
              "comparing with a revision or the index needs a git checkout");
}

bool IsShallow(const std::filesystem::path& folder) {
  return Trim(Output(TryGit(folder, {"rev-parse", "--is-shallow-repository"}))) == "true";
}

std::optional<std::string> Resolve(const std::filesystem::path& folder, const std::string& name) {
  Outcome outcome =
      TryGit(folder, {"rev-parse", "--quiet", "--verify", "--end-of-options", name + "^{commit}"});
  if (outcome.status == 1) return std::nullopt;
  return std::string(Trim(Output(std::move(outcome))));
}

// They stay valid, so that paths can point into them.
std::vector<std::string_view> Records(std::string_view listing) {
  return Split(Intern(listing), '\0');
}

constexpr std::string_view kPlainFileMode = "100";
constexpr const char* kDeepen =
    "this clone is shallow: run `git fetch --unshallow origin`, or set `fetch-depth: 0` on "
    "actions/checkout";

}  // namespace

std::optional<std::string> Git::Head() const { return Resolve(folder_, "HEAD"); }

std::string Git::Commit(const std::string& revision) const {
  if (auto commit = Resolve(folder_, revision)) return *commit;
  throw Error(fmt::format("this repository has no revision `{}`", revision),
              IsShallow(folder_) ? kDeepen : "check the name, or run `git fetch` to get it");
}

std::string Git::MergeBase(const std::string& revision) const {
  const Outcome outcome = TryGit(folder_, {"merge-base", Commit(revision), "HEAD"});
  if (outcome.status == 0) return std::string(Trim(outcome.output));
  throw Error(fmt::format("`{}` and HEAD have no commit in common here", revision),
              IsShallow(folder_) ? kDeepen : "name a revision that this branch grew from");
}

std::vector<GitFile> Git::ListCommit(const std::string& commit, const Arguments& paths) const {
  const std::string listing = Output(TryGit(folder_, {"ls-tree", "-rz", commit, "--"}, paths));
  std::vector<GitFile> files;
  for (std::string_view line : Records(listing)) {  // <mode> blob <id>\t<path>
    if (!line.starts_with(kPlainFileMode)) continue;
    files.push_back({line.substr(line.find('\t') + 1), FromHex(line.substr(12))});
  }
  return files;
}

std::vector<GitFile> Git::ListIndex(const Arguments& paths) const {
  const std::string listing = Output(TryGit(folder_, {"ls-files", "-stz", "--"}, paths));
  std::vector<GitFile> files;
  for (std::string_view line : Records(listing)) {  // <tag> <mode> <id> <stage>\t<path>
    const size_t tab = line.find('\t');
    const std::string_view path = line.substr(tab + 1);
    if (line[tab - 1] != '0') {
      throw Error(fmt::format("{} has an unresolved merge conflict", path),
                  "resolve it and run `git add`");
    }
    if (line.substr(2).starts_with(kPlainFileMode)) {
      files.push_back({path, FromHex(line.substr(9)), line[0] != 'S'});
    }
  }
  return files;
}

std::vector<GitFile> Git::ListReplaced(const std::string& commit, const Arguments& paths) const {
  const std::vector<std::string_view> records = Records(Output(
      TryGit(folder_, {"diff-index", "--cached", "-z", "--no-renames", "--relative", commit, "--"},
             paths)));
  std::vector<GitFile> files;
  for (size_t i = 0; i + 1 < records.size(); i += 2) {  // :<mode> <new mode> <id> ..., then <path>
    const bool plain = records[i].substr(1).starts_with(kPlainFileMode);
    files.push_back({records[i + 1], plain ? FromHex(records[i].substr(15)) : kNoContent});
  }
  return files;
}

bool Git::Differs(const std::string& revision, const Arguments& paths) const {
  return TryGit(folder_, {"diff", "--quiet", "--no-ext-diff", revision, "--"}, paths).status != 0;
}

std::vector<std::string> Git::Tags(const Arguments& patterns) const {
  const Outcome tags = TryGit(folder_, {"tag", "--list", "--sort=-creatordate"}, patterns);
  return Map(Split(tags.output, '\n'), [](std::string_view tag) { return std::string(tag); });
}

std::filesystem::path Git::OwnFolder() const {
  // In a linked worktree `.git` is a file that names the real folder.
  const std::string link = TryReadFile(folder_ / ".git").value_or(".git");
  return folder_ / Trim(WithoutPrefix(link, "gitdir:"));
}

bool Git::MayBeSparse() const {
  std::error_code error;
  return std::filesystem::exists(OwnFolder() / "info/sparse-checkout", error);
}

std::vector<std::string_view> Git::Tracked(const Arguments& paths) const {
  if (FindProgram("git").empty()) return {};
  return Records(TryGit(folder_, {"ls-files", "-z", "--"}, paths).output);
}

std::vector<std::string_view> Git::Ignored(const Arguments& paths) const {
  const std::string input = Join(paths, std::string_view("\0", 1));
  return Records(
      TryGit(folder_, {"check-ignore", "--no-index", "-z", "--stdin"}, {}, input).output);
}

std::vector<std::string> Git::ReadBlobs(const std::vector<ContentId>& ids) const {
  auto ask = [&](const char* mode, const std::vector<ContentId>& about) {
    return Output(
        TryGit(folder_, {"cat-file", mode, "--buffer"}, {}, Join(Map(about, ToHex), "\n")));
  };
  const std::string listing = ask("--batch-check", ids);
  std::vector<size_t> sizes;
  std::vector<ContentId> small;
  for (const std::string_view line : Split(listing, '\n')) {  // <id> blob <size>
    const std::vector<std::string_view> words = Words(line);
    if (words.size() != 3)
      throw Error(fmt::format("git has no object {}", words.at(0)),
                  "run `git fetch` to complete the clone");
    if (sizes.emplace_back(std::stoul(std::string(words[2]))) <= kMostFileBytes)
      small.push_back(FromHex(line));
  }
  const std::string batch = ask("--batch", small);
  std::vector<std::string> blobs;
  size_t at = 0;
  for (const size_t size : sizes) {  // The same line, the content, and a line break.
    if (size > kMostFileBytes) {
      blobs.emplace_back(kMostFileBytes + 1, ' ');
      continue;
    }
    const size_t content = batch.find('\n', at) + 1;
    blobs.push_back(batch.substr(content, size));
    at = content + size + 1;
  }
  return blobs;
}

}  // namespace opmigrate
