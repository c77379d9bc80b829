// The GPU backend and bundles. No test needs a GPU, and each holds where there is one.

#include "tests/verify/sample.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;
using testing::AnyOf;
using testing::HasSubstr;

constexpr char kBlendOnGpu[] = "paddle/phi/kernels/gpu/blend_kernel.cu";

TEST(VerifyGpu, TheSampleCompilesAndLinksWithNvcc) {
  const Sample tree;
  for (const char* op : {"blend", "damp", "ramp", "soft_cap", "window_sum"}) {
    const Verdict verdict = tree.Verify({op});
    EXPECT_EQ(verdict.status, 0) << verdict.op.dump(2);
    EXPECT_THAT(verdict.At("/gpu/status"), AnyOf("built but not run", "passed"))
        << verdict.At("/gpu/reason");
    EXPECT_THAT(verdict.At("/gpu/sources"), HasSubstr(fmt::format("gpu/{}_kernel.cu", op)));
  }
}

TEST(VerifyGpu, RequiringItFailsUnlessItRan) {
  const Sample tree;
  const Verdict hidden =
      tree.Verify({"blend", "--require", "cpu,gpu"}, {{"CUDA_VISIBLE_DEVICES", "-1"}});
  EXPECT_EQ(hidden.status, 1);
  EXPECT_EQ(hidden.At("/cpu/status"), "passed");
  EXPECT_EQ(hidden.At("/gpu/status"), "built but not run");
  EXPECT_THAT(hidden.At("/gpu/reason"), HasSubstr("no GPU can be used"));

  tree.Replace(kBlendOnGpu, "+ shift", "+ no_such_name");
  const Verdict unbuilt = tree.Verify({"blend", "--require", "gpu"});
  EXPECT_EQ(unbuilt.status, 1);
  EXPECT_EQ(unbuilt.At("/gpu/status"), "not built");
  EXPECT_THAT(unbuilt.At("/gpu/reason"), HasSubstr("no_such_name"));
}

TEST(VerifyGpu, AnEmulatedDeviceIsComparedWithTheCpu) {
  const ScratchFolder scratch;
  const std::string sources = OPMIGRATE_SOURCE_DIR "/tests/fixtures/sdk";
  MakeBuildFolder(scratch.Path() / "sdk", sources,
                  OPMIGRATE_SOURCE_DIR "/tests/verify/emulated_cuda/nvcc.py",
                  {sources + "/paddle/phi/backends/gpu/gpu_context.cu"});
  const Sample tree(scratch.Path() / "sdk");
  const Verdict sound =
      tree.Verify({"blend", "damp", "--require", "gpu", "--emit", scratch.Path() / "sound"});
  EXPECT_EQ(sound.status, 0) << sound.op.dump(2);
  EXPECT_EQ(sound.At("/gpu/passed"), sound.At("/cpu/passed"));
  EXPECT_THAT(sound.At("/gpu/comparisons"), HasSubstr("GPU with CPU"));

  tree.Replace(kBlendOnGpu, "+ shift", "- shift");
  const Verdict broken = tree.Verify({"blend", "--emit", scratch.Path() / "broken"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(broken.At("/cpu/status"), "passed");
  EXPECT_EQ(broken.At("/gpu/status"), "failed");
  EXPECT_THAT(broken.At("/gpu/reason"), HasSubstr("on the CPU but"));

  // The bundles need neither the SDK nor their own first place.
  fs::remove_all(scratch.Path() / "sdk");
  fs::rename(scratch.Path() / "sound", scratch.Path() / "it's moved");
  const Outcome passes = opmigrate::Run({{"sh", scratch.Path() / "it's moved/run.sh"}});
  EXPECT_EQ(passes.status, 0) << passes.errors;
  EXPECT_THAT(passes.output, HasSubstr("gpu passed: X as selected_rows"));
  const Outcome fails = opmigrate::Run({{"sh", scratch.Path() / "broken/run.sh"}});
  EXPECT_EQ(fails.status, 1);
  EXPECT_THAT(fails.output, HasSubstr(broken.At("/gpu/reason")));
}

TEST(VerifyBundle, DoesNotPassWhereNoGpuRan) {
  const Sample tree;
  const ScratchFolder bundle;
  tree.Verify({"blend", "--emit", bundle.Path()});
  const Outcome outcome = opmigrate::Run({.arguments = {"sh", bundle.Path() / "run.sh"},
                                          .environment = {{"CUDA_VISIBLE_DEVICES", "-1"}}});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.output, HasSubstr("gpu not run"));
  EXPECT_EQ(opmigrate::Run({{"sh", bundle.Path() / "run.sh", "cpu"}}).status, 0);
}

TEST(VerifyBundle, UsesTheHostsWheel) {
  const Sample tree(kWheel);
  const ScratchFolder scratch;
  const fs::path script = scratch.Path() / "bundle/run.sh";
  tree.VerifyOnCpu({"damp", "--emit", script.parent_path()});
  const Outcome outcome = opmigrate::Run(
      {.arguments = {"sh", script}, .environment = {{"PYTHON", fs::path(kWheel) / "bin/python3"}}});
  EXPECT_EQ(outcome.status, 0) << outcome.errors;

  ASSERT_EQ(
      opmigrate::Run({{"python3", "-m", "venv", "--without-pip", scratch.Path() / "bare"}}).status,
      0);
  const Outcome without =
      opmigrate::Run({.arguments = {"sh", script},
                      .environment = {{"PYTHON", scratch.Path() / "bare/bin/python3"}}});
  EXPECT_EQ(without.status, 2);
  EXPECT_THAT(without.errors, HasSubstr("paddlepaddle==2.6.2"));
}

TEST(VerifyBundle, LeavesOtherFoldersAlone) {
  const Sample tree;
  const Outcome outcome = tree.RunVerify({"blend", "--emit", "paddle"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.errors, HasSubstr("is not a bundle"));
  EXPECT_EQ(tree.Git({"status", "--porcelain"}), "");
}

}  // namespace
}  // namespace opmigrate
