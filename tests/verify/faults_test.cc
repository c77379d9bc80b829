// The sample passes against both SDKs, and each seeded fault fails it.

#include "tests/verify/sample.h"

namespace opmigrate {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr char kDampKernel[] = "paddle/phi/kernels/cpu/damp_kernel.cc";
constexpr char kDampLine[] = "result[i] = in[i] * kept;";

class VerifySample : public testing::TestWithParam<const char*> {
 protected:
  // Expects a failure at run time, whatever reading the definitions has found.
  Verdict Fails(const std::vector<std::string>& arguments) {
    Verdict verdict = tree_.VerifyOnCpu(arguments);
    EXPECT_EQ(verdict.status, 1) << verdict.op.dump(2);
    EXPECT_EQ(verdict.At("/cpu/status"), "failed") << verdict.op.dump(2);
    return verdict;
  }

  Sample tree_{GetParam()};
};

INSTANTIATE_TEST_SUITE_P(Sdks, VerifySample, testing::Values(kMinimalSdk, kWheel),
                         [](const auto& sdk) {
                           return std::filesystem::path(sdk.param).filename().string();
                         });

TEST_P(VerifySample, AFaithfulMigrationPasses) {
  tree_.MigrateBlend();
  tree_.MigrateDamp();
  const Verdict blend = tree_.VerifyOnCpu({"blend"});
  EXPECT_EQ(blend.status, 0) << blend.op.dump(2);
  EXPECT_EQ(blend.At("/generate/status"), "passed");
  EXPECT_THAT(blend.At("/cpu/comparisons"),
              AllOf(HasSubstr("old with new"), HasSubstr("InferMeta with kernel")));
  EXPECT_THAT(blend.At("/cpu/passed"),
              AllOf(HasSubstr("blend_grad<float32>"), HasSubstr("with Gate")));

  const Verdict damp = tree_.VerifyOnCpu({"damp"});
  EXPECT_EQ(damp.status, 0) << damp.op.dump(2);
  EXPECT_THAT(damp.At("/cpu/passed"),
              AllOf(HasSubstr("damp_sr<float32>"), HasSubstr("rate as float64 tensor")));
}

TEST_P(VerifySample, TheProposedMigrationOfAHandWrittenOperatorPasses) {
  for (const char* op : {"blend", "damp", "window_sum"}) {
    const Verdict verdict = tree_.VerifyOnCpu({op});
    EXPECT_EQ(verdict.status, 0) << verdict.op.dump(2);
    EXPECT_THAT(verdict.At("/compared"), HasSubstr("the proposed migration"));
    EXPECT_THAT(verdict.At("/cpu/comparisons"), HasSubstr("old with new"));
  }
  EXPECT_EQ(tree_.Git({"status", "--porcelain"}), "");

  ASSERT_EQ(tree_.Tool({"migrate", "blend", "--write"}).status, 0);
  const Verdict written = tree_.VerifyOnCpu({"blend"});
  EXPECT_EQ(written.status, 0) << written.op.dump(2);
  EXPECT_EQ(written.At("/compared"), "the work tree, against the hand-written operator at HEAD");
}

TEST_P(VerifySample, GeneratedOperatorsRunTheOtherComparisons) {
  const Verdict ramp = tree_.VerifyOnCpu({"ramp"});
  EXPECT_EQ(ramp.status, 0) << ramp.op.dump(2);
  EXPECT_EQ(ramp.At("/legacy_name"), "fill_ramp");
  EXPECT_THAT(ramp.At("/cpu/comparisons"),
              AllOf(Not(HasSubstr("old with new")), HasSubstr("InferMeta with kernel")));
  EXPECT_THAT(ramp.At("/cpu/passed"),
              AllOf(HasSubstr("ShapeTensor as"), HasSubstr("ShapeTensorList as"),
                    HasSubstr("StepTensor as")));
  EXPECT_EQ(tree_.VerifyOnCpu({"soft_cap"}).status, 0);
}

TEST_P(VerifySample, SwappedAttributesFail) {
  tree_.MigrateBlend();
  tree_.Replace(kOpsYaml, "float weight = 0.25f, float shift = 0.5f",
                "float shift = 0.5f, float weight = 0.25f");
  EXPECT_THAT(
      Fails({"blend"}).At("/cpu/reason"),
      ContainsRegex(
          "element \\[0, 0, 0\\] is [0-9.]+ with the old mapping but [0-9.]+ with the new"));
}

TEST_P(VerifySample, SwappedInputsFail) {
  tree_.MigrateBlend();
  tree_.Replace(kCompatYaml, "x : X, y : Y", "x : Y, y : X");
  EXPECT_THAT(Fails({"blend"}).At("/cpu/reason"), HasSubstr("Out of blend<float32>: element"));
}

TEST_P(VerifySample, AWrongDefaultFails) {
  tree_.MigrateBlend();
  tree_.Replace(kOpsYaml, "shift = 0.5f", "shift = 0.50001f");
  const Verdict verdict = Fails({"blend"});
  EXPECT_EQ(verdict.At("/cpu/failed/name"), "plain");
  EXPECT_THAT(verdict.At("/generate/differences"), HasSubstr("the default of attribute `shift`"));
}

TEST_P(VerifySample, AWrongGradientArgumentFails) {
  tree_.MigrateBlend();
  tree_.Replace(kBackwardYaml, "Tensor out_grad, float weight)", "Tensor out_grad, float shift)");
  EXPECT_THAT(Fails({"blend"}).At("/cpu/reason"), HasSubstr("X@GRAD of blend_grad<float32>"));
}

TEST_P(VerifySample, AWrongDataTypeFails) {
  tree_.MigrateDamp();
  tree_.Replace(kOpsYaml, "selected_rows}\n    data_type : x", "selected_rows}");
  const Verdict verdict = Fails({"damp"});
  EXPECT_EQ(verdict.At("/cpu/failed/name"), "rate as float64 tensor");
  EXPECT_THAT(verdict.At("/cpu/reason"),
              HasSubstr("damp<float32> but the new one chooses damp<float64>"));

  // With no old definition to differ from, it is still a fault.
  tree_.Commit();
  EXPECT_THAT(Fails({"damp"}).At("/cpu/reason"), HasSubstr("from the tensor attribute rate"));
}

TEST_P(VerifySample, AWrongInferMetaFails) {
  tree_.Replace("paddle/phi/infermeta/ternary.cc", "set_dtype(x.dtype())",
                "set_dtype(DataType::INT32)");
  EXPECT_EQ(Fails({"blend"}).At("/cpu/reason"),
            "BlendInferMeta gives Out the dtype int32 but blend<float32> produces float32");
}

TEST_P(VerifySample, AnInferMetaThatLeavesTooLittleRoomFails) {
  tree_.Replace("paddle/phi/infermeta/unary.cc", "-= width - 1", "-= width");
  EXPECT_THAT(Fails({"window_sum"}).At("/cpu/reason"),
              HasSubstr("wrote outside a tensor's memory"));
}

TEST_P(VerifySample, AnInferMetaThatMisshapesAGradientFails) {
  tree_.Replace("paddle/fluid/operators/blend_op.cc",
                "ops::BlendGradOp, BlendGradInferShapeFunctor", "ops::BlendGradOp");
  tree_.Commit();
  tree_.MigrateBlend();
  EXPECT_EQ(tree_.VerifyOnCpu({"blend"}).At("/cpu/status"), "passed");

  tree_.Replace("paddle/phi/infermeta/backward.cc", "grad->set_dims(out_grad.dims());",
                "auto dims = out_grad.dims(); ++dims[0]; grad->set_dims(dims);");
  EXPECT_THAT(Fails({"blend"}).At("/cpu/reason"),
              HasSubstr("its shape is [2, 3, 4] with the old mapping but [3, 3, 4]"));
}

TEST_P(VerifySample, InferMetaGetsTheArgumentsThatTheSigFunctionNamesForIt) {
  const std::string maker = "paddle/fluid/operators/blend_op.cc";
  tree_.Replace(maker, "op->SetAttrMap", R"(op->SetInput("X", this->Input("X")); op->SetAttrMap)");
  tree_.Replace(maker, "phi::BlendGradInferMeta", "phi::WideInferMeta");
  tree_.Replace("paddle/phi/ops/compat/blend_sig.cc", "return KernelSignature(\n      \"blend_grad",
                R"(if (ctx.IsForInferShape()) {
                     return KernelSignature("blend_grad", {"X"}, {"shift"}, {"X@GRAD", "Y@GRAD"});
                   }
                   return KernelSignature("blend_grad)");
  const std::string head =
      "namespace phi {\n"
      "void WideInferMeta(const MetaTensor& x, float shift, MetaTensor* dx, MetaTensor* dy)";
  tree_.Replace("paddle/phi/infermeta/backward.h", "namespace phi {", head + ";");
  tree_.Replace("paddle/phi/infermeta/backward.cc", "namespace phi {", head + R"({
    dx->set_dims(x.dims());
    dy->set_dims(x.dims());
    dx->set_dtype(shift == 0.5f ? x.dtype() : DataType::INT32);
  })");
  tree_.Commit();
  const Verdict verdict = Fails({"blend"});
  EXPECT_EQ(verdict.At("/cpu/failed/name"), "another shift");
  EXPECT_THAT(verdict.At("/cpu/reason"), HasSubstr("WideInferMeta gives X@GRAD the dtype int32"));
}

