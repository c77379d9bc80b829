#include <gmock/gmock.h>

#include "tests/check/blur_tree.h"

namespace opmigrate {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Changes : public testing::Test {
 protected:
  Changes() { tree.Commit(); }

  std::vector<std::string> SinceHead() const { return Problems(tree, {"--since", "HEAD"}); }

  Tree tree{BlurFiles()};
};

TEST_F(Changes, AnOldFindingIsNotNewWhenItsLinesMove) {
  AddStrayName(tree);
  EXPECT_THAT(SinceHead(), ElementsAre(kStrayName));
  tree.Commit();
  tree.Replace(kOps, "- op : blur", "# Moved down.\n\n\n- op : blur");
  EXPECT_THAT(SinceHead(), IsEmpty());
  EXPECT_THAT(Problems(tree), ElementsAre(kStrayName));
}

TEST_F(Changes, AnOldFindingIsNotNewWhenItsFileIsRenamed) {
  tree.Write(
      {{"setup.py", "headers = list(find_files('*.h', paddle_source_dir + '/paddle/phi/core'))\n"},
       {"paddle/phi/core/image.h", "#include \"paddle/phi/infermeta/unary.h\"\n"}});
  tree.Commit();
  tree.Git({"mv", "paddle/phi/core/image.h", "paddle/phi/core/picture.h"});
  EXPECT_THAT(Problems(tree, {"--staged"}), IsEmpty());
  tree.Write({{"paddle/phi/core/copy.h", "#include \"paddle/phi/infermeta/unary.h\"\n"}});
  EXPECT_THAT(SinceHead(), testing::SizeIs(1));
}

TEST_F(Changes, AFindingInAFileThatDidNotChangeIsNew) {
  tree.Git({"rm", "--quiet", kKernel});
  EXPECT_THAT(Problems(tree, {"--staged"}),
              ElementsAre("error signature/unknown-kernel: no kernel is registered as `blur`"));
}

TEST_F(Changes, StagedReadsTheIndexAndTouchesNothing) {
  AddStrayName(tree);
  EXPECT_THAT(Problems(tree, {"--staged"}), IsEmpty());
  tree.Git({"add", kOps});
  tree.Write({{kOps, BlurEntry()}});
  const std::string index = tree.Read(".git/index");
  EXPECT_THAT(Problems(tree, {"--staged"}), ElementsAre(kStrayName));
  EXPECT_EQ(tree.Read(".git/index"), index);
  EXPECT_EQ(tree.Read(kOps), BlurEntry());
  EXPECT_EQ(tree.Git({"status", "--porcelain", "--ignored"}), std::string("MM ") + kOps + "\n");
}

TEST_F(Changes, SinceStartsFromTheMergeBase) {
  tree.Git({"branch", "topic"});
  tree.Replace(kOps, "rows = 1", "rows = 5");
  tree.Commit();
  tree.Git({"checkout", "--quiet", "topic"});
  EXPECT_THAT(Problems(tree, {"--since", "develop"}), IsEmpty());
}

TEST_F(Changes, AShallowCloneIsToldHowToFetch) {
  tree.Commit();
  const std::string shallow = tree.Root().parent_path() / "shallow";
  tree.Git({"clone", "--quiet", "--depth=1", "file://" + tree.Root().string(), shallow});
  const Outcome outcome = tree.Tool({"check", "--since", "HEAD^", "--root", shallow});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("git fetch --unshallow"));
}

TEST_F(Changes, WhatASparseCheckoutLeavesOutIsNotGone) {
  tree.Git({"sparse-checkout", "set", "paddle/phi/ops"});
  ASSERT_FALSE(std::filesystem::exists(tree.Root() / kKernel));
  EXPECT_THAT(SinceHead(), IsEmpty());
  EXPECT_THAT(Problems(tree), IsEmpty());
}

TEST_F(Changes, BeforeTheFirstCommitEverythingIsNew) {
  const Tree fresh(BlurFiles());
  AddStrayName(fresh);
  fresh.Git({"init", "--quiet"});
  fresh.Git({"add", "--all"});
  EXPECT_THAT(Problems(fresh, {"--staged"}), ElementsAre(kStrayName));
}

TEST_F(Changes, AnEditOfAFileThatStaysBrokenDoesNotPass) {
  tree.Replace(kOps, "[x]", "[x");
  EXPECT_THAT(SinceHead(), ElementsAre(HasSubstr("error source/unreadable")));
  tree.Commit();
  EXPECT_THAT(SinceHead(), IsEmpty());
  tree.Replace(kOps, "rows = 1", "rows = 5");
  EXPECT_THAT(SinceHead(), ElementsAre(HasSubstr("error source/unreadable")));
}

TEST_F(Changes, SwappedArgumentsAreBreakingUnlessTheKernelFollows) {
  tree.Replace(kOps, "int rows = 1, int columns = 2", "int columns = 2, int rows = 1");
  EXPECT_THAT(SinceHead(), Contains(HasSubstr("error breaking/changed-kernel-choice")));
  tree.Replace(kKernel, "int rows, int columns", "int columns, int rows");
  EXPECT_THAT(SinceHead(), IsEmpty());
}

