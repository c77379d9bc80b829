#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/lists.h"
#include "tests/tree.h"

namespace opmigrate {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kOp = "paddle/fluid/operators/glow_op.cc";
constexpr const char* kHeader = "paddle/fluid/operators/glow_op.h";
const std::string kClass = "class GlowOp : public framework::OperatorWithKernel {};\n";

std::string WithMaker(const std::string& body, const std::string& before = "") {
  return before + kClass + "class GlowOpMaker : public framework::OpProtoAndCheckerMaker {\n" +
         " public:\n  void Make() override {\n" + body + "\n  }\n};\n" +
         "REGISTER_OPERATOR(glow, ops::GlowOp, ops::GlowOpMaker);\n";
}

OpSchema Read(const Files& files, const std::string& name = "glow") {
  Tree tree(files);
  const Operator* op = tree.Load().OperatorNamed(name);
  if (op == nullptr) throw std::logic_error("no operator " + name);
  return *op->Schema();
}

TEST(Makers, ReadsSlotsFlagsAndCheckers) {
  const OpSchema schema = Read({{kOp, WithMaker(R"(
    AddInput("X", "in" " two parts").AsDuplicable().AsDispensable();
    AddOutput("XShape", R"DOC(a "quote)DOC").AsIntermediate().AsExtra();
    auto& gain = AddAttr<float>("gain", "");
    gain.SetDefault(0.5f).SupportTensor();
    AddAttr<std::string>("mode", "").InEnum({"a", "b"}).AddCustomChecker([](const std::string& m) {
      PADDLE_ENFORCE_NE(m, "c");
    });)")}});
  EXPECT_TRUE(schema.unknown.empty());
  EXPECT_TRUE(schema.inputs.at(0).list && schema.inputs.at(0).optional);
  EXPECT_TRUE(schema.outputs.at(0).intermediate && schema.outputs.at(0).extra);
  EXPECT_TRUE(schema.Attr("gain")->support_tensor);
  EXPECT_EQ(schema.Attr("gain")->default_value->number, 0.5);
  EXPECT_EQ(schema.Attr("mode")->type, "str");
  EXPECT_THAT(Texts(schema.Attr("mode")->checkers),
              ElementsAre(R"(InEnum({"a", "b"}))", "AddCustomChecker"));
}

TEST(Makers, EvaluatesDefaults) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"int", "(2 << 12) - 1", "8191"},
      {"int", "kSteps * 2", "14"},
      {"int", "64 >> 2", "16"},
      {"int", "(int)2.5", "2"},
      {"int", "static_cast<int>(framework::proto::VarType::FP32)", "DataType::FLOAT32"},
      {"int", "static_cast<int>(Mode::kFast)", "5"},
      {"int64_t", "std::numeric_limits<int64_t>::max()", "9223372036854775807"},
      {"float", "quarter", "0.25"},
      {"float", "-1e-5f", "-1e-5f"},
      {"bool", "{}", "0"},
      {"std::string", "std::string(kName) + \"s\"", "\"glows\""},
      {"std::vector<float>", "std::vector<float>(2, 16.0)", "{16.0, 16.0}"},
      {"std::vector<int>", "std::vector<int>{1, 2}", "{1, 2}"},
      {"std::vector<int>", "std::vector<int>()", "{}"},
      {"int", "WorkspaceLimit()", "WorkspaceLimit()"}};
  for (const auto& [type, text, expected] : cases) {
    const OpSchema schema = Read(
        {{kHeader,
          "constexpr int kSteps = 7;\nconst char kName[] = \"glow\";\nenum class Mode { kSlow = 4, "
          "kFast };\n"},
         {kOp,
          WithMaker(
              fmt::format(
                  "float one = 1, quarter = one / 4.;\nAddAttr<{}>(\"a\", \"\").SetDefault({});",
                  type, text),
              "#include \"paddle/fluid/operators/glow_op.h\"\n")}});
    EXPECT_EQ(ToString(*schema.attributes.at(0).default_value), expected) << text;
  }
}

TEST(Makers, FollowsBasesHooksTemplatesAndMacrosAcrossFiles) {
  const OpSchema schema =
      Read({{kHeader, R"(
    template <typename T> class BaseMaker : public ::paddle::framework::OpProtoAndCheckerMaker {
     public:
      void Make() final;
      virtual void AddMore() { AddInput("Unused", ""); }
    };
    #define REGISTER_SHINY(name, Name, slot)                  \
      class Name##Maker : public ops::BaseMaker<double> {      \
        void AddMore() override { AddInput(#slot, ""); }       \
      };                                                       \
      REGISTER_OPERATOR(name##_v2, ops::GlowOp, Name##Maker)
    )"},
            {"paddle/fluid/operators/base_op.cc", R"(
    #include "paddle/fluid/operators/glow_op.h"
    template <typename T> void BaseMaker<T>::Make() {
      AddInput("X", "");
      this->AddMore();
      for (auto name : {"low", "high"}) AddAttr<T>(name, "");
    })"},
            {kOp, "#include \"glow_op.h\"\n" + kClass + "REGISTER_SHINY(glow, Glow, Mask);"}},
           "glow_v2");
  EXPECT_TRUE(schema.unknown.empty());
  EXPECT_THAT(Map(schema.inputs, &Slot::name), ElementsAre("X", "Mask"));
  EXPECT_THAT(Map(schema.attributes, &Attribute::name), ElementsAre("low", "high"));
  EXPECT_EQ(schema.attributes.at(1).type, "double");
}

TEST(Makers, RecordsBuildConditions) {
  const OpSchema schema = Read({{kOp, WithMaker(R"(
#ifdef PADDLE_WITH_XPU
    AddInput("Max", "");
#else
    AddInput("Scale", "");
#endif
#if 0
    it's not code
#endif
    AddInput("X", "");)")}});
  EXPECT_THAT(Map(schema.inputs, &Slot::condition),
              ElementsAre("defined(PADDLE_WITH_XPU)", "!defined(PADDLE_WITH_XPU)", ""));
}

TEST(Makers, WhatCannotBeFollowedIsUnknown) {
  for (const auto& [body, reason] : std::map<std::string, std::string>{
           {"AddInput(NameOf(3), \"\");", "not a constant"},
           {"if (FLAGS_shine) AddInput(\"X\", \"\");", "not a constant"},
           {"for (int i = 0; i < 2; ++i) AddInput(\"X\", \"\");", "not a constant"},
           {"AddCommonInputs();", "`AddCommonInputs` is not defined"},
           {"auto add = [&] { AddInput(\"X\", \"\"); };", "lambda"},
           {"AddInput(\"X\", \"\") AddOutput(\"Y\", \"\");", "does not parse"},
           {"Make();", "too deep"}}) {
    const OpSchema schema = Read({{kOp, WithMaker(body)}});
    ASSERT_FALSE(schema.Knows(Part::kInterface)) << body;
    EXPECT_THAT(schema.unknown[0].reason.text, HasSubstr(reason));
  }
}

TEST(Makers, GradientsGetTheSlotsThatTheirMakerSets) {
  Tree tree({{kOp, kClass + R"(
    struct GlowMaker : framework::OpProtoAndCheckerMaker {
      void Make() { AddInput("X", "").AsDuplicable(); AddInput("Bias", "").AsDispensable(); AddOutput("Out", ""); }
    };
    template <bool kNeedsOut, typename T> struct GlowGradMaker : framework::SingleGradOpMaker<T> {
      void Apply(GradOpPtr<T> op) const override {
        op->SetType(this->ForwardOpType() + "_grad");
        if (this->HasInput("Bias")) op->SetInput("Bias", this->Input("Bias"));
        if (kNeedsOut) op->SetInput("Out", this->Output("Out"));
        op->SetInput(framework::GradVarName("Out"), this->OutputGrad("Out"));
        op->SetOutput(framework::GradVarName("X"), this->InputGrad("X", false));
      }
    };
    DECLARE_INPLACE_OP_INFERER(GlowInplace, {"X", "Out"});
    DECLARE_NO_NEED_BUFFER_VARS_INFERER(GlowNoBuffer, "Bias");
    DECLARE_INFER_SHAPE_FUNCTOR(glow, GlowShape, PD_INFER_META(phi::GlowInferMeta));
    REGISTER_OPERATOR(glow, ops::GlowOp, ops::GlowMaker, ops::GlowGradMaker<false, OpDesc>,
                      ops::GlowGradMaker<false, imperative::OpBase>, ops::GlowInplace, GlowShape);
    REGISTER_OPERATOR(glow_grad, ops::GlowOp, ops::GlowNoBuffer);
    REGISTER_OP_VERSION(glow).AddCheckpoint(R"ROC(Add bias)ROC", OpVersionDesc().NewInput("Bias", "why"));
  )"}});
  const Project& project = tree.Load();
  const OpSchema& glow = *project.OperatorNamed("glow")->Schema();
  const OpSchema& grad = *project.OperatorNamed("glow_grad")->Schema();
  EXPECT_EQ(glow.infer_meta.text, "GlowInferMeta");
  EXPECT_EQ(glow.inplace.at(0).to.text, "Out");
  EXPECT_EQ(glow.versions.at(0).actions.at(0).subject.text, "Bias");
  EXPECT_EQ(ToString(glow.gradient->outputs.at(0)), "InputGrad(\"X\", false)");
  EXPECT_TRUE(grad.is_gradient && grad.inputs.at(0).optional && grad.outputs.at(0).list);
  EXPECT_THAT(Map(grad.inputs, &Slot::name), ElementsAre("Bias", "Out@GRAD"));
  EXPECT_THAT(Texts(grad.no_need_buffer), ElementsAre("Bias"));
}

}  // namespace
}  // namespace opmigrate
