// The official paddlepaddle and paddlepaddle-gpu wheels, once installed.

#include <fmt/format.h>

#include "support/error.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/sdk.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

fs::path FindPackage(const fs::path& folder) {
  std::vector<fs::path> candidates = {folder, folder / "paddle"};
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder / "lib", absent)) {
    candidates.push_back(entry.path() / "site-packages/paddle");
  }
  for (const fs::path& candidate : candidates) {
    if (fs::exists(candidate / "version/__init__.py", absent)) return candidate;
  }
  return {};
}

// The value of `name = 'value'` in the wheel's version module.
std::string Assigned(std::string_view module, std::string_view name) {
  for (std::string_view line : Split(module, '\n')) {
    const std::vector<std::string_view> sides = Split(line, '=');
    if (sides.size() != 2 || Trim(sides[0]) != name) continue;
    return std::string(WithoutSuffix(WithoutPrefix(Trim(sides[1]), "'"), "'"));
  }
  return "";
}

// phi/config.h holds `#if ON`, `#undef NAME`, ... for each option that the wheel was built with.
bool BuiltWith(std::string_view config, std::string_view macro) {
  return Contains(config, fmt::format("#if ON\n#undef {}\n", macro));
}

fs::path FindEigen(const fs::path& root) {
  for (const fs::path& folder : {root / "third_party/eigen3", fs::path("/usr/local/include/eigen3"),
                                 fs::path("/usr/include/eigen3")}) {
    if (fs::exists(folder / "Eigen/Core")) return folder;
  }
  return {};
}

}  // namespace

std::optional<Sdk> ReadWheel(const fs::path& folder, const fs::path& root) {
  const fs::path package = FindPackage(folder);
  if (package.empty()) return std::nullopt;
  const std::string module = ReadFile(package / "version/__init__.py");
  const bool cuda = !IsOneOf(Assigned(module, "cuda_version"), {"", "False"});

  Sdk sdk;
  sdk.package = cuda ? "paddlepaddle-gpu" : "paddlepaddle";
  sdk.version = Assigned(module, "full_version");
  sdk.commit = Assigned(module, "commit");
  sdk.description = sdk.package + " " + sdk.version;
  sdk.folder = package;
  sdk.is_release = true;
  sdk.headers = package / "include";
  for (const char* name : {"libs/libcommon.so", "libs/libphi.so", "libs/libphi_core.so",
                           "libs/libphi_gpu.so", "base/libpaddle.so"}) {
    if (fs::exists(package / name)) sdk.libraries.push_back(package / name);
  }
  if (!fs::exists(package / "base/libpaddle.so")) {
    throw Error(fmt::format("{} has no base/libpaddle.so", sdk.description),
                "`verify` needs a wheel of Paddle 2.6 or later");
  }
  for (const char* name : {"libs/libmklml_intel.so", "libs/libopenblas.so.0"}) {
    if (fs::exists(package / name)) sdk.blas.push_back(package / name);
  }
  const fs::path python = (package / "../../../../bin/python3").lexically_normal();
  sdk.python = fs::exists(python) ? python.string() : "python3";

  sdk.compiler = ProgramFrom("CXX", "c++");
  sdk.needs_stand_ins = true;
  // Plain CBLAS calls need no MKL headers, and the wheel's MKL answers them.
  sdk.flags = {"-DNDEBUG", "-DPADDLE_USE_REFERENCE_CBLAS", "-isystem", sdk.headers};
  if (const fs::path eigen = FindEigen(root); !eigen.empty()) {
    sdk.flags.insert(sdk.flags.end(), {"-isystem", eigen});
  }
  const std::string config = TryReadFile(sdk.headers / "paddle/phi/config.h").value_or("");
  if (BuiltWith(config, "PADDLE_WITH_DNNL")) {
    sdk.flags.insert(sdk.flags.end(), {"-include", "onednn_layout.h"});
  }
  // The wheel leaves this file out, and the macro is how its headers do without it.
  if (!fs::exists(root / "paddle/phi/core/dense_tensor.inl")) {
    sdk.flags.emplace_back("-DPADDLE_WITH_CUSTOM_KERNEL");
  }

  if (!cuda) sdk.no_gpu = sdk.description + " has no CUDA support";
  sdk.nvcc = ProgramFrom("CUDACXX", "nvcc");
  sdk.gpu_flags = {"-DPADDLE_WITH_CUDA", "-DEIGEN_USE_GPU"};
  // PTX, which the driver compiles for any GPU from Turing on.
  sdk.nvcc_flags = {"-ccbin", sdk.compiler, "--expt-relaxed-constexpr", "--expt-extended-lambda",
                    "-arch=compute_75"};
  return sdk;
}

}  // namespace opmigrate::verify
