#include "cli/writer.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "support/error.h"
#include "tests/tree.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kFirst = "paddle/fluid/operators/a b_op.cc";
constexpr const char* kSecond = "paddle/fluid/operators/b_op.cc";
constexpr const char* kThird = "paddle/fluid/operators/new/c_op.cc";

class WriterTest : public testing::Test {
 protected:
  Files OnDisk() const {
    Files files;
    for (const auto& item : fs::recursive_directory_iterator(tree.Root())) {
      if (item.is_regular_file())
        files[item.path().lexically_relative(tree.Root())] = ReadFile(item);
    }
    return files;
  }

  // Writes in a process of its own, which is killed once `count` files have changed.
  void KillAfter(int count) {
    const Project& project = tree.Load();
    const pid_t child = fork();
    if (child == 0) {
      WriteEdits(project, edits, [&](std::string_view) {
        if (--count == 0) raise(SIGKILL);
      });
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ASSERT_TRUE(WIFSIGNALED(status));
  }

  Tree tree{{{kFirst, "// one\r\n"}, {kSecond, "// two\n"}}};
  const Files original = OnDisk();
  const std::vector<Edit> edits = {
      {{kFirst, 3, 6}, "一"}, {{kSecond}, "", true}, {{kThird}, "// three\n"}};
};

TEST_F(WriterTest, ChangesRemovesAndCreatesFilesAndKeepsModes) {
  fs::permissions(tree.Root() / kFirst, fs::perms(0750));
  WriteEdits(tree.Load(), edits);
  Files expected = original;
  expected[kFirst] = "// 一\r\n";
  expected.erase(kSecond);
  expected[kThird] = "// three\n";
  EXPECT_EQ(OnDisk(), expected);
  EXPECT_EQ(fs::status(tree.Root() / kFirst).permissions(), fs::perms(0750));
}

TEST_F(WriterTest, RefusesAFileThatChangedSinceItWasRead) {
  const Project& project = tree.Load();
  tree.Write({{kSecond, "// mine\n"}});
  const Files before = OnDisk();
  EXPECT_THAT([&] { WriteEdits(project, edits); }, ThrowsMessage<Error>(HasSubstr(kSecond)));
  EXPECT_EQ(OnDisk(), before);
}

TEST_F(WriterTest, UndoesItsWorkIfAFileChangesMeanwhile) {
  auto interfere = [&](std::string_view) { tree.Write({{kThird, "// mine\n"}}); };
  EXPECT_THROW(WriteEdits(tree.Load(), edits, interfere), Error);
  Files expected = original;
  expected[kThird] = "// mine\n";
  EXPECT_EQ(OnDisk(), expected);
}

TEST_F(WriterTest, WritesNothingOutsideTheRoot) {
  const ScratchFolder outside;
  fs::create_directory_symlink(outside.Path(), tree.Root() / "paddle/fluid/operators/new");
  EXPECT_THAT([&] { WriteEdits(tree.Load(), edits); }, ThrowsMessage<Error>(HasSubstr("link")));
  EXPECT_THROW(WriteEdits(tree.Load(), {{{"paddle/fluid/operators/../../../../x.cc"}, "x"}}),
               Error);
  EXPECT_TRUE(fs::is_empty(outside.Path()));
  EXPECT_EQ(OnDisk(), original);
}

TEST_F(WriterTest, AWriteKilledAtAnyPointIsRestored) {
  for (int count = 1; count <= 3; ++count) {
    KillAfter(count);
    ASSERT_NE(tree.Read(kFirst), original.at(kFirst));
    EXPECT_TRUE(HasInterruptedWrite(tree.Root()));
    EXPECT_EQ(RestoreInterruptedWrite(tree.Root()).size(), count);
    EXPECT_EQ(OnDisk(), original);
  }
  EXPECT_THAT(RestoreInterruptedWrite(tree.Root()), ElementsAre());
}

TEST_F(WriterTest, RestoringKeepsWhatWasEditedAfterTheKill) {
  KillAfter(2);
  tree.Write({{kFirst, "// mine\n"}});
  const Files before = OnDisk();
  EXPECT_THAT([&] { RestoreInterruptedWrite(tree.Root()); },
              ThrowsMessage<Error>(HasSubstr("has changed since")));
  EXPECT_EQ(OnDisk(), before);
}

}  // namespace
}  // namespace opmigrate
