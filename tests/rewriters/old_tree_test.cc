#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "tests/findings.h"
#include "tests/rewriters/operators.h"

namespace opmigrate {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Migration, SaysSoWhereAnOldTreeForcesTheDygraphApiToChange) {
  Files files =
      TreeOf({kScaled},
             {{kYamlFolder + "legacy_ops.yaml", EntryText("warp", "Tensor x, float gain = 3.0f")}});
  files.erase(kYamlFolder + "static_ops.yaml");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree),
              ElementsAre(AllOf(HasSubstr("dygraph API changes"), HasSubstr("`gain`"))));
}

TEST(Migration, SaysWhatAnOldGeneratorWouldRefuse) {
  const OperatorSource op{.maker = R"(AddInput("X", ""); AddOutput("Out", "").AsDispensable();)"};
  Tree old(TreeOf({op}, {{kOpsFolder + "generator/parse_utils.py",
                          "fault = 'it has an optional input that is none'\n"}}));
  EXPECT_THAT(Migrate(old), ElementsAre(HasSubstr("generator cannot handle an optional output")));
  Tree mended(TreeOf({op}, {{kOpsFolder + "generator/parse_utils.py", "fault = None\n"}}));
  EXPECT_THAT(Migrate(mended), IsEmpty());
}

TEST(Migration, AnEntryThatMustBeSharedKeepsWhatItsInferMetaGets) {
  std::string entry = EntryText("warp");
  boost::replace_all(entry, "    param : [x]\n", "");
  Files files = TreeOf({{.maker = kScaled.maker,
                         .signature = R"(return KernelSignature("warp", {"X"}, {}, {"Out"});)"}},
                       {{kYamlFolder + "legacy_ops.yaml", entry}});
  files.erase(kYamlFolder + "static_ops.yaml");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("the dygraph API changes too")));
  EXPECT_THAT(Problems(tree), IsEmpty());
}

TEST(Migration, AnEntryThatMustBeSharedIsDeclinedIfItsKernelNoLongerFits) {
  Files files =
      TreeOf({{.maker = R"(AddInput("X", ""); AddOutput("Out", ""); AddOutput("Aux", "");)",
               .signature = R"(return KernelSignature("warp", {"X"}, {}, {"Out"});)"}},
             {{kYamlFolder + "legacy_ops.yaml", EntryText("warp")}});
  files.erase(kYamlFolder + "static_ops.yaml");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), testing::Contains(HasSubstr("`warp` takes 1 output, but gets 2")));
}

}  // namespace
}  // namespace opmigrate
