// What `verify` compares with, where its input and SDK come from, and what it says when it cannot
// do its job.

#include <boost/algorithm/string/replace.hpp>

#include "tests/verify/sample.h"

namespace opmigrate {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

TEST(VerifyCommand, ComparesWithAnEarlierRevision) {
  const Sample tree;
  tree.MigrateBlend();
  tree.Replace(kOpsYaml, "shift = 0.5f", "shift = 5.0f");
  tree.Commit();
  EXPECT_EQ(tree.VerifyOnCpu({"blend"}).status, 0);
  EXPECT_EQ(tree.VerifyOnCpu({"blend", "--against", "HEAD~"}).At("/cpu/status"), "failed");
  EXPECT_THAT(tree.RunVerify({"blend", "--against", "nowhere"}).errors,
              HasSubstr("no revision `nowhere`"));
}

TEST(VerifyCommand, AnEditOfAHandWrittenOperatorIsComparedToo) {
  const Sample tree;
  tree.Replace("paddle/fluid/operators/blend_op.cc", "SetDefault(0.5f)", "SetDefault(5.0f)");
  EXPECT_THAT(tree.VerifyOnCpu({"blend"}).At("/cpu/reason"), HasSubstr("with the old mapping"));
}

TEST(VerifyCommand, AGradientMayGainAnInputForItsShapeAlone) {
  const Sample tree;
  tree.MigrateBlend();
  tree.Replace(kBackwardYaml, "args : (Tensor gate,", "args : (Tensor x, Tensor gate,");
  tree.Replace(kBackwardYaml, "func : blend_grad",
               "func : blend_grad\n    param : [gate, out_grad, weight]");
  EXPECT_THAT(tree.VerifyOnCpu({"blend"}).At("/generate/differences"), HasSubstr("input `X`"));
  tree.Replace(kBackwardYaml, "optional : gate", "optional : gate\n  no_need_buffer : x");
  const Verdict verdict = tree.VerifyOnCpu({"blend"});
  EXPECT_EQ(verdict.status, 0) << verdict.op.dump(2);
}

TEST(VerifyCommand, WorksOutsideGit) {
  const Sample tree;
  std::filesystem::remove_all(tree.Root() / ".git");
  EXPECT_EQ(tree.VerifyOnCpu({"soft_cap"}).status, 0);
  EXPECT_THAT(tree.VerifyOnCpu({"blend"}).At("/cpu/comparisons"), HasSubstr("old with new"));
}

TEST(VerifyCommand, ReportsEachStageAsText) {
  const Sample tree;
  tree.MigrateDamp();
  const Outcome outcome = tree.RunVerify({"damp", "--no-gpu"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.output,
              AllOf(HasSubstr("generate   passed:"), HasSubstr("build cpu  passed:"),
                    HasSubstr("run cpu    passed: 5 cases of damp<float32>, damp_sr<float32>"),
                    HasSubstr("build gpu  not built: --no-gpu was given")));
}

TEST(VerifyCommand, RunsAllDtypesOnRequest) {
  const Sample tree;
  EXPECT_THAT(tree.VerifyOnCpu({"soft_cap", "--dtype", "all"}).At("/cpu/passed"),
              AllOf(HasSubstr("soft_cap_grad<float32>"), HasSubstr("soft_cap_grad<float64>")));
  EXPECT_THAT(tree.RunVerify({"soft_cap", "--dtype", "int8"}).errors,
              HasSubstr("has no int8 kernel"));
}

TEST(VerifyCommand, ExitsWithTwoWhenNoKernelRan) {
  const Sample tree;
  const Verdict none = tree.VerifyOnCpu({"step_counter"});
  EXPECT_EQ(none.status, 2);
  EXPECT_THAT(none.At("/generate/notes"), HasSubstr("it cannot be migrated"));
  EXPECT_THAT(none.At("/cpu/reason"), HasSubstr("no phi function kernel"));

  EXPECT_EQ(tree.VerifyOnCpu({"soft_cap", "--case", "no such case"}).status, 2);

  tree.Replace("paddle/phi/kernels/cpu/soft_cap_kernel.cc", "std::tanh", "std::tangent");
  const Verdict unbuilt = tree.VerifyOnCpu({"soft_cap"});
  EXPECT_EQ(unbuilt.status, 2);
  EXPECT_EQ(unbuilt.At("/cpu/status"), "not built");
  EXPECT_THAT(unbuilt.At("/cpu/reason"),
              testing::ContainsRegex("soft_cap_kernel.cc:[0-9]+:[0-9]+: error"));
}

TEST(VerifyCommand, AGradientThatNeverRunsIsNoPass) {
  const Sample tree(kWheel);
  tree.Replace("paddle/phi/kernels/cpu/soft_cap_grad_kernel.cc", "const T ratio",
               "throw std::runtime_error(\"unfinished\"); const T ratio");
  const Verdict verdict = tree.VerifyOnCpu({"soft_cap"});
  EXPECT_EQ(verdict.status, 2);
  EXPECT_THAT(verdict.At("/cpu/reason"), HasSubstr("soft_cap_grad did not run: unfinished"));
}

TEST(VerifyCommand, CompilesOnlyWhatHasChanged) {
  const Sample tree;
  const std::map<std::string, std::string> own = {{"OPMIGRATE_CACHE_DIR", tree.CacheFolder()}};
  EXPECT_THAT(tree.VerifyOnCpu({"soft_cap"}, own).errors,
              HasSubstr("compiling paddle/phi/infermeta/unary.cc"));
  EXPECT_THAT(tree.VerifyOnCpu({"soft_cap"}, own).errors,
              AllOf(Not(HasSubstr("compiling")), Not(HasSubstr("linking\n"))));

  tree.Replace("paddle/phi/kernels/soft_cap_kernel.h", "#pragma once",
               "#include <cmath>\n#define tanh sinh");
  const Verdict changed = tree.VerifyOnCpu({"soft_cap"}, own);
  EXPECT_EQ(changed.status, 1);
  EXPECT_THAT(changed.errors,
              AllOf(HasSubstr("compiling paddle/phi/kernels/cpu/soft_cap_kernel.cc"),
                    Not(HasSubstr("unary.cc"))));
}

TEST(VerifyCases, SupplyWhatCannotBeDerived) {
  const Sample tree(kWheel);
  tree.Replace("paddle/phi/infermeta/unary.cc", "width <= dims[last]", "dims[last] == 17");
  const Verdict derived = tree.VerifyOnCpu({"window_sum"});
  EXPECT_EQ(derived.status, 2);
  EXPECT_EQ(derived.At("/cpu/status"), "built but not run");
  EXPECT_THAT(derived.At("/cpu/reason"), HasSubstr("The window must fit in X."));

  // The user's own input is never passed over.
  const std::string path = ".opmigrate/cases/window_sum.yaml";
  tree.Write({{path, derived.At("/cpu/starting_cases")}});
  EXPECT_EQ(tree.VerifyOnCpu({"window_sum"}).At("/cpu/status"), "failed");

  tree.Replace(path, "[2, 3, 4]", "[2, 17]");
  const Verdict given = tree.VerifyOnCpu({"window_sum"});
  EXPECT_EQ(given.status, 0) << given.op.dump(2);
  EXPECT_THAT(given.At("/cpu/passed"), AllOf(HasSubstr("case 1"), HasSubstr("another width")));
}

TEST(VerifyCases, GivenValuesReachTheKernel) {
  const Sample tree;
  tree.Replace("paddle/phi/kernels/cpu/window_sum_kernel.cc", "result[i] = sum",
               "result[i] = -sum");
  tree.Write({{"cases.yaml",
               R"(- {name: 'a "b" c', inputs: {X: {values: [1, 20, 300]}}, attrs: {width: 3}})"}});
  const Verdict verdict = tree.VerifyOnCpu({"window_sum", "--cases", "cases.yaml"});
  EXPECT_EQ(verdict.At("/cpu/failed/name"), "a \"b\" c");
  EXPECT_THAT(verdict.At("/cpu/reason"), HasSubstr("is 321 in the SDK but -321"));
}

TEST(VerifyCases, FaultsAreReportedWithTheirLine) {
  const Sample tree;
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "cases.yaml:1: expected a list of cases"},
      {"- inputs: [\n", "cases.yaml:2: "},
      {"- attrs: {width: 2}", "cases.yaml:1: the input `X` is required"},
      {"- inputs:\n    Z: {shape: [2]}", "cases.yaml:2: `Z` is not one of `X`"},
      {"- inputs:\n    X: {shape: [2], values: [1]}",
       "cases.yaml:2: the shape holds 2 values, but 1"},
      {"- inputs:\n    X: {shape: [-1]}", "cases.yaml:2: a tensor must have from 0 to"},
      {"- inputs:\n    X: {shape: [2], dtype: real}", "cases.yaml:2: `real` is not one of"},
      {"- inputs: {X: {shape: [2]}}\n  attrs: {width: wide}",
       "cases.yaml:2: expected a whole number"}};
  for (const auto& [text, message] : faults) {
    tree.Write({{"cases.yaml", text}});
    const Outcome outcome = tree.RunVerify({"window_sum", "--cases", "cases.yaml"});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.errors, HasSubstr(message));
  }
}

