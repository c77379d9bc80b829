#include <gmock/gmock.h>

#include <random>

#include "analyzers/yaml/tree.h"
#include "cli/writer.h"
#include "rewriters/yaml_text.h"
#include "tests/rewriters/operators.h"

namespace opmigrate {
namespace {

struct AttributeKind {
  const char* stored;
  const char* parameter;
  const char* value;
};

constexpr std::array<AttributeKind, 11> kAttributeKinds = {{
    {"bool", "bool", "true"},
    {"int", "int", "-3"},
    {"int64_t", "int64_t", "1L << 40"},
    {"float", "float", "1.0f / 3"},
    {"std::string", "const std::string&", "\"a, b = (c): #中\""},
    {"std::vector<int>", "const std::vector<int>&", "{1, 2}"},
    {"std::vector<std::string>", "const std::vector<std::string>&", "{}"},
    {"int", "DataType", "framework::proto::VarType::FP32"},
    {"float", "const Scalar&", "1e-5"},
    {"int", "const Scalar&", "7"},
    {"std::vector<int>", "const IntArray&", "std::vector<int>(2, 1)"},
}};

// Operators that use only what YAML can say, in every combination.
class OperatorInventor {
 public:
  OperatorInventor(const std::string& name, std::mt19937& random)
      : random_(random), op_{name, "", ""} {}

  OperatorSource Run() {
    const size_t inputs = 1 + Below(3);
    for (size_t i = 0; i < inputs; ++i) AddSlot(std::array{"X", "LoDInfo", "h0"}[i], true);
    const size_t attributes = Below(5);
    const size_t required = Below(attributes + 1);
    for (size_t i = 0; i < attributes; ++i)
      AddAttribute(fmt::format("{}{}", Below(2) ? "Attr" : "attr_", i), i >= required);
    AddSlot("Out", false);
    if (Below(2)) AddSlot("XShape", false);
    if (Below(3) == 0) op_.maker += R"(AddAttr<int>("unused", "");)";
    if (Below(3) == 0) op_.maker += R"(AddAttr<bool>("fast", "").SetDefault(false).AsExtra();)";
    op_.parameters = Join(parameters_);
    op_.signature = Signature(op_.name, inputs_, outputs_);
    if (Below(2)) op_.methods = KeyMethod(inputs_[Below(inputs)]);
    if (Below(2)) Declare("INPLACE_OP", "Inplace", R"({"X", "Out"})");
    if (Below(2)) Declare("NO_NEED_BUFFER_VARS", "Shapes", inputs_.back());
    if (Below(2)) AddGradient();
    if (Below(2))
      op_.after += fmt::format(
          "REGISTER_OP_VERSION({}).AddCheckpoint(\"a: b\", Desc().NewInput(\"X\", \"no\"));\n",
          op_.name);
    return op_;
  }

 private:
  size_t Below(size_t limit) { return random_() % limit; }

  void AddSlot(const std::string& name, bool is_input) {
    const bool plain = name == "X" || name == "Out";
    const bool list = !plain && Below(3) == 0;
    op_.maker +=
        fmt::format(R"(Add{}("{}", ""){}{}{};)", is_input ? "Input" : "Output", name,
                    list ? ".AsDuplicable()" : "", !plain && Below(2) ? ".AsDispensable()" : "",
                    plain || is_input || Below(2) ? "" : ".AsIntermediate().AsExtra()");
    (is_input ? inputs_ : outputs_).push_back("\"" + name + "\"");
    parameters_.push_back(fmt::format("{} p{}", is_input ? "const DenseTensor&" : "DenseTensor*",
                                      parameters_.size()));
  }

  void AddAttribute(const std::string& name, bool has_default) {
    const AttributeKind& kind = kAttributeKinds[Below(kAttributeKinds.size())];
    const bool is_array = Contains(kind.parameter, "IntArray");
    const size_t way = is_array || Contains(kind.parameter, "Scalar") ? Below(3) : 0;
    op_.maker += fmt::format(R"(AddAttr<{}>("{}", ""){}{};)", kind.stored, name,
                             has_default ? fmt::format(".SetDefault({})", kind.value) : "",
                             way == 1 ? ".SupportTensor()" : "");
    std::string passed = "\"" + name + "\"";
    for (const bool list : {true, false}) {
      if (way != 2 || (list && !is_array)) continue;
      const std::string input = name + (list ? "Tensors" : "Tensor");
      op_.maker += fmt::format(R"(AddInput("{}", "").AsDispensable(){};)", input,
                               list ? ".AsDuplicable()" : "");
      passed = fmt::format(R"(ctx.HasInput("{0}") ? "{0}" : {1})", input, passed);
      copies_ += fmt::format(
          R"(if (this->HasInput("{0}")) op->SetInput("{0}", this->Input("{0}"));)", input);
    }
    attributes_.push_back(passed);
    parameters_.push_back(attribute_parameters_.emplace_back(
        fmt::format("{} p{}", kind.parameter, parameters_.size())));
  }

  std::string Signature(const std::string& kernel, const std::vector<std::string>& inputs,
                        const std::vector<std::string>& outputs) const {
    return fmt::format(R"(return KernelSignature("{}", {{{}}}, {{{}}}, {{{}}});)", kernel,
                       Join(inputs), Join(attributes_), Join(outputs));
  }

