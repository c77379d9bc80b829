#include <gmock/gmock.h>

#include "tests/findings.h"
#include "tests/rewriters/operators.h"

namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

TEST(Migration, MovesTheDygraphEntryWithItsCommentIntoSortedPosition) {
  Tree tree(TreeOf(
      {kScaled}, {{kYamlFolder + "legacy_ops.yaml", "# Head.\n\n# 中文\n" +
                                                        EntryText("warp", "Tensor x, float gain") +
                                                        "\n" + EntryText("zip")},
                  {kYamlFolder + "ops.yaml", EntryText("add") + "\n" + EntryText("yield")}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_EQ(Yaml(tree, "legacy_ops"), "# Head.\n\n" + EntryText("zip"));
  EXPECT_EQ(Yaml(tree, "ops"), EntryText("add") + "\n# 中文\n" +
                                   EntryText("warp", "Tensor x, float gain = 2.0f") + "\n" +
                                   EntryText("yield"));
  EXPECT_EQ(Yaml(tree, "op_compat"),
            "- op : warp\n  inputs :\n    x : X\n  outputs :\n    out : Out\n  attrs :\n    gain : "
            "Gain\n");
  EXPECT_FALSE(Exists(tree, kOpsFolder + "warp_op.cc"));
}

TEST(Migration, LeavesTheDygraphEntryAloneWhereItMeansSomethingElse) {
  const std::string dygraph = EntryText("warp", "Tensor x, float gain = 3.0f");
  Tree tree(TreeOf({kScaled}, {{kYamlFolder + "legacy_ops.yaml", dygraph}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_EQ(Yaml(tree, "legacy_ops"), dygraph);
  EXPECT_EQ(Yaml(tree, "static_ops"), EntryText("warp", "Tensor x, float gain = 2.0f"));
}

TEST(Migration, TakesAnEntryOffTheExcludeList) {
  const std::string folder = "paddle/phi/ops/yaml/";
  Files files = OperatorSource().AsFiles();
  files.merge(Files{{folder + "ops.yaml", EntryText("warp")},
                    {folder + "op_compat.yaml", ""},
                    {folder + "legacy/ops_exclude.yaml",
                     "# Head.\n\n- add\n# Why warp is here.\n- warp\n- zip\n"}});
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_EQ(tree.Read(folder + "legacy/ops_exclude.yaml"), "# Head.\n\n- add\n- zip\n");
  EXPECT_EQ(tree.Read(folder + "ops.yaml"), EntryText("warp"));
}

TEST(Migration, MergesIntoTheCompatEntryInItsOwnSpelling) {
  OperatorSource op;
  op.maker += R"(AddAttr<std::vector<int>>("tiles", "").SetDefault({1, 2}).AsExtra();)";
  Tree tree(TreeOf({op}, {{kYamlFolder + "op_compat.yaml",
                           "- op: warp\r\n  inputs: {y: Y}  # Kept.\r\n  extra:\r\n    attrs: "
                           "[bool fast = false]\r\n"}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_EQ(Yaml(tree, "op_compat"),
            "- op: warp\r\n  inputs: {y: Y, x: X}  # Kept.\r\n  extra:\r\n    attrs: [bool fast = "
            "false, 'int[] tiles = {1, 2}']\r\n  outputs:\r\n    out: Out\r\n");
}

TEST(Migration, AmendsAnEntryThatStandsInBraces) {
  Tree tree(TreeOf({kScaled},
                   {{kYamlFolder + "legacy_ops.yaml",
                     "- {op: warp, args: '(Tensor x, float gain)', output: Tensor, infer_meta: "
                     "{func: WarpInferMeta, param: [x]}, kernel: {func: warp}}\n"}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(Yaml(tree, "ops"), HasSubstr("args: '(Tensor x, float gain = 2.0f)', output"));
}

TEST(Migration, KeepsVersionsWithTheTypesOfTheirDefaults) {
  Tree tree(TreeOf({{.after = R"cpp(REGISTER_OP_VERSION(warp).AddCheckpoint(
                                        R"(Add: two
      things.)",
                                        OpVersionDesc()
                                            .NewAttr("fast", "Say \"yes\".", true)
                                            .NewAttr("mode", "# 1", std::string("a")));)cpp"}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_EQ(Yaml(tree, "op_version"), R"yaml(- op : warp
  version :
    - checkpoint : "Add: two things."
      action :
        - add_attr : fast
          comment : Say \"yes\".
          default : "true"
        - add_attr : mode
          comment : "# 1"
          default : std::string("a")
)yaml");
}

TEST(Migration, KeepsASigFunctionThatTheGeneratorCannotWrite) {
  OperatorSource op{
      .maker =
          R"(AddInput("X", ""); AddInput("Size", "").AsDispensable(); AddOutput("Out", ""); AddAttr<std::vector<int>>("size", "");)",
      .parameters = "const DenseTensor& x, const IntArray& size, DenseTensor* out"};
  for (const std::string test :
       {R"(ctx.HasInput("Size"))", R"(ctx.HasInput("Size") && ctx.IsRuntime())"}) {
    op.signature = fmt::format(
        R"(return KernelSignature("warp", {{"X"}}, {{{} ? "Size" : "size"}}, {{"Out"}});)", test);
    Tree tree(TreeOf({op}));
    EXPECT_THAT(Migrate(tree), IsEmpty());
    const bool manual = Contains(test, "IsRuntime");
    EXPECT_THAT(Yaml(tree, "op_compat"), HasSubstr("data_type : int\n      tensor_name : Size\n"));
    EXPECT_EQ(Contains(Yaml(tree, "op_compat"), "manual_signature : [warp]"), manual);
    EXPECT_EQ(Exists(tree, "paddle/phi/ops/compat/warp_sig.cc"), manual);
  }
}

TEST(Migration, MovesACustomKernelChoiceIntoAFunction) {
  const std::string file = kOpsFolder + "generator/get_expected_kernel_func";
  const std::string open = "namespace paddle {\nnamespace operators {\n";
  const std::string close = "\n}  // namespace operators\n}  // namespace paddle\n";
  Tree tree(
      TreeOf({{.methods = R"(  phi::KernelKey GetExpectedKernelType(
      const framework::ExecutionContext &ctx) const override {
    auto dtype =
        framework::OperatorWithKernel::IndicateVarDataType(ctx, "X");
    auto *x = ctx.Input<phi::DenseTensor>("X");
    if (IsWide(x)) {
      dnn_fallback_ = true;
    }
    return phi::KernelKey(dtype, ctx.GetPlace());
  }
)",
               .before = "bool IsWide(const phi::DenseTensor *x) { return x->numel() > 9; }\n"}},
             {{file + ".cc", open + close}, {file + ".h", open + close}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  const std::string head =
      "\nphi::KernelKey GetWarpExpectedKernelType(\n    const framework::ExecutionContext& ctx,\n  "
      "  const framework::OperatorWithKernel* op_ptr)";
  EXPECT_EQ(tree.Read(file + ".h"), open + head + ";\n" + close);
  EXPECT_EQ(tree.Read(file + ".cc"), open +
                                         "\nnamespace {\n\nbool IsWide(const phi::DenseTensor* x) "
                                         "{ return x->numel() > 9; }\n\n}  // namespace\n" +
                                         head + R"( {
  auto dtype = op_ptr->IndicateVarDataType(ctx, "X");
  auto* x = ctx.Input<phi::DenseTensor>("X");
  if (IsWide(x)) {
    op_ptr->SetDnnFallback(true);
  }
  return phi::KernelKey(dtype, ctx.GetPlace());
}
)" + close);
  EXPECT_THAT(Yaml(tree, "op_compat"), HasSubstr("warp : GetWarpExpectedKernelType"));
}

TEST(Migration, LeavesAnInputInPlaceAsTheOtherBackendsDo) {
  const std::string setting = "{\n  kernel->InputAt(0).SetBackend(phi::Backend::ALL_BACKEND);\n}\n";
  OperatorSource op{
      .methods =
          R"(phi::KernelKey GetKernelTypeForVar(const std::string& name, const phi::DenseTensor& tensor, const phi::KernelKey& key) const override {
    return phi::KernelKey(phi::Backend::ALL_BACKEND, key.layout(), key.dtype()); })"};
  Tree alone(TreeOf({op}));
  EXPECT_THAT(Migrate(alone), IsEmpty());
  EXPECT_THAT(Yaml(alone, "static_ops"), HasSubstr("skip_transform : x"));

  op.kernels += "PD_REGISTER_KERNEL(NAME, GPU, ALL_LAYOUT, phi::KERNEL, float) " + setting;
  Tree tree(TreeOf({op}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(tree.Read("paddle/phi/kernels/warp_kernel.cc"),
              HasSubstr("CPU, ALL_LAYOUT, phi::WarpKernel, float) " + setting));
  EXPECT_THAT(Yaml(tree, "static_ops"), Not(HasSubstr("skip_transform")));
}

TEST(Migration, ListsWhatYamlCannotSay) {
  Tree tree(TreeOf(
      {{.maker =
            R"(AddInput("X", ""); AddOutput("Out", ""); AddAttr<int>("a", "").SetDefault(1).GreaterThan(0); AddAttr<int>("b", "");)",
        .parameters = "const DenseTensor& x, int a, int b, DenseTensor* out"}},
      {{kOpsFolder + "warp_op_xpu.cc", "REGISTER_OP_XPU_KERNEL(warp, ops::WarpXpu<float>);\n"}}));
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("warp_op_xpu.cc"),
                                         HasSubstr("`GreaterThan(0)` on attribute `a` is dropped"),
                                         HasSubstr("default of attribute `b`, `0`, is added")));
}

TEST(Migration, AClassThatAnotherOperatorUsesBlocksUnlessBothMigrate) {
  Files files = TreeOf({{}, {.name = "bend"}});
  std::string& bend = files[kOpsFolder + "bend_op.cc"];
  bend.replace(bend.find("framework::OperatorWithKernel"),
               std::string_view("framework::OperatorWithKernel").size(), "WarpOp");
  files[kOpsFolder + "warp_op.cc"] += std::exchange(bend, "");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), ElementsAre(HasSubstr("`WarpOp` must stay for `BendOp`")));
  EXPECT_EQ(Yaml(tree, "static_ops"), "");
  EXPECT_THAT(Migrate(tree, {"warp", "bend"}), IsEmpty());
  EXPECT_FALSE(Exists(tree, kOpsFolder + "warp_op.cc"));
}

TEST(Migration, RemovesOnlyItsOwnPartOfASharedFile) {
  Files files = TreeOf(
      {{.before = "// About the helper.\nUNUSED constexpr char kWarpDoc[] = \"\";\n", .after = ""},
       {.name = "bend"}});
  std::string& warp = files[kOpsFolder + "warp_op.cc"];
  warp.replace(warp.find(R"("X", "")"), 7, R"("X", kWarpDoc)");
  const std::string bend = files[kOpsFolder + "bend_op.cc"];
  files[kOpsFolder + "bend_op.cc"] += "\n" + std::exchange(warp, "");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_EQ(tree.Read(kOpsFolder + "bend_op.cc"), bend + "\nnamespace ops = paddle::operators;\n");
}

TEST(Migration, BuildAndIncludeLinesFollowTheFiles) {
  Files files =
      TreeOf({{.parts = "ops::WarpInplace, "}},
             {{kOpsFolder + "warp_op.h",
               "#pragma once\n#include \"paddle/b.h\"\nDECLARE_INPLACE_OP_INFERER(WarpInplace, "
               "{\"X\", \"Out\"});\n"},
              {kOpsFolder + "other.h",
               "#include \"paddle/a.h\"\n#include \"paddle/c.h\"\n#include "
               "\"paddle/fluid/operators/warp_op.h\"\n"},
              {kOpsFolder + "CMakeLists.txt",
               "register_operators(EXCLUDES warp_op zip_op)\n\nif(WITH_GPU)\n  # Warps.\n  "
               "op_library(warp_op DEPS phi)\nendif()\n\nop_library(zip_op)\n"},
              {kOpsFolder + "unity_build_rule.cmake",
               "register_unity_group(\n  cc\n  add_op.cc\n  warp_op.cc)\n"},
              {"test/cpp/CMakeLists.txt", "cc_test(t SRCS t.cc DEPS warp_op scope)\n"}});
  files[kOpsFolder + "warp_op.cc"].insert(0, "#include \"paddle/fluid/operators/warp_op.h\"\n");
  Tree tree(files);
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_FALSE(Exists(tree, kOpsFolder + "warp_op.h"));
  EXPECT_EQ(tree.Read(kOpsFolder + "other.h"),
            "#include \"paddle/a.h\"\n#include \"paddle/b.h\"\n#include \"paddle/c.h\"\n");
  EXPECT_EQ(tree.Read(kOpsFolder + "CMakeLists.txt"),
            "register_operators(EXCLUDES zip_op)\n\nop_library(zip_op)\n");
  EXPECT_EQ(tree.Read(kOpsFolder + "unity_build_rule.cmake"),
            "register_unity_group(\n  cc\n  add_op.cc)\n");
  EXPECT_EQ(tree.Read("test/cpp/CMakeLists.txt"),
            "cc_test(t SRCS t.cc DEPS generated_static_op scope)\n");
}

TEST(Migration, AMismatchThatTheMakerHadIsNotNewAfterIt) {
  Tree tree(TreeOf({{.maker = R"(AddInput("X", "").AsDuplicable(); AddOutput("Out", "");)"}}));
  tree.Commit();
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(Problems(tree), testing::Contains(HasSubstr("signature/kernel-mismatch")));
  EXPECT_THAT(Problems(tree, {"--since", "HEAD"}),
              Not(testing::Contains(HasSubstr("signature/kernel-mismatch"))));
}

TEST(Migration, AttributesThatASigFunctionMixesUpKeepTheirNames) {
  Tree tree(TreeOf(
      {{.maker =
            R"(AddInput("X", ""); AddOutput("Out", ""); AddAttr<int>("rows", ""); AddAttr<int>("columns", "");)",
        .parameters = "const DenseTensor& x, int rows, int columns, DenseTensor* out",
        .signature = R"(return KernelSignature("warp", {"X"}, {"columns", "rows"}, {"Out"});)"}},
      {{kYamlFolder + "legacy_ops.yaml", EntryText("warp", "Tensor x, int rows, int columns")}}));
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(Yaml(tree, "static_ops"), HasSubstr("(Tensor x, int columns, int rows)"));
  EXPECT_THAT(Yaml(tree, "op_compat"), Not(HasSubstr("attrs")));
}

TEST(Migration, ATensorFormThatTheKernelCannotTakeIsReportedButNotNew) {
  Tree tree(TreeOf(
      {{.maker =
            R"(AddInput("X", ""); AddOutput("Out", ""); AddAttr<std::vector<int>>("axes", "").SupportTensor();)",
        .parameters =
            "const DenseTensor& x, const std::vector<int64_t>& axes, DenseTensor* out"}}));
  tree.Commit();
  EXPECT_THAT(Migrate(tree), IsEmpty());
  EXPECT_THAT(Problems(tree),
              testing::Contains(
                  HasSubstr("warning signature/kernel-mismatch: attribute `axes` is `IntArray`")));
  EXPECT_THAT(Problems(tree, {"--since", "HEAD"}), IsEmpty());
}

TEST(Migration, DeclinesAnOperatorThatOpCompatTiesToAnotherKernelsEntry) {
  Tree tree(
      TreeOf({{.name = "old_warp",
               .signature = R"(return KernelSignature("warp", {"X"}, {}, {"Out"});)",
               .kernels = "PD_REGISTER_KERNEL(warp, CPU, ALL_LAYOUT, phi::KERNEL, float) {}\n"}},
             {{kYamlFolder + "legacy_ops.yaml", EntryText("bend") + "\n" + EntryText("warp")},
              {kYamlFolder + "op_compat.yaml", "- op : bend (old_warp)\n"}}));
  EXPECT_THAT(Migrate(tree, {"old_warp"}),
              ElementsAre(HasSubstr("but it runs the kernel of `warp`")));
}

TEST(Migration, NamesEveryBlocker) {
  Files files = TreeOf({{.kernels = ""}, {.name = "bend", .maker = "AddInput(Name(), \"\");"}});
  files.erase("paddle/phi/infermeta/warp.h");
  Tree tree(files);
  const Migration migration = PlanFor(tree.Load(), {"warp", "bend"});
  EXPECT_THAT(Map(migration.operators[0].blockers, &Blocker::label),
              ElementsAre("no phi kernel", "no InferMeta"));
  EXPECT_THAT(Map(migration.operators[1].blockers, &Blocker::label), ElementsAre("unread"));
  EXPECT_THAT(migration.edits, IsEmpty());
}

}  // namespace
}  // namespace opmigrate
