#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/writer.h"
#include "rewriters/migration.h"
#include "tests/tree.h"

namespace opmigrate {
namespace {

class MigrateCommand : public testing::Test {
 protected:
  void SetUp() override { tree.Commit(); }

  std::string Changes() const {
    tree.Git({"add", "--all"});
    return tree.Git({"diff", "HEAD"});
  }
  static auto Says(const std::string& text) { return testing::HasSubstr(text); }

  Tree tree{Tree::Fixture("sample")};
};

TEST_F(MigrateCommand, ThePatchDoesWhatWriteDoes) {
  // A file as some editors save it: with CRLF, and no line break at its end.
  std::string compat;
  for (const char c : tree.Read("paddle/phi/api/yaml/op_compat.yaml"))
    compat += c == '\n' ? "\r\n" : std::string(1, c);
  tree.Write({{"paddle/phi/api/yaml/op_compat.yaml", compat.substr(0, compat.size() - 2)}});
  tree.Commit();
  const Outcome printed = tree.Tool({"migrate", "blend", "damp", "window_sum", "--accept-losses"});
  ASSERT_EQ(printed.status, 0) << printed.errors;
  EXPECT_THAT(printed.errors, Says("`blend_grad` moves here from legacy_backward.yaml"));
  EXPECT_EQ(Changes(), "");
  ASSERT_EQ(opmigrate::Run({{"git", "apply"}, tree.Root(), printed.output}).status, 0);
  const std::string patched = Changes();
  EXPECT_THAT(patched, Says("+- op : window_sum\r\n"));

  tree.Git({"reset", "--hard"});
  EXPECT_EQ(
      tree.Tool({"migrate", "blend", "damp", "window_sum", "--accept-losses", "--write"}).status,
      0);
  EXPECT_EQ(Changes(), patched);
}

TEST_F(MigrateCommand, BringsNoNewFindingAndMayRunTwice) {
  ASSERT_EQ(tree.Tool({"migrate", "blend_grad", "damp", "--write"}).status, 0);
  EXPECT_THAT(tree.Tool({"check", "--since", "HEAD"}).output, Says("no new problems"));
  const std::string once = Changes();
  const Outcome again = tree.Tool({"migrate", "blend", "damp", "--write"});
  EXPECT_EQ(again.status, 0);
  EXPECT_THAT(again.output, Says("blend is generated from YAML already"));
  EXPECT_EQ(Changes(), once);
}

TEST_F(MigrateCommand, ALossDeclinesUnlessItIsAccepted) {
  const Outcome declined = tree.Tool({"migrate", "window_sum"});
  EXPECT_EQ(declined.status, 1);
  EXPECT_EQ(declined.output, "");
  EXPECT_THAT(declined.errors, Says("window_sum_op.cc:21:"));
  EXPECT_EQ(tree.Tool({"migrate", "window_sum", "--write"}).status, 1);
  EXPECT_EQ(Changes(), "");
  const Outcome accepted = tree.Tool({"migrate", "window_sum", "--write", "--accept-losses"});
  EXPECT_EQ(accepted.status, 0);
  EXPECT_THAT(accepted.output,
              Says("loss: the check `GreaterThan(0)` on attribute `width` is dropped"));
}

TEST_F(MigrateCommand, OneBlockerStopsAll) {
  const Outcome outcome =
      tree.Tool({"migrate", "blend", "step_counter", "--write", "--accept-losses"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.output,
              testing::AllOf(Says("`OperatorBase`"), Says("step_counter_op.cc:"), Says("help: ")));
  EXPECT_EQ(Changes(), "");
  const Outcome mistyped = tree.Tool({"migrate", "blnd"});
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.errors, Says("`blend`"));
}

TEST_F(MigrateCommand, TheNextRunFinishesWhatWasKilled) {
  ASSERT_EQ(tree.Tool({"migrate", "blend", "--write"}).status, 0);
  const std::string whole = Changes();
  tree.Git({"reset", "--hard"});
  const Project& project = tree.Load();
  const Migration migration = PlanMigration(project, {project.OperatorNamed("blend")});
  for (int left : {1, 4}) {
    const pid_t child = fork();
    if (child == 0) {
      WriteEdits(project, migration.edits, [&](std::string_view) {
        if (--left == 0) raise(SIGKILL);
      });
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ASSERT_TRUE(WIFSIGNALED(status));
    EXPECT_THAT(tree.Tool({"migrate", "blend"}).errors, Says("interrupted"));
    EXPECT_EQ(tree.Tool({"migrate", "blend", "--write"}).status, 0);
    EXPECT_EQ(Changes(), whole);
    tree.Git({"reset", "--hard"});
  }
}

TEST_F(MigrateCommand, StatusForetellsWhatMigrateDoes) {
  const nlohmann::json report =
      nlohmann::json::parse(tree.Tool({"status", "--format", "json"}).output);
  std::map<std::string, std::string> states;
  for (const auto& op : report["ops"]) states[op["legacy_name"]] = op["state"];
  EXPECT_EQ(states, (Files{{"blend", "ready"},
                           {"damp", "ready"},
                           {"fill_ramp", "generated"},
                           {"soft_cap", "generated"},
                           {"step_counter", "blocked"},
                           {"trim", "ready"},
                           {"window_sum", "lossy"}}));
  for (const auto& [name, state] : states) {
    EXPECT_EQ(tree.Tool({"migrate", name}).status, state == "lossy" || state == "blocked" ? 1 : 0)
        << name;
  }
  EXPECT_THAT(tree.Tool({"status"}).output, Says("  window_sum  value check\n"));
  EXPECT_THAT(
      tree.Tool({"status", "--format", "markdown"}).output,
      Says("| 4 | `window_sum` | `window_sum` | window_sum_op.cc | lossy | value check | | |\n"));
}

TEST_F(MigrateCommand, StatusDoesNotPassForWholeBesideABrokenFile) {
  tree.Replace("paddle/phi/api/yaml/op_compat.yaml", "gate : Gate}", "gate : Gate");
  const Outcome outcome = tree.Tool({"status"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.errors, Says("op_compat.yaml:"));
  EXPECT_THAT(outcome.output, Says("0 ready, 0 lossy"));
}

}  // namespace
}  // namespace opmigrate
