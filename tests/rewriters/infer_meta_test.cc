#include <gmock/gmock.h>

#include <boost/algorithm/string/replace.hpp>

#include "tests/rewriters/operators.h"

namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// `warp` with a second output, which the kernel writes, and an InferShape of its own.
Files WithXShape(const std::string& signature, const std::string& infer_meta) {
  Files files = TreeOf(
      {{.maker =
            R"(AddInput("X", ""); AddOutput("Out", ""); AddOutput("XShape", "").AsDispensable();)",
        .parameters = "const DenseTensor& x, DenseTensor* out, DenseTensor* xshape",
        .methods = "void InferShape(Context* ctx) const override {}",
        .signature = signature}},
      {{"paddle/phi/infermeta/warp.h", infer_meta},
       {kYamlFolder + "legacy_ops.yaml", EntryText("warp")}});
  boost::replace_all(files[kOpsFolder + "warp_op.cc"], ", WarpShape);", ");");
  return files;
}

TEST(Migration, DeclinesAnInferMetaThatLeavesAnOutputWithNoShape) {
  Tree tree(WithXShape("", "void WarpInferMeta(const MetaTensor& x, MetaTensor* out);\n"));
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("gives no shape to `XShape`")));
  EXPECT_TRUE(Exists(tree, kOpsFolder + "warp_op.cc"));
}

TEST(Migration, ASigFunctionWithAShorterKernelGainsABranchForShapes) {
  Files files = WithXShape(
      R"(  if (ctx.HasOutput("XShape")) return KernelSignature("warp", {"X"}, {}, {"Out", "XShape"});
  return KernelSignature("bend", {"X"}, {}, {"Out"});)",
      "void WarpInferMeta(const MetaTensor& x, MetaTensor* out, MetaTensor* xshape);\n");
  files.merge(OperatorSource{.name = "bend"}.AsFiles());
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("replaces the hand-written")));
  EXPECT_THAT(tree.Read("paddle/phi/ops/compat/warp_sig.cc"), HasSubstr(R"(IsForInferShape()) {
    return KernelSignature("warp", {"X"}, {}, {"Out", "XShape"});)"));
}

TEST(Migration, DeclinesWhereAnotherKernelsShapeRestsOnOtherArguments) {
  Files files = TreeOf(
      {{.maker = R"(AddInput("X", ""); AddInput("Gains", "").AsDispensable(); AddOutput("Out", "");
                    AddAttr<float>("Gain", "");)",
        .parameters = "const DenseTensor& x, float gain, DenseTensor* out",
        .methods = "void InferShape(Context* ctx) const override {}",
        .signature =
            R"(  if (!ctx.HasInput("Gains")) return KernelSignature("warp", {"X"}, {"Gain"}, {"Out"});
  return KernelSignature("zoom", {"X", "Gains"}, {}, {"Out"});)"}},
      {{"paddle/phi/infermeta/warp.h",
        "namespace phi { void WarpInferMeta(const MetaTensor& x, float gain, MetaTensor* out); "
        "}\n"},
       {kYamlFolder + "legacy_ops.yaml", EntryText("warp", "Tensor x, float gain")},
       {"paddle/phi/kernels/zoom_kernel.cc",
        "void ZoomKernel(const Context& ctx, const DenseTensor& x, const DenseTensor& gains, "
        "DenseTensor* out) {}\n"
        "PD_REGISTER_KERNEL(zoom, CPU, ALL_LAYOUT, ZoomKernel, float) {}\n"}});
  boost::replace_all(files[kOpsFolder + "warp_op.cc"], ", WarpShape);", ");");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), testing::Contains(HasSubstr("where the sig function picks kernel")));
  EXPECT_TRUE(Exists(tree, kOpsFolder + "warp_op.cc"));
}

}  // namespace
}  // namespace opmigrate