TEST_P(VerifySample, AWrongDispatchFails) {
  tree_.MigrateDamp();
  tree_.Replace(kOpsYaml, "damp_sr {selected_rows", "damp {selected_rows");
  const Verdict verdict = Fails({"damp"});
  EXPECT_EQ(verdict.At("/cpu/failed/name"), "X as selected_rows");
  EXPECT_THAT(verdict.At("/cpu/reason"),
              HasSubstr("damp_sr<float32> but the new one chooses damp<float32>"));
}

TEST_P(VerifySample, ABranchToAnUnregisteredKernelFails) {
  tree_.MigrateDamp();
  tree_.Replace(kOpsYaml, "damp_sr {", "damp_rows {");
  EXPECT_THAT(Fails({"damp"}).At("/cpu/reason"), HasSubstr("damp_rows, which nothing registers"));
}

TEST_P(VerifySample, ACrashFailsWithItsCase) {
  tree_.Replace(kDampKernel, kDampLine,
                "result[i] = in[i] < 0 ? *static_cast<volatile T*>(nullptr) : in[i] * kept;");
  const Verdict verdict = Fails({"damp"});
  EXPECT_EQ(verdict.At("/cpu/reason"), "damp<float32> crashed: Segmentation fault");
  EXPECT_EQ(verdict.At("/cpu/failed/name"), "negative values");
}

