#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "cli/writer.h"
#include "model/compare.h"
#include "rewriters/migration.h"
#include "support/lists.h"
#include "support/strings.h"
#include "tests/tree.h"

// Small hand-written operators for the tests of `migrate`.
namespace opmigrate {

inline const std::string kYamlFolder = "paddle/phi/api/yaml/";
inline const std::string kOpsFolder = "paddle/fluid/operators/";

// Each field is C++ that replaces a part of an operator with one input and one output.
struct OperatorSource {
  std::string name = "warp";
  std::string maker = R"(AddInput("X", ""); AddOutput("Out", "");)";
  std::string parameters = "const DenseTensor& x, DenseTensor* out";
  std::string methods;
  std::string signature;  // The body of a sig function; empty for none.
  std::string before;     // In the namespace, before the classes.
  std::string parts;      // More arguments of REGISTER_OPERATOR, each with its comma.
  std::string after;
  std::string kernels = "PD_REGISTER_KERNEL(NAME, CPU, ALL_LAYOUT, phi::KERNEL, float) {}\n";

  Files AsFiles() const {
    const std::string type = PascalCase(name);
    Files files;
    files[kOpsFolder + name + "_op.cc"] = fmt::format(
        "namespace paddle {{\nnamespace operators {{\n{2}\n"
        "class {1}Op : public framework::OperatorWithKernel {{\n public:\n{3}}};\n\n"
        "class {1}OpMaker : public framework::OpProtoAndCheckerMaker {{\n public:\n"
        "  void Make() override {{ {4} }}\n}};\n\n"
        "}}  // namespace operators\n}}  // namespace paddle\n\n"
        "namespace ops = paddle::operators;\n"
        "DECLARE_INFER_SHAPE_FUNCTOR({0}, {1}Shape, PD_INFER_META(phi::{1}InferMeta));\n"
        "REGISTER_OPERATOR({0}, ops::{1}Op, ops::{1}OpMaker, {5}{1}Shape);\n{6}",
        name, type, before, methods, maker, parts, after);
    std::string registrations = kernels;
    for (const auto& [from, to] :
         {std::pair{"NAME", name}, {"phi::KERNEL", "phi::" + type + "Kernel"}}) {
      for (size_t at = 0; (at = registrations.find(from)) != std::string::npos;)
        registrations.replace(at, std::string_view(from).size(), to);
    }
    files["paddle/phi/kernels/" + name + "_kernel.cc"] = fmt::format(
        "namespace phi {{\ntemplate <typename T, typename Context>\n"
        "void {}Kernel(const Context& ctx, {}) {{}}\n}}\n{}",
        type, parameters, registrations);
    files["paddle/phi/infermeta/" + name + ".h"] = fmt::format(
        "namespace phi {{\nvoid {}InferMeta(const MetaTensor& x, MetaTensor* out);\n}}\n", type);
    if (!signature.empty()) {
      files["paddle/phi/ops/compat/" + name + "_sig.cc"] = fmt::format(
          "namespace phi {{\nKernelSignature {1}OpArgumentMapping(const ArgumentMappingContext& "
          "ctx) {{\n"
          "{2}\n}}\n}}\nPD_REGISTER_ARG_MAPPING_FN({0}, phi::{1}OpArgumentMapping);\n",
          name, type, signature);
    }
    return files;
  }
};

// The operators in a tree of 2023 whose YAML files are empty, but for those among `more`.
inline Files TreeOf(const std::vector<OperatorSource>& operators, Files more = {}) {
  for (const OperatorSource& source : operators) more.merge(source.AsFiles());
  for (const char* name : {"ops", "backward", "legacy_ops", "legacy_backward", "static_ops",
                           "static_backward", "op_compat", "op_version"})
    more.try_emplace(kYamlFolder + name + ".yaml", "");
  return more;
}

inline Migration PlanFor(const Project& project, const std::vector<std::string>& names) {
  return PlanMigration(
      project, Map(names, [&](const std::string& name) { return project.OperatorNamed(name); }));
}

// The messages of all blockers and losses.
inline std::vector<std::string> ObstaclesOf(const Migration& migration) {
  std::vector<std::string> messages;
  for (const OperatorPlan& plan : migration.operators) {
    Append(messages, Map(plan.blockers, &Blocker::message));
    Append(messages, Map(plan.losses, &Loss::message));
  }
  return messages;
}

// Writes whatever is not blocked.
inline std::vector<std::string> Migrate(Tree& tree,
                                        const std::vector<std::string>& names = {"warp"}) {
  const Project& project = tree.Load();
  const Migration migration = PlanFor(project, names);
  WriteEdits(project, migration.edits);
  return ObstaclesOf(migration);
}

inline std::string Yaml(const Tree& tree, const std::string& name) {
  return tree.Read(kYamlFolder + name + ".yaml");
}
inline bool Exists(const Tree& tree, const std::string& path) {
  return std::filesystem::exists(tree.Root() / path);
}

inline std::string EntryText(const std::string& name, const std::string& args = "Tensor x") {
  return fmt::format(
      "- op : {0}\n  args : ({2})\n  output : Tensor(out)\n  infer_meta :\n    func : "
      "{1}InferMeta\n    param : [x]\n  kernel :\n    func : {0}\n",
      name, PascalCase(name), args);
}

inline const OperatorSource kScaled{
    .maker =
        R"(AddInput("X", ""); AddOutput("Out", ""); AddAttr<float>("Gain", "").SetDefault(2.0f);)",
    .parameters = "const DenseTensor& x, float gain, DenseTensor* out"};

}  // namespace opmigrate
