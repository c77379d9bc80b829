#include <gmock/gmock.h>

#include "analyzers/yaml/entries.h"
#include "support/lists.h"
#include "tests/analyzers/facts.h"

namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

FileFacts BackwardFacts(std::string_view text) {
  FileFacts facts;
  AnalyzeYaml("a.yaml", text, FileRole::kBackward, facts);
  return facts;
}

TEST(YamlEntries, NamesAreFoundThroughQuotesAndFolding) {
  for (const std::string args :
       {"(Tensor x, int[] axes = {1, 2})", "'(Tensor x, int[] axes = {1, 2})'",
        "\"(Tensor x,\r\n    int[] axes = {1, 2})\"",
        ">-\n    (Tensor x,\n    int[] axes = {1, 2})"}) {
    const std::string text = "# 算子\n- backward_op : a\n  args : " + args + "\n";
    const Interface interface = BackwardFacts(text).yaml.ops.at(0).interface;
    EXPECT_EQ(TextAt(interface.inputs.at(0).name.where, text), "x") << args;
    EXPECT_EQ(TextAt(interface.attributes.at(0).type.where, text), "int[]") << args;
    EXPECT_EQ(TextAt(interface.attributes.at(0).default_value.where, text), "{1, 2}") << args;
  }
}

TEST(YamlEntries, EachLittleLanguageIsRead) {
  const FileFacts facts = BackwardFacts(R"(
- backward_op : a_grad
  forward : a (Tensor x) -> Tensor, Tensor[](parts){n}
  kernel : {func : 'a {dense -> dense}, a_sr {selected_rows, dense -> dense}', backend : x > y}
  inplace : (x -> out)
  invoke : f(x, {1, 2})
)");
  const OpEntry& op = facts.yaml.ops.at(0);
  EXPECT_EQ(op.forward.text, "a");
  EXPECT_THAT(Texts(Map(op.forward_interface.outputs, &Argument::name)),
              ElementsAre("out", "parts"));
  EXPECT_THAT(Texts(Map(op.kernels, &Dispatch::kernel)), ElementsAre("a", "a_sr"));
  EXPECT_THAT(Texts(op.kernels.at(1).inputs), ElementsAre("selected_rows", "dense"));
  EXPECT_THAT(Texts(op.backend), ElementsAre("x", "y"));
  EXPECT_EQ(op.inplace.at(0).to.text, "out");
  EXPECT_THAT(Texts(op.invoke.arguments), ElementsAre("x", "{1, 2}"));
  EXPECT_TRUE(facts.yaml.faults.empty());
}

TEST(YamlEntries, ABadArgumentMakesTheInterfaceUnreadable) {
  for (const std::string args :
       {"Tensor x", "(Tensor)", "(Tensor x,)", "(int a =)", "(int a = 1 int b = 2)"}) {
    const FileFacts facts = BackwardFacts("- backward_op : a\n  output : Tensor\n  args : " + args);
    EXPECT_EQ(facts.yaml.faults.size(), 1) << args;
    EXPECT_FALSE(facts.yaml.ops.at(0).interface.readable) << args;
  }
}

TEST(YamlEntries, ASyntaxErrorHidesNoOtherEntry) {
  const FileFacts facts =
      BackwardFacts("- backward_op : a\n- backward_op : [b\n- backward_op : c\n");
  EXPECT_THAT(Map(facts.yaml.ops, [](const OpEntry& op) { return op.entry.name.text; }),
              ElementsAre("a", "c"));
  EXPECT_EQ(facts.broken.size(), 1);
}

TEST(YamlEntries, AnExtentLeavesOutTheNextEntrysComment) {
  const std::string_view text =
      "- backward_op : a\n  optional : [x,\n  ]\n\n# About b.\n- backward_op : b";
  const FileFacts facts = BackwardFacts(text);
  EXPECT_THAT(Map(facts.yaml.ops, [&](const OpEntry& op) { return TextAt(op.entry.extent, text); }),
              ElementsAre("- backward_op : a\n  optional : [x,\n  ]\n", "- backward_op : b"));
}

TEST(YamlEntries, ReuseForgivesNoSyntaxError) {
  const FileFacts earlier = BackwardFacts("- backward_op : a\n- backward_op : b\n");
  for (const std::string line : {"optional x", "optional : 'x"}) {
    const std::string text = "- backward_op : a\n  " + line + "\n- backward_op : b\n  args : 'y'\n";
    FileFacts reused;
    AnalyzeYaml("a.yaml", text, FileRole::kBackward, reused, &earlier);
    EXPECT_FALSE(reused.broken.empty()) << line;
    EXPECT_EQ(Texts(reused.broken), Texts(BackwardFacts(text).broken)) << line;
  }
}

TEST(Packaging, ListsOfHeadersAreReadWithoutRunningThem) {
  const FileFacts facts = FactsOf("setup.py", R"(
headers = (
    list(find_files('*.h', paddle_source_dir + '/paddle/a', recursive=True))  # Not 'b'.
    + [paddle_source_dir + "/paddle/one.h"]
    + list(find_files('*.h', paddle_source_dir + chosen)))
if wanted:
    for name in ['x.h', 'y.h']:
        headers += list(find_files(name, '@PADDLE_SOURCE_DIR@/paddle/c/'))
)");
  auto describe = [](const HeaderPattern& header) {
    return header.folder + (header.recursive ? "/**/" : "/") + header.pattern.text +
           (header.conditional ? "?" : "");
  };
  EXPECT_THAT(Map(facts.build.headers, describe),
              ElementsAre("paddle/a/**/*.h", "paddle/one.h", "paddle/c/x.h?", "paddle/c/y.h?"));
  EXPECT_THAT(Texts(facts.unread), ElementsAre(HasSubstr("`chosen`")));
}

TEST(Packaging, CMakeSourcesAreThoseNamedOutright) {
  const FileFacts facts =
      FactsOf("paddle/CMakeLists.txt", "#[[ a.cc\nb.cc ]] f(c.cc \"d.cu\"\r\n${e}.cc *.cc) # g.cc");
  EXPECT_THAT(Texts(facts.build.sources), ElementsAre("c.cc", "d.cu"));
}

TEST(Suppressions, ACommentAloneCoversTheNextDeclaration) {
  const std::string_view text =
      "// opmigrate: ignore[a, b/c] why\r\nclass A {\r\n};\r\nclass B {};";
  const Suppression suppression = FactsOf("paddle/fluid/operators/a.cc", text).suppressions.at(0);
  EXPECT_THAT(Texts(suppression.rules), ElementsAre("a", "b/c"));
  EXPECT_EQ(suppression.reason, "why");
  EXPECT_EQ(TextAt(suppression.covers, text), "class A {\r\n};");
}

}  // namespace
}  // namespace opmigrate
