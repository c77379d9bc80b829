// Deriving input, and the texts that carry it. Nothing here is compiled or run.

#include <random>
#include <sstream>

#include "tests/verify/sample.h"
#include "verify/cases_file.h"
#include "verify/derive.h"
#include "verify/harness.h"
#include "verify/mapping.h"
#include "verify/shell.h"

namespace opmigrate::verify {
namespace {

Subject SubjectOf(const Project& project, const std::string& name) {
  return MakeSubject(project, {}, ChainOf(project, name));
}

std::string AwkwardText(std::mt19937& random) {
  const std::vector<std::string> pieces = {"a", " ", "'", "\"", "\\", "$", "\n", "*", "：", "-"};
  std::string text;
  for (size_t left = random() % 8; left > 0; --left) text += pieces[random() % pieces.size()];
  return text;
}

TEST(VerifyInput, TheSearchFollowsTheChecksThatAGuessGetsPast) {
  Tree tree(Files{{kOpsYaml, R"(
- op : tally
  args : (Tensor x, Tensor a, Tensor b, Tensor c, Tensor d, Tensor e)
  output : Tensor(out)
  infer_meta : {func : TallyInferMeta}
  kernel : {func : tally, data_type : x}
)"}});
  std::optional<Usage> found;
  SearchPlainUsage(SubjectOf(tree.Load(), "tally"), "float32", [&](const auto& usages) {
    const std::vector<std::string> reasons = Map(usages, [&](const Usage& usage) {
      for (const std::string slot : {"a", "b", "c", "d", "e"}) {
        const harness::Tensor& tensor = usage.inputs.at(slot).at(0);
        if (tensor.dtype != "int32") return slot + " must be int32";
        if (tensor.shape != std::vector<int64_t>{1}) return slot + " must hold one element";
      }
      if (!found) found = usage;
      return std::string();
    });
    return found ? std::nullopt : std::optional(reasons);
  });
  ASSERT_TRUE(found);
  EXPECT_THAT(found->inputs.at("x").at(0).shape, testing::ElementsAre(2, 3, 4));
}

TEST(VerifyInput, ADispensableInputIsGivenIfTheKernelNeedsIt) {
  Tree tree(Tree::Fixture("sample"));
  const auto plain = [&] { return PlainUsages(SubjectOf(tree.Load(), "blend"), "float32", 1)[0]; };
  tree.Replace("paddle/fluid/operators/blend_op.cc", "shaped like X.\");", "\").AsDispensable();");
  EXPECT_TRUE(plain().inputs.contains("Y"));
  EXPECT_FALSE(plain().inputs.contains("Gate"));
}

TEST(VerifyInput, EveryDerivedCaseCanBeWrittenAndReadBack) {
  Tree tree(Tree::Fixture("sample"));
  const Project& project = tree.Load();
  for (const char* name : {"blend", "damp", "fill_ramp", "window_sum"}) {
    const Subject subject = SubjectOf(project, name);
    const OpSchema& schema = subject.Reference()[0];
    const auto variations = Variations(subject, PlainUsages(subject, "float32", 1)[0], "float32");
    ASSERT_FALSE(variations.empty());
    for (const NamedUsage& named : variations) {
      const std::string text = CasesFileText(schema, named.usage);
      const Usage read = ReadCases(text, "cases.yaml", schema, "float32").at(0).usage;
      EXPECT_EQ(PlanText({.cases = {MakeCase(subject, {"", read})}}),
                PlanText({.cases = {MakeCase(subject, {"", named.usage})}}))
          << text;
    }
  }
}

TEST(VerifyInput, AnyTextStaysOneWordInACommand) {
  std::mt19937 random(1);
  std::vector<std::string> words(200);
  std::string line;
  std::string printed;
  for (std::string& word : words) {
    word = AwkwardText(random);
    line += " " + ShellQuoted(word);
    printed += word + "|";
  }
  EXPECT_EQ(ShellWords(line), words);
  EXPECT_EQ(opmigrate::Run({{"sh", "-c", "printf '%s|'" + line}}).output, printed);
}

TEST(VerifyInput, APlanIsReadWholeOrNotAtAll) {
  std::mt19937 random(2);
  harness::Plan plan{.seed = -3};
  for (int i = 0; i < 5; ++i) {
    plan.cases.push_back({.name = AwkwardText(random),
                          .variables = {{AwkwardText(random), {{"float64", {1}, {0.1 * i}}}}},
                          .new_steps = {{.op = AwkwardText(random)}}});
  }
  const std::string text = PlanText(plan);
  for (size_t size = 0; size <= text.size(); ++size) {
    std::istringstream in(text.substr(0, size));
    harness::Plan read;
    harness::Reader reader(in);
    reader(read);
    EXPECT_EQ(!in.fail(), size > text.find_last_not_of(" \n")) << size;
    if (in) {
      EXPECT_EQ(PlanText(read), text);
    }
  }
}

}  // namespace
}  // namespace opmigrate::verify