  static std::string KeyMethod(const std::string& input) {
    return fmt::format(
        "phi::KernelKey GetExpectedKernelType(const framework::ExecutionContext& ctx) const "
        "override {{ "
        "return phi::KernelKey(IndicateVarDataType(ctx, {}), ctx.GetPlace()); }}",
        input);
  }

  void Declare(const char* macro, const char* suffix, const std::string& arguments) {
    op_.before += fmt::format("DECLARE_{}_INFERER({}{}, {});\n", macro, PascalCase(op_.name),
                              suffix, arguments);
    op_.parts += fmt::format("ops::{}{}, ", PascalCase(op_.name), suffix);
  }

  void AddGradient() {
    const std::string type = PascalCase(op_.name) + "Grad";
    const std::string name = op_.name + "_grad";
    op_.before += fmt::format(R"(class {0}Op : public framework::OperatorWithKernel {{ {2} }};
template <typename T> class {0}OpMaker : public framework::SingleGradOpMaker<T> {{
  void Apply(GradOpPtr<T> op) const override {{
    op->SetType("{1}"); op->SetInput("X", this->Input("X")); op->SetInput("Out@GRAD", this->OutputGrad("Out")); {3}
    op->SetOutput("X@GRAD", this->InputGrad("X"{4})); op->SetAttrMap(this->Attrs());
  }}
}};
KernelSignature {0}Mapping(const ArgumentMappingContext& ctx) {{ {5} }}
)",
                              type, name, Below(2) ? KeyMethod("\"Out@GRAD\"") : "", copies_,
                              Below(2) ? ", false" : "",
                              Signature(name, {"\"X\"", "\"Out@GRAD\""}, {"\"X@GRAD\""}));
    op_.parts += fmt::format("ops::{}OpMaker<paddle::framework::OpDesc>, ", type);
    op_.after += fmt::format(
        "DECLARE_INFER_SHAPE_FUNCTOR({1}, {0}Shape, PD_INFER_META(phi::{2}InferMeta));\n"
        "REGISTER_OPERATOR({1}, ops::{0}Op, {0}Shape);\nPD_REGISTER_ARG_MAPPING_FN({1}, "
        "{0}Mapping);\n",
        type, name, PascalCase(op_.name));
    attribute_parameters_.emplace_back("DenseTensor* dx");
    op_.kernels += fmt::format(
        "void {0}Kernel(const Context& ctx, const DenseTensor& x, const DenseTensor& dout, {2}) "
        "{{}}\n"
        "PD_REGISTER_KERNEL({1}, CPU, ALL_LAYOUT, {0}Kernel, float) {{}}\n",
        type, name, Join(attribute_parameters_));
  }

  std::mt19937& random_;
  OperatorSource op_;
  std::vector<std::string> inputs_;
  std::vector<std::string> attributes_;
  std::vector<std::string> outputs_;
  std::vector<std::string> parameters_;
  std::vector<std::string> attribute_parameters_;
  std::string copies_;
};

TEST(RoundTrip, InventedOperatorsKeepTheirSchemas) {
  constexpr int kOperators = 200;
  std::mt19937 random(4);
  std::vector<OperatorSource> sources;
  sources.reserve(kOperators);
  for (int i = 0; i < kOperators; ++i)
    sources.push_back(OperatorInventor(fmt::format("made{}", i), random).Run());
  Tree tree(TreeOf(sources));
  const Project& before = tree.Load();
  for (const OperatorPlan& plan : SurveyMigrations(before))
    EXPECT_EQ(plan.GetState(), OperatorPlan::State::kReady) << plan.op->name;
  const Migration migration = PlanFor(before, Map(sources, &OperatorSource::name));
  ASSERT_THAT(ObstaclesOf(migration), testing::IsEmpty());
  WriteEdits(before, migration.edits);

  const Project& after = tree.Load();
  EXPECT_TRUE(after.HandWrittenOperators().empty());
  EXPECT_TRUE(after.Cpp().All(Registration::Kind::kMapping).empty());
  ASSERT_GT(before.HandWrittenOperators().size(), kOperators);
  for (const HandWritten& old : before.HandWrittenOperators()) {
    ASSERT_TRUE(old.schema.unknown.empty());
    for (const Difference& difference :
         Compare(old.schema, after.OperatorNamed(old.schema.name)->generated->schema))
      ADD_FAILURE() << old.schema.name << ": " << difference.Describe("in C++", "in YAML");
  }
  EXPECT_TRUE(std::ranges::is_sorted(after.Facts(kYamlFolder + "static_ops.yaml").yaml.ops, {},
                                     [](const OpEntry& op) { return op.entry.name.text; }));
  EXPECT_TRUE(PlanFor(after, Map(sources, &OperatorSource::name)).edits.empty());
}

TEST(RoundTrip, AnyTextStaysOneScalar) {
  const std::vector<std::string> pieces = {"a", " ", ":", "#",  "'",  "\"", "\\", ",", "[",
                                           "}", "-", "1", "no", "中", "*",  "?",  "("};
  std::mt19937 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text;
    for (size_t count = random() % 5; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::string yaml =
        fmt::format("plain : {}\nlist : [{}]\n", YamlScalar(text), YamlScalar(text, true));
    const YamlDocument document = ParseYaml("a.yaml", yaml);
    ASSERT_TRUE(document.failures.empty()) << yaml;
    EXPECT_EQ(document.root.Get("plain")->value.text, text) << yaml;
    EXPECT_EQ(document.root.Get("list")->children.at(0).value.text, text) << yaml;
  }
}

}  // namespace
}  // namespace opmigrate
