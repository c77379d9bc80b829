#include <gmock/gmock.h>

#include "tests/check/blur_tree.h"

// Settings, suppressions and the baseline.
namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Adoption : public testing::Test {
 protected:
  std::vector<std::string> Under(const std::string& settings) const {
    tree.Write({{".opmigrate.yaml", settings}});
    return Problems(tree);
  }

  Tree tree{BlurFiles()};
};

TEST_F(Adoption, ARulesLevelBeatsItsFamilys) {
  AddStrayName(tree);
  EXPECT_THAT(Under(""), ElementsAre(kStrayName));
  EXPECT_THAT(Under("rules: {yaml: off}"), IsEmpty());
  EXPECT_THAT(Under("rules: {yaml/unknown-name: warning, yaml: off}"),
              ElementsAre(HasSubstr("warning yaml/unknown-name")));
  EXPECT_EQ(tree.Tool({"check"}).status, 0);
}

TEST_F(Adoption, PathsAndExceptionsSilenceOnlyWhatTheyName) {
  AddStrayName(tree);
  EXPECT_THAT(Under("exclude: [paddle/phi/ops]"), IsEmpty());
  EXPECT_THAT(Under("exclude: [paddle/phi/op, '*.cc']"), ElementsAre(kStrayName));
  EXPECT_THAT(Under("accept: [{rule: yaml/unknown-name, op: blur, mentions: view, reason: Soon.}]"),
              IsEmpty());
  EXPECT_THAT(
      Under("accept: [{rule: yaml/unknown-name, op: sharpen, reason: Soon.}]"),
      ElementsAre(HasSubstr("exception of `yaml/unknown-name` meets no finding"), kStrayName));
  // An argument's name in a message is no operator's.
  EXPECT_THAT(Under("accept: [{rule: yaml/unknown-name, op: view, reason: Soon.}]"),
              testing::Contains(kStrayName));
}

TEST_F(Adoption, MistakesInTheSettingsAreNamedWithTheirLine) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"version: 1\nrule: {}\n", ".opmigrate.yaml:2: there is no key `rule`", "`rules`"},
      {"rules:\n  yaml/unknown-nmae: off\n", ".opmigrate.yaml:2: there is no rule",
       "`yaml/unknown-name`"},
      {"rules:\n\n  yaml: warn\n", ".opmigrate.yaml:3: there is no level `warn`", "`warning`"},
      {"accept:\n  - rule: yaml\n", ".opmigrate.yaml:2: this exception has no `reason`", ""},
      {"exclude: paddle\n", ".opmigrate.yaml:1: this must be a list", ""},
      {"rules: {}\nrules: {}\n", ".opmigrate.yaml:1: `rules` is given twice", ""},
      {"version: 2\n", "reads version 1", "upgrade"}};
  for (const auto& [settings, cause, remedy] : cases) {
    tree.Write({{".opmigrate.yaml", settings}});
    const Outcome outcome = tree.Tool({"check"});
    EXPECT_EQ(outcome.status, 2) << settings;
    EXPECT_THAT(outcome.errors, testing::AllOf(HasSubstr(cause), HasSubstr(remedy)));
  }
}

TEST_F(Adoption, ACommentAcceptsAFindingAndIsReportedOnceItIsStale) {
  AddStrayName(tree, "  # opmigrate: ignore[yaml/unknown-name] 稍后 later");
  EXPECT_THAT(Problems(tree), IsEmpty());
  EXPECT_THAT(tree.Tool({"check"}).output, HasSubstr("1 finding accepted"));
  tree.Replace(kOps, "(y -> out)", "(x -> out)");
  EXPECT_THAT(Problems(tree), ElementsAre("warning source/bad-suppression: this suppression of "
                                          "`yaml/unknown-name` meets no finding"));
}

TEST_F(Adoption, ACommentAboveARegistrationCoversAllOfIt) {
  tree.Replace(kKernel, "BlurKernel, float)", "BlurKernel,\n    paddle::platform::float16)");
  EXPECT_THAT(Problems(tree), ElementsAre(HasSubstr("kernel/fluid-dtype")));
  tree.Replace(kKernel, "PD_REGISTER", "// opmigrate: ignore[kernel] Not moved yet.\nPD_REGISTER");
  EXPECT_THAT(Problems(tree), IsEmpty());
}

TEST_F(Adoption, TheBaselineSurvivesMovesAndHoldsOnlyWhatItSaw) {
  AddStrayName(tree);
  ASSERT_EQ(tree.Tool({"check", "--write-baseline"}).status, 0);
  tree.Write({{kOps, "\n\n" + tree.Read(kOps)}});
  EXPECT_THAT(Problems(tree), IsEmpty());
  EXPECT_THAT(Problems(tree, {"--no-baseline"}), ElementsAre(kStrayName));
  tree.Replace(kOps, "(y -> out)", "(z -> out)");
  EXPECT_THAT(Problems(tree), ElementsAre(HasSubstr("`z`")));
  EXPECT_THAT(tree.Tool({"check"}).output, HasSubstr("1 baseline item no longer found"));
}

TEST_F(Adoption, FilesOfVersionOneOpen) {
  AddStrayName(tree);
  tree.Write(
      {{".opmigrate.yaml",
        "\xEF\xBB\xBFversion: 1\r\nrules:\r\n  packaging: note\r\nexclude: []\r\naccept:\r\n"},
       {".opmigrate-baseline.json",
        R"({"version": 1, "findings": [{"path": "paddle/phi/ops/yaml/ops.yaml",
                "op": "blur", "rule": "yaml/unknown-name", "severity": "error",
                "message": "`view` names `y`, which is no argument of `blur`"}]})"}});
  EXPECT_THAT(Problems(tree), IsEmpty());
}

TEST_F(Adoption, ADamagedBaselineIsAnErrorAndCanBeWrittenAnew) {
  tree.Write({{".opmigrate-baseline.json", "{\n<<<<<<< HEAD\n"}});
  const Outcome outcome = tree.Tool({"check"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors,
              HasSubstr(".opmigrate-baseline.json cannot be read: parse error at line 2"));
  EXPECT_EQ(tree.Tool({"check", "--write-baseline"}).status, 0);
  EXPECT_THAT(Problems(tree), IsEmpty());
}

TEST_F(Adoption, ABrokenFileCannotBeSilencedAndHidesNothingElse) {
  AddStrayName(tree);
  tree.Write({{"paddle/fluid/operators/torn_op.cc", "const char* text = R\"(never closed\n"}});
  EXPECT_THAT(Under("rules: {source: off}"),
              ElementsAre(HasSubstr("error source/unreadable"), kStrayName));
  EXPECT_THAT(Problems(tree, {kKernel}), ElementsAre(HasSubstr("error source/unreadable")));
  EXPECT_EQ(tree.Tool({"check", "--write-baseline"}).status, 2);
}

}  // namespace
}  // namespace opmigrate