TEST_F(Changes, AWarmCacheSeesABreakAfterAnEditThatDefinesNothing) {
  EXPECT_THAT(Problems(tree), IsEmpty());
  tree.Replace(kKernel, "out) {}", "out) { /* Soon. */ }");
  EXPECT_THAT(SinceHead(), IsEmpty());
  tree.Replace(kOps, "rows = 1", "rows = 3");
  EXPECT_THAT(SinceHead(), ElementsAre(HasSubstr("error breaking/changed-argument")));
}

TEST_F(Changes, AGradientKernelThatIsFedFromElsewhereIsBreaking) {
  const std::string backward = "paddle/phi/ops/yaml/backward.yaml";
  tree.Write(
      {{kOps, BlurEntry() + "  backward : blur_grad\n"}, {backward, R"(- backward_op : blur_grad
  forward : blur (Tensor x, Tensor mask, int rows, int columns) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  infer_meta : {func : UnchangedInferMeta, param : [out_grad]}
  kernel : {func : blur_grad, data_type : out_grad}
)"}});
  tree.Commit();
  tree.Replace(backward, "(Tensor x, Tensor out_grad)", "(Tensor out, Tensor out_grad)");
  EXPECT_THAT(SinceHead(),
              Contains(HasSubstr(
                  "error breaking/changed-kernel-choice: the kernel `blur_grad` is the same")));
}

TEST_F(Changes, ARenamedSlotOfAGradientDoesNotFeedItsGradientFromElsewhere) {
  const std::string backward = "paddle/phi/ops/yaml/backward.yaml";
  const std::string entries = R"(- backward_op : blur_grad
  forward : blur (Tensor x, Tensor mask, int rows, int columns) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel : {func : blur_grad, data_type : out_grad}
  backward : blur_double_grad

- backward_op : blur_double_grad
  forward : blur_grad (Tensor x, Tensor grad_out) -> Tensor(grad_x)
  args : (Tensor x, Tensor grad_x_grad)
  output : Tensor(grad_out_grad)
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel : {func : blur_double_grad, data_type : x}
)";
  tree.Write({{kOps, BlurEntry() + "  backward : blur_grad\n"}, {backward, entries}});
  tree.Commit();
  tree.Replace(kCompat, "x : X", "x : Image");
  EXPECT_THAT(SinceHead(), Contains(HasSubstr("breaking/removed-argument")));
  EXPECT_THAT(SinceHead(), testing::Not(Contains(HasSubstr("is the same, but now gets"))));
}

TEST_F(Changes, ADroppedPlacementNamesItsRemedy) {
  tree.Replace(kKernel, "float) {}",
               "float) { kernel->InputAt(1).SetBackend(phi::Backend::ALL_BACKEND); }");
  tree.Commit();
  tree.Write(BlurFiles());
  EXPECT_THAT(SinceHead(),
              ElementsAre(testing::AllOf(HasSubstr("`Mask`"), HasSubstr("ALL_BACKEND"))));
  tree.Replace(kOps, "  optional", "  data_transform :\n    skip_transform : mask\n  optional");
  EXPECT_THAT(SinceHead(), IsEmpty());
}

TEST_F(Changes, ARemovedOperatorIsShownWhereItWasAndCanBeAccepted) {
  tree.Write({{kOps, ""}, {kCompat, ""}});
  const Json findings = CheckAsJson(tree, {"--since", "HEAD"});
  ASSERT_EQ(findings.size(), 1);
  EXPECT_EQ(findings[0]["rule"], "breaking/removed-operator");
  EXPECT_EQ(findings[0]["path"], kOps);
  EXPECT_EQ(findings[0]["in_base"], true);
  for (const std::string name : {"blur", "blur2"}) {
    tree.Write({{".opmigrate.yaml",
                 "accept:\n  - {rule: breaking, op: " + name + ", reason: Never released.}\n"}});
    EXPECT_THAT(SinceHead(), IsEmpty());
  }
}

TEST_F(Changes, AStaleUnityLineIsAWarningOnlyWhileItIsNew) {
  tree.Write(
      {{"paddle/fluid/operators/unity_build_rule.cmake", "register_unity_group(cc gone_op.cc)\n"}});
  EXPECT_THAT(SinceHead(), ElementsAre(HasSubstr("warning leftover/build-line")));
  EXPECT_THAT(Problems(tree), IsEmpty());
}

TEST(FaithfulMigration, DrawsNothing) {
  const Tree tree(Tree::Fixture("sample"));
  tree.Commit();
  ASSERT_EQ(tree.Tool({"migrate", "blend", "--write"}).status, 0);
  EXPECT_THAT(Problems(tree, {"--since", "HEAD"}), IsEmpty());
}

}  // namespace
}  // namespace opmigrate
