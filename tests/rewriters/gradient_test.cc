#include <gmock/gmock.h>

#include "tests/rewriters/operators.h"

namespace opmigrate {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string GradMaker(const std::string& type, const std::string& body) {
  return fmt::format(
      "template <typename T>\nclass {} : public framework::SingleGradOpMaker<T> {{\n  void "
      "Apply(GradOpPtr<T> op) const override {{ {} }}\n}};\n",
      type, body);
}

OperatorSource Invoking(const std::string& name, const std::string& target,
                        const std::string& more = "") {
  const std::string type = PascalCase(name) + "Back";
  return {
      .name = name,
      .before = GradMaker(
          type,
          fmt::format(
              R"(op->SetType("{}"); op->SetInput("X", this->OutputGrad("Out")); op->SetOutput("Out", this->InputGrad("X")); {})",
              target, more)),
      .parts = "ops::" + type + "<paddle::framework::OpDesc>, "};
}

constexpr const char* kOwnInferShape = " void InferShape(Context* ctx) const override {} ";
constexpr const char* kGradientMapping =
    R"(KernelSignature Back(const ArgumentMappingContext& ctx) { return KernelSignature("warp_grad", {"Out@GRAD"}, {}, {"X@GRAD"}); }
PD_REGISTER_ARG_MAPPING_FN(warp_grad, Back);
)";

// `warp` with a `warp_grad` that has these methods, and these further parts in its registration.
OperatorSource WithGradient(const std::string& methods, const std::string& parts = "",
                            const std::string& mapping = kGradientMapping) {
  OperatorSource op{
      .before =
          "class WarpGradOp : public framework::OperatorWithKernel {" + methods + "};\n" +
          GradMaker(
              "WarpBack",
              R"(op->SetType("warp_grad"); op->SetInput("Out@GRAD", this->OutputGrad("Out")); op->SetOutput("X@GRAD", this->InputGrad("X"));)"),
      .parts = "ops::WarpBack<paddle::framework::OpDesc>, ",
      .after = "REGISTER_OPERATOR(warp_grad, ops::WarpGradOp" + parts + ");\n" + mapping};
  op.kernels += "PD_REGISTER_KERNEL(warp_grad, CPU, ALL_LAYOUT, phi::KERNEL, float) {}\n";
  return op;
}

TEST(Migration, OperatorsThatAreEachOthersGradientGoTogether) {
  Tree tree(TreeOf({Invoking("warp", "unwarp"), Invoking("unwarp", "warp")}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(Yaml(tree, "static_backward"),
              AllOf(HasSubstr("invoke : unwarp(out_grad)"), HasSubstr("invoke : warp(out_grad)")));
  EXPECT_FALSE(Exists(tree, kOpsFolder + "unwarp_op.cc"));
}

TEST(Migration, DeclinesAGradientWhoseValueWouldChange) {
  OperatorSource op = Invoking(
      "warp", "warp", R"(op->SetAttr("Gain", -PADDLE_GET_CONST(float, this->GetAttr("Gain")));)");
  op.maker = kScaled.maker;
  op.parameters = kScaled.parameters;
  Tree tree(TreeOf({op}));
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("sets attribute `Gain` to `-GetAttr")));
  EXPECT_TRUE(Exists(tree, kOpsFolder + "warp_op.cc"));
}

TEST(Migration, AGradientGetsItsShapeFromTheTensorThatTheDygraphEntryMeans) {
  const OperatorSource op = WithGradient(kOwnInferShape, "", "");
  const std::string sig = "paddle/phi/ops/compat/warp_sig.cc";
  const std::string head = "KernelSignature Back(const ArgumentMappingContext& ctx) {";
  const std::string rest = R"(  return KernelSignature("warp_grad", {"Out@GRAD"}, {}, {"X@GRAD"});
}
PD_REGISTER_ARG_MAPPING_FN(warp_grad, Back);
)";
  Files files = TreeOf(
      {op}, {{sig, head + rest},
             {"paddle/phi/infermeta/unary.h",
              "void UnchangedInferMeta(const MetaTensor& x, MetaTensor* out);\n"},
             {kYamlFolder + "legacy_ops.yaml", EntryText("warp") + "  backward : warp_grad\n"},
             {kYamlFolder + "legacy_backward.yaml", R"yaml(- backward_op : warp_grad
  forward : warp (Tensor x) -> Tensor(out)
  args : (Tensor x, Tensor out_grad)
  output : Tensor(x_grad)
  infer_meta : {func : UnchangedInferMeta, param : [x]}
  kernel : {func : warp_grad, param : [out_grad], data_type : out_grad}
)yaml"}});
  Tree cramped(files);
  EXPECT_THAT(Migrate(cramped),
              ElementsAre(HasSubstr("the kernel's `out_grad`, where it needs `x`")));

  files[sig] = head + "\n" + rest;
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("input `X`, `Input(\"X\")`, is added"),
                                         HasSubstr("replaces the hand-written")));
  EXPECT_EQ(tree.Read(sig), head + R"(
  if (ctx.IsForInferShape()) {
    return KernelSignature("warp_grad", {"X"}, {}, {"X@GRAD"});
  }
)" + rest);
  EXPECT_THAT(Yaml(tree, "op_compat"), HasSubstr("manual_signature : [warp_grad]"));
}

TEST(Migration, AGradientThatFollowsItsInputsPlaceGetsAFunction) {
  const OperatorSource op = WithGradient(R"(
  phi::KernelKey GetExpectedKernelType(const framework::ExecutionContext& ctx) const override {
    return phi::KernelKey(OperatorWithKernel::IndicateVarDataType(ctx, "Out@GRAD"), ctx.Input<phi::DenseTensor>("Out@GRAD")->place());
  }
)",
                                         ", WarpShape");
  const std::string file = kOpsFolder + "generator/get_expected_kernel_func";
  const std::string empty = "namespace paddle {\n}\n";
  Tree tree(TreeOf({op}, {{file + ".cc", empty}, {file + ".h", empty}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(Yaml(tree, "static_backward"), Not(HasSubstr("backend")));
  EXPECT_THAT(Yaml(tree, "op_compat"), HasSubstr("warp_grad : GetWarpGradExpectedKernelType"));
}

TEST(Migration, AGradientWhoseModelHasNoForwardLineTakesEachInputOnce) {
  const OperatorSource op = WithGradient(kOwnInferShape);
  const std::string pir = "paddle/fluid/pir/dialect/operator/ir/ops";
  Tree tree(TreeOf({op}, {{pir + ".yaml", EntryText("warp") + "  backward : warp_grad\n"},
                          {pir + "_backward.yaml", R"(- backward_op : warp_grad
  args : (Tensor out_grad)
  output : Tensor(x_grad)
  infer_meta : {func : WarpInferMeta}
  kernel : {func : warp_grad}
)"}}));
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("replaces the hand-written")));
  EXPECT_THAT(Yaml(tree, "static_backward"), HasSubstr("args : (Tensor out_grad)\n"));
}

}  // namespace
}  // namespace opmigrate
