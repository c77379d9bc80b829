#pragma once

#include <string>

#include "tests/findings.h"

// A clean tree with one generated operator, for tests that then break it.
namespace opmigrate {

inline constexpr const char* kOps = "paddle/phi/ops/yaml/ops.yaml";
inline constexpr const char* kCompat = "paddle/phi/ops/yaml/op_compat.yaml";
inline constexpr const char* kKernel = "paddle/phi/kernels/cpu/blur_kernel.cc";

inline std::string BlurEntry(const std::string& name = "blur") {
  return "- op : " + name + R"(
  args : (Tensor x, Tensor mask, int rows = 1, int columns = 2)
  output : Tensor(out)
  infer_meta :
    func : UnchangedInferMeta
    param : [x]
  kernel :
    func : blur
    data_type : x
  optional : mask
)";
}

inline Files BlurFiles() {
  return {
      {kOps, BlurEntry()},
      {kCompat, "- op : blur (blur2)\n  inputs : {x : X, mask : Mask}\n  outputs : {out : Out}\n"},
      {"paddle/phi/infermeta/unary.h",
       "void UnchangedInferMeta(const MetaTensor& x, MetaTensor* out);\n"},
      {kKernel, R"(
template <typename T, typename Context>
void BlurKernel(const Context& ctx, const DenseTensor& x, const paddle::optional<DenseTensor>& mask,
                int rows, int columns, DenseTensor* out) {}
PD_REGISTER_KERNEL(blur, CPU, ALL_LAYOUT, BlurKernel, float) {}
)"}};
}

// One error that breaks no saved program.
inline void AddStrayName(const Tree& tree, const std::string& comment = "") {
  tree.Replace(kOps, "    param : [x]\n", "    param : [x]\n  view : (y -> out)" + comment + "\n");
}

inline constexpr const char* kStrayName =
    "error yaml/unknown-name: `view` names `y`, which is no argument of `blur`";

}  // namespace opmigrate