TEST_P(VerifySample, AHangFailsWithItsCase) {
  tree_.Replace(kDampKernel, kDampLine, "for (volatile bool on = true; on;) {}");
  const Verdict verdict = Fails({"damp", "--timeout", "3"});
  EXPECT_EQ(verdict.At("/cpu/reason"), "damp<float32> did not finish in 3 s");
  EXPECT_THAT(verdict.At("/cpu/failed/input"), HasSubstr("X: {dtype: float32"));
}

TEST(VerifyFaults, ABrokenKernelThatTheMinimalSdkAlsoHasFails) {
  const Sample tree;
  tree.Replace(kDampKernel, kDampLine, "result[i] = i == 13 ? 7 : in[i] * kept;");
  const Verdict verdict = tree.VerifyOnCpu({"damp"});
  EXPECT_EQ(verdict.status, 1);
  EXPECT_THAT(verdict.At("/cpu/reason"),
              ContainsRegex("element \\[1, 0, 1\\] is [0-9.]+ in the SDK but 7 in the checkout"));

  const Outcome repeated = opmigrate::Run(
      {.arguments = {"sh", "-c", verdict.At("/cpu/failed/repeat")},
       .folder = tree.Root(),
       .environment = {{"PATH", fmt::format("{}:{}", OPMIGRATE_BUILD_DIR, std::getenv("PATH"))},
                       {"OPMIGRATE_CACHE_DIR", OPMIGRATE_BUILD_DIR "/verify-test-cache"}}});
  EXPECT_EQ(repeated.status, 1);
  EXPECT_THAT(repeated.output, HasSubstr(verdict.At("/cpu/reason")));
}

