#include "rewriters/reflow.h"

#include <gmock/gmock.h>

namespace opmigrate {
namespace {

TEST(Migration, BreaksALongListAsClangFormatDoes) {
  EXPECT_EQ(Reflow(R"(
  return KernelSignature("warp", {"X"}, {}, {"TheFirstOfTheOutputs", "TheSecondOfTheOutputs", "TheThirdOfTheOutputs", "Last"});
)",
                   {}, 0),
            R"(  return KernelSignature("warp",
                         {"X"},
                         {},
                         {"TheFirstOfTheOutputs",
                          "TheSecondOfTheOutputs",
                          "TheThirdOfTheOutputs",
                          "Last"});
)");
}

TEST(Migration, BreaksAChoiceAsClangFormatDoes) {
  EXPECT_EQ(Reflow(R"(
  auto type = ctx.HasInput("Gains") ? op_ptr->IndicateVarDataType(ctx, "Gains") : op_ptr->IndicateVarDataType(ctx, "X");
)",
                   {}, 0),
            R"(  auto type = ctx.HasInput("Gains") ? op_ptr->IndicateVarDataType(ctx, "Gains")
                                    : op_ptr->IndicateVarDataType(ctx, "X");
)");
}

}  // namespace
}  // namespace opmigrate
