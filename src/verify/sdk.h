#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace opmigrate::verify {

// A built Paddle that the user already has, and how to compile against it.
struct Sdk {
  std::string description;  // "paddlepaddle 2.6.2"
  std::filesystem::path folder;
  bool is_release = false;  // An official wheel, of this package and version:
  std::string package;
  std::string version;
  std::string commit;
  std::filesystem::path headers;  // Holds the `paddle` folder that the libraries were built from.

  std::string compiler;
  std::vector<std::string> flags;  // For the compiler and for nvcc.
  std::vector<std::string> host_flags;
  // A wheel lacks some headers; src/verify/runtime/wheel stands in for them.
  bool needs_stand_ins = false;

  std::string no_gpu;  // Why GPU kernels cannot be built; empty if they can.
  std::string nvcc;
  std::vector<std::string> gpu_flags;  // Added to `flags` throughout a GPU build.
  std::vector<std::string> nvcc_flags;

  std::vector<std::filesystem::path> libraries;  // Loaded in this order, before the harness.
  std::vector<std::filesystem::path> blas;       // Linked in where a kernel calls it.
  std::string python;
};

// `chosen` is a build folder, a wheel's `paddle` package, or a folder or environment that holds
// one. Left empty, the usual places are searched. Throws Error if there is no SDK, or if it does
// not fit the checkout.
Sdk FindSdk(const std::filesystem::path& root, const std::filesystem::path& chosen);

// Each gives nothing if `folder` is not of its kind.
std::optional<Sdk> ReadBuildFolder(const std::filesystem::path& folder);
std::optional<Sdk> ReadWheel(const std::filesystem::path& folder,
                             const std::filesystem::path& root);

// The program that an environment variable names, or else `usual`.
std::string ProgramFrom(const char* variable, const std::string& usual);

}  // namespace opmigrate::verify