TEST(VerifyFaults, ABrokenFunctionThatTheKernelCallsFails) {
  const Sample tree;
  const std::string path = "paddle/phi/kernels/cpu/window_sum_kernel.cc";
  tree.Replace(path, "namespace phi {",
               "#include \"paddle/phi/kernels/damp_kernel.h\"\nnamespace phi {");
  tree.Replace(path, "\n}\n\n}  // namespace",
               "DampKernel<T>(dev_ctx, *out, Scalar(0.0f), out);}}  //");
  EXPECT_EQ(tree.VerifyOnCpu({"window_sum"}).status, 0);

  tree.Replace(kDampKernel, kDampLine, "result[i] = 7;");
  const Verdict verdict = tree.VerifyOnCpu({"window_sum"});
  EXPECT_THAT(verdict.At("/cpu/reason"), HasSubstr("in the SDK but 7 in the checkout"));
  EXPECT_THAT(verdict.At("/cpu/sources"), HasSubstr(kDampKernel));
}

TEST(VerifyFaults, AKernelThatRefusesWhatTheSdkAcceptsFails) {
  const Sample tree;
  tree.Replace(kDampKernel, kDampLine, "throw std::runtime_error(\"out of order\");");
  const Verdict verdict = tree.VerifyOnCpu({"damp"});
  EXPECT_EQ(verdict.status, 1);
  EXPECT_THAT(verdict.At("/cpu/reason"), HasSubstr("out of order"));
}

// The function has the name and parameters of one that the wheel exports, so that a linker left to
// itself would run the wheel's.
TEST(VerifyFaults, ABrokenKernelThatTheWheelAlsoHasFails) {
  const Sample tree(kWheel);
  const std::string path = "paddle/phi/kernels/cpu/sign_kernel.cc";
  tree.Write({{kOpsYaml, R"(
- op : sign
  args : (Tensor x)
  output : Tensor(out)
  infer_meta : {func : SameAsInputInferMeta}
  kernel : {func : sign}
)"},
              {kBackwardYaml, ""},
              {path, R"(
#include "paddle/phi/core/kernel_registry.h"
namespace phi {
template <typename T, typename Context>
void SignKernel(const Context& dev_ctx, const DenseTensor& x, DenseTensor* out) {
  T* result = dev_ctx.template Alloc<T>(out);
  for (int64_t i = 0; i < x.numel(); ++i) result[i] = x.data<T>()[i] < 0 ? -1 : 1;
}
}  // namespace phi
PD_REGISTER_KERNEL(sign, CPU, ALL_LAYOUT, phi::SignKernel, float) {}
)"}});
  const Verdict sound = tree.VerifyOnCpu({"sign"});
  EXPECT_EQ(sound.status, 0) << sound.op.dump(2);
  EXPECT_THAT(sound.At("/cpu/comparisons"), HasSubstr("checkout with SDK"));

  tree.Replace(path, "? -1 : 1", "? -2 : 1");
  const Verdict broken = tree.VerifyOnCpu({"sign"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_THAT(broken.At("/cpu/reason"), HasSubstr("is -1 in the SDK but -2 in the checkout"));
}

}  // namespace
}  // namespace opmigrate