TEST(VerifySdk, IsFoundByDefault) {
  const Sample tree;
  std::filesystem::remove(tree.Root() / ".opmigrate/sdk");
  const std::string wheel_first = fmt::format("{}/bin:{}", kWheel, std::getenv("PATH"));
  const auto found = [&] {
    return tree.Tool({"verify", "step_counter"}, {{"PATH", wheel_first}}).errors;
  };
  EXPECT_THAT(found(), HasSubstr("against paddlepaddle 2.6.2"));
  std::filesystem::create_directory_symlink(kMinimalSdk, tree.Root() / "build");
  EXPECT_THAT(found(), HasSubstr("against the build folder"));
  tree.Write({{".opmigrate/sdk", std::string(kWheel) + "\n"}});
  EXPECT_THAT(found(), HasSubstr("against paddlepaddle 2.6.2"));
}

TEST(VerifySdk, OneThatDoesNotFitIsRefused) {
  const Sample tree(kWheel);
  tree.Write({{"paddle/phi/core/dense_tensor.h", "#pragma once\n"}});
  tree.Commit();
  tree.Git({"tag", "v3.1.4"});
  const Outcome outcome = tree.RunVerify({"blend"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors,
              AllOf(HasSubstr("paddlepaddle 2.6.2 does not fit"),
                    HasSubstr("paddle/phi/core/dense_tensor.h"), HasSubstr("paddlepaddle==3.1.4")));

  tree.Write({{"paddle/phi/core/dense_tensor.h", "// Changed since.\n"}});
  EXPECT_THAT(tree.RunVerify({"blend"}).errors,
              AllOf(Not(HasSubstr("==3.1.4")), HasSubstr("build this checkout")));
}

TEST(VerifySdk, LineEndsDoNotMakeItUnfit) {
  const Sample tree;
  const std::string path = "paddle/phi/core/dense_tensor.h";
  tree.Write({{path, boost::replace_all_copy(Tree::Fixture("sdk").at(path), "\n", "\r\n")}});
  EXPECT_THAT(tree.RunVerify({"step_counter"}).output, HasSubstr("no phi function kernel"));
}

// A checkout with a build folder of its own. Its library was built with LIBRARY defined.
class VerifyOwnBuild : public testing::Test {
 protected:
  VerifyOwnBuild() {
    tree_.Write(Tree::Fixture("sdk"));
    tree_.Replace(kernel_, "in[i] * kept;", "in[i] < 0 ? kUndefined : in[i] * kept;");
    tree_.Replace(kernel_, "namespace phi {",
                  "#ifdef LIBRARY\n#define kUndefined 1\n#else\n#define kUndefined 2\n#endif\n"
                  "namespace phi {");
    MakeBuildFolder(tree_.Root() / "build", tree_.Root(), "c++",
                    {"-DLIBRARY", tree_.Root() / kernel_});
  }

  const std::string kernel_ = "paddle/phi/kernels/cpu/damp_kernel.cc";
  Sample tree_{"build"};
};

TEST_F(VerifyOwnBuild, BlamesTheCheckoutOnlyForWhatHasChangedSinceTheBuild) {
  const Verdict same = tree_.VerifyOnCpu({"damp"});
  EXPECT_EQ(same.status, 0) << same.op.dump(2);
  EXPECT_THAT(same.At("/cpu/passed"), Not(HasSubstr("negative values")));

  tree_.Replace(kernel_, "kUndefined 2", "kUndefined 3");
  EXPECT_EQ(tree_.VerifyOnCpu({"damp"}).At("/cpu/failed/name"), "negative values");

  tree_.Replace("paddle/phi/core/dense_tensor.h", "#pragma once", "#pragma once\n");
  EXPECT_THAT(tree_.RunVerify({"damp"}).errors, HasSubstr("does not fit this checkout"));
}

TEST(VerifySdk, AFolderOfAnotherKindIsRefused) {
  const Sample tree("paddle");
  const Outcome outcome = tree.RunVerify({"blend"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("neither a Paddle build folder nor an installed wheel"));
}

// A generator that takes the real one's options and, given blend's entries, emits its old C++.
class VerifyGenerator : public testing::Test {
 protected:
  VerifyGenerator() {
    constexpr char kOption[] =
        "import shutil, sys\ndef option(name): return sys.argv[sys.argv.index('--' + name) + 1]\n";
    tree_.Write(
        {{folder_ + "parse_op.py",
          kOption + std::string("shutil.copy(option('op_yaml_path'), option('output_path'))\n")},
         {folder_ + "cross_validate.py", ""},
         {folder_ + "generate_op.py", kOption + std::string(R"(import yaml
assert [e['op'] for e in yaml.safe_load(open(option('ops_yaml_path')))] == ['blend']
assert [e['backward_op'] for e in yaml.safe_load(open(option('backward_yaml_path')))] == ['blend_grad']
shutil.copy('op.j2', option('output_op_path'))
shutil.copy('sig.j2', option('output_arg_map_path'))
)")},
         {folder_ + "op.j2", tree_.Read("paddle/fluid/operators/blend_op.cc")},
         {folder_ + "sig.j2", tree_.Read("paddle/phi/ops/compat/blend_sig.cc")}});
    tree_.MigrateBlend();
  }

  Verdict Verify() const {
    return tree_.VerifyOnCpu({"blend"},
                             {{"PATH", fmt::format("{}/bin:{}", kWheel, std::getenv("PATH"))}});
  }

  const std::string folder_ = "paddle/fluid/operators/generator/";
  Sample tree_;
};

TEST_F(VerifyGenerator, WhatItEmitsIsComparedAndRun) {
  const std::string before = tree_.Git({"status", "--porcelain", "--untracked-files=all"});
  const Verdict sound = Verify();
  EXPECT_EQ(sound.status, 0) << sound.op.dump(2);
  EXPECT_THAT(sound.At("/generate/summary"), HasSubstr("in the generated C++"));
  EXPECT_EQ(tree_.Git({"status", "--porcelain", "--untracked-files=all"}), before);

  // The YAML still reads right.
  tree_.Replace(folder_ + "op.j2", "0.25f", "0.75f");
  const Verdict wrong = Verify();
  EXPECT_THAT(wrong.At("/generate/differences"), HasSubstr("`0.75f` in the generated C++"));
  EXPECT_EQ(wrong.At("/cpu/status"), "failed");
}

TEST_F(VerifyGenerator, PassingOnAnInputThatCannotExistIsNoDifference) {
  tree_.Replace(folder_ + "op.j2", "op->SetAttrMap",
                R"(if (this->HasInput("WeightTensor")) {
                     op->SetInput("WeightTensor", this->Input("WeightTensor"));
                   }
                   op->SetAttrMap)");
  EXPECT_EQ(Verify().At("/generate/differences"), "[]");
}

TEST_F(VerifyGenerator, ItsRefusalFails) {
  tree_.Write({{folder_ + "cross_validate.py", "raise ValueError('blend_grad has no forward')\n"}});
  const Verdict verdict = Verify();
  EXPECT_EQ(verdict.status, 1);
  EXPECT_THAT(verdict.At("/generate/differences"),
              HasSubstr("ValueError: blend_grad has no forward"));
}

}  // namespace
}  // namespace opmigrate
