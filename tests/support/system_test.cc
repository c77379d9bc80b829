#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>
#include <csignal>

#include "support/error.h"
#include "support/git.h"
#include "support/limits.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "tests/tree.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(FileAccess, WritingKeepsTheModeAndLeavesNothingBeside) {
  const ScratchFolder scratch;
  const fs::path file = scratch.Path() / "new folder/file";
  WriteFile(file, "old");
  fs::permissions(file, fs::perms::owner_all);
  WriteFile(file, "new");
  EXPECT_EQ(ReadFile(file), "new");
  EXPECT_EQ(TryReadFile(file, 2), "ne");
  EXPECT_EQ(fs::status(file).permissions(), fs::perms::owner_all);
  EXPECT_EQ(std::distance(fs::directory_iterator(file.parent_path()), {}), 1);
}

TEST(FileAccess, OnlyPlainFilesAreRead) {
  const ScratchFolder scratch;
  ASSERT_EQ(mkfifo((scratch.Path() / "pipe").c_str(), S_IRWXU), 0);
  EXPECT_EQ(TryReadFile(scratch.Path() / "pipe"), std::nullopt);
  EXPECT_EQ(TryReadFile(scratch.Path()), std::nullopt);
  EXPECT_THROW(ReadFile(scratch.Path() / "absent"), Error);
}

TEST(Process, ArgumentsArriveAsGiven) {
  EXPECT_EQ(opmigrate::Run({{"printf", "<%s>", "a b", "$(x) \"*\""}}).output, "<a b><$(x) \"*\">");
}

TEST(Process, MoreThanAPipeHoldsFlowsBothWays) {
  const std::string input(1 << 20, 'x');
  const Outcome outcome = opmigrate::Run({.arguments = {"sh", "-c", "cat; echo $A >&2; exit 3"},
                                          .input = input,
                                          .environment = {{"A", "b"}}});
  EXPECT_EQ(outcome.output, input);
  EXPECT_EQ(outcome.errors, "b\n");
  EXPECT_EQ(outcome.status, 3);
}

TEST(Process, TimeLimitEndsIt) {
  const Outcome outcome =
      opmigrate::Run({.arguments = {"sleep", "1000"}, .time_limit = std::chrono::milliseconds(20)});
  EXPECT_TRUE(outcome.timed_out);
  EXPECT_EQ(outcome.signal, SIGKILL);
  EXPECT_THROW(opmigrate::Run({{"no-such-program"}}), Error);
}

TEST(Parallel, EachIndexRunsOnce) {
  std::vector<std::atomic<int>> runs(1000);
  ParallelFor(runs.size(), [&](size_t i) { ++runs[i]; });
  EXPECT_EQ(std::count(runs.begin(), runs.end(), 1), runs.size());
}

TEST(Parallel, TheEarliestFailureIsTheOneThrown) {
  auto work = [](size_t i) {
    if (i >= 7) throw Error(std::to_string(i));
  };
  EXPECT_THAT([&] { ParallelFor(100, work); }, testing::ThrowsMessage<Error>(testing::StrEq("7")));
}

TEST(GitAccess, ListsPlainFilesAndCutsHugeBlobs) {
  const Tree tree(
      {{"a/算 子\n", "one"}, {"a/empty", ""}, {"a/huge", std::string(kMostFileBytes + 9, 'x')}});
  fs::create_symlink("empty", tree.Root() / "a/link");
  tree.Commit();
  const Git git(tree.Root());
  const std::vector<GitFile> files = git.ListCommit(git.Commit("HEAD"), {"a"});
  EXPECT_THAT(Map(files, &GitFile::path), ElementsAre("a/empty", "a/huge", "a/算 子\n"));
  EXPECT_EQ(Map(git.ListIndex({"a"}), &GitFile::id), Map(files, &GitFile::id));
  EXPECT_THAT(git.ReadBlobs(Map(files, &GitFile::id)),
              ElementsAre("", testing::SizeIs(kMostFileBytes + 1), "one"));
  EXPECT_THROW(git.ReadBlobs({IdOf("never added")}), Error);
}

}  // namespace
}  // namespace opmigrate
