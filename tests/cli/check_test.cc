#include <gmock/gmock.h>

#include <random>

#include "tests/check/blur_tree.h"

namespace opmigrate {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(CheckCommand, TextShowsBothSidesWithCarets) {
  const Tree tree(BlurFiles());
  tree.Replace(kOps, "int rows", "float rows");
  const Outcome outcome = tree.Tool({"check"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(outcome.output,
            "paddle/phi/ops/yaml/ops.yaml:2:40: error: attribute `rows` is `float`, but the kernel "
            "`blur` takes `int` [signature/kernel-mismatch]\n"
            "     2 |   args : (Tensor x, Tensor mask, float rows = 1, int columns = 2)\n"
            "       |                                        ^~~~\n"
            "  paddle/phi/kernels/cpu/blur_kernel.cc:4:21: the kernel's side\n"
            "     4 |                 int rows, int columns, DenseTensor* out) {}\n"
            "       |                     ^~~~\n"
            "  paddle/phi/kernels/cpu/blur_kernel.cc:5:20: registered here\n"
            "     5 | PD_REGISTER_KERNEL(blur, CPU, ALL_LAYOUT, BlurKernel, float) {}\n"
            "       |                    ^~~~\n"
            "\n"
            "Checked 1 operator: 1 error.\n");
}

TEST(CheckCommand, ALongLineIsCutAroundItsCaret) {
  const Tree tree(BlurFiles());
  tree.Replace(kOps, "optional : mask", "optional : mask," + std::string(300, ' ') + "maks");
  EXPECT_THAT(tree.Tool({"check"}).output,
              HasSubstr("| …" + std::string(29, ' ') + "maks\n       | " + std::string(30, ' ') +
                        "^~~~\n  help: did you mean `mask`?"));
}

TEST(CheckCommand, ColourFollowsTheEnvironment) {
  const Tree tree(BlurFiles());
  EXPECT_THAT(tree.Tool({"check"}).output, Not(HasSubstr("\x1b")));
  EXPECT_THAT(tree.Tool({"check"}, {{"FORCE_COLOR", "1"}, {"NO_COLOR", ""}}).output,
              HasSubstr("\x1b["));
  EXPECT_THAT(tree.Tool({"check"}, {{"FORCE_COLOR", "1"}, {"NO_COLOR", "1"}}).output,
              Not(HasSubstr("\x1b")));
}

TEST(CheckCommand, PathsSelectFindingsByEitherSide) {
  const Tree tree(BlurFiles());
  tree.Replace(kOps, "int rows", "float rows");
  EXPECT_THAT(Problems(tree, {"paddle/phi/kernels/"}), testing::SizeIs(1));
  EXPECT_THAT(Problems(tree, {"."}), testing::SizeIs(1));
  EXPECT_THAT(Problems(tree, {"paddle/phi/infermeta"}), IsEmpty());
  EXPECT_EQ(tree.Tool({"check", "paddle/nowhere"}).status, 2);
}

TEST(CheckCommand, OutsideACheckoutItSaysWhatItLookedFor) {
  const Tree tree;
  const Outcome outcome = tree.Tool({"check", "--root", tree.Root().parent_path()});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("is not in a Paddle checkout"));
}

TEST(CheckCommand, MachineFormatsCarryTheFinding) {
  const Tree tree(BlurFiles());
  AddStrayName(tree);
  EXPECT_THAT(
      tree.Tool({"check", "--format", "github"}).output,
      testing::StartsWith(
          "::error file=paddle/phi/ops/yaml/ops.yaml,line=7,col=11,endColumn=12,"
          "title=yaml/unknown-name::`view` names `y`, which is no argument of `blur`%0Ahelp: "));
  auto result = [&] {
    const Json run = Json::parse(tree.Tool({"check", "--format", "sarif"}).output)["runs"][0];
    const Json& first = run["results"][0];
    EXPECT_EQ(run["tool"]["driver"]["rules"][first["ruleIndex"].get<size_t>()]["id"],
              "yaml/unknown-name");
    return first;
  };
  const Json before = result();
  EXPECT_EQ(before["locations"][0]["physicalLocation"]["region"]["startLine"], 7);
  tree.Write({{kOps, "\n" + tree.Read(kOps)}});
  EXPECT_EQ(result()["partialFingerprints"], before["partialFingerprints"]);
}

TEST(CheckCommand, FixesSettleAndRestoreTheCleanFiles) {
  const std::vector<std::array<std::string, 3>> slips = {
      {kOps, "  optional : mask\n", "  optional : mask\n  optional : mask\n"},
      {kOps, "    data_type : x\n", "    data_type : x\n    data_type : x\n"},
      {kKernel, "phi::dtype::float16", "paddle::platform::float16"},
      {kCompat, "- op : blur (blur2)\n  inputs : {x : X, mask : Mask}\n  outputs : {out : Out}\n",
       BlurFiles()[kCompat] + BlurFiles()[kCompat]}};
  std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  for (int round = 0; round < 8; ++round) {
    const Tree tree(BlurFiles());
    tree.Replace(kKernel, "float)", "float, phi::dtype::float16)");
    const Files clean = {
        {kOps, tree.Read(kOps)}, {kCompat, tree.Read(kCompat)}, {kKernel, tree.Read(kKernel)}};
    for (size_t i = 0; i < slips.size(); ++i) {
      if (i == round % slips.size() || random() % 2 == 0)
        tree.Replace(slips[i][0], slips[i][1], slips[i][2]);
    }
    EXPECT_THAT(tree.Tool({"check"}).output, HasSubstr("(`--fix` does this)"));
    EXPECT_THAT(tree.Tool({"check", "--fix"}).output, HasSubstr("no problems"));
    for (const auto& [path, text] : clean) EXPECT_EQ(tree.Read(path), text);
  }
}

TEST(CheckCommand, FixLeavesCommentsAndDifferingValues) {
  const Tree tree(BlurFiles());
  tree.Replace(kOps, "  optional : mask\n",
               "  optional : mask  # Why.\n  optional : mask\n  view : (x -> out)\n  view : (mask "
               "-> out)\n");
  const std::string before = tree.Read(kOps);
  EXPECT_EQ(tree.Tool({"check", "--fix"}).status, 1);
  EXPECT_EQ(tree.Read(kOps), before);
}

TEST(ShowCommand, MarksWhereTheTwoSidesDiffer) {
  const Tree tree(Tree::Fixture("sample"));
  const std::string text = tree.Tool({"show", "trim"}).output;
  EXPECT_THAT(text, testing::ContainsRegex("float margin = 0.1f +≠ float margin = 0.01f"));
  EXPECT_THAT(text, testing::ContainsRegex("trim GPU +float"));
}

TEST(ShowCommand, TakesEitherNameAndSuggestsOne) {
  const Tree tree(BlurFiles());
  const Json json = Json::parse(tree.Tool({"show", "blur", "--format", "json"}).output);
  EXPECT_EQ(json, Json::parse(tree.Tool({"show", "blur2", "--format", "json"}).output));
  EXPECT_EQ(json["inputs"][1]["name"], "Mask");
  EXPECT_EQ(json["inputs"][1]["optional"], true);
  EXPECT_EQ(json["attributes"][1]["default"], 2);
  EXPECT_EQ(json["kernels"][0]["dtypes"], Json::array({"float"}));
  const Outcome mistyped = tree.Tool({"show", "bluur"});
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_THAT(mistyped.errors, HasSubstr("did you mean `blur`"));
}

TEST(ShowCommand, ListsKernelsThatNoOperatorRuns) {
  const Tree tree(BlurFiles());
  tree.Write({{"paddle/phi/kernels/cpu/smear_kernel.cc",
               "PD_REGISTER_KERNEL(smear, CPU, ALL_LAYOUT, F, int) {}\n"}});
  EXPECT_EQ(tree.Tool({"show", "--kernels"}).output, "blur CPU   float\nsmear CPU  int\n");
}

TEST(ExplainCommand, PrintsAPageAFamilyOrTheNearestName) {
  const Tree tree;
  EXPECT_THAT(tree.Tool({"explain", "duplicate-key"}).output,
              HasSubstr("    optional : mask, bias"));
  EXPECT_THAT(tree.Tool({"explain", "breaking"}).output,
              testing::AllOf(HasSubstr("breaking/removed-operator"), Not(HasSubstr("yaml/"))));
  EXPECT_THAT(tree.Tool({"explain", "yaml/duplicate-kye"}).errors,
              HasSubstr("`yaml/duplicate-key`"));
}

}  // namespace
}  // namespace opmigrate
