#include "verify/sdk.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.h"
#include "support/files.h"
#include "support/process.h"
#include "support/strings.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

std::optional<Sdk> ReadSdk(const fs::path& folder, const fs::path& root) {
  const fs::path full = fs::weakly_canonical(fs::absolute(folder));
  if (auto sdk = ReadBuildFolder(full)) return sdk;
  return ReadWheel(full, root);
}

Sdk ReadChosen(const fs::path& folder, const fs::path& root, std::string_view chooser) {
  if (auto sdk = ReadSdk(folder, root)) return *sdk;
  throw Error(fmt::format("{} names {}, which is neither a Paddle build folder nor an installed "
                          "wheel",
                          chooser, folder.lexically_normal().string()),
              "a build folder needs compile_commands.json (cmake "
              "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON); for a wheel, name its virtual environment");
}

// What to install for this checkout.
std::string Advice(const fs::path& root) {
  const std::string build = "build this checkout and pass --sdk BUILD_FOLDER";
  if (!fs::exists(root / ".git")) return "install paddlepaddle, or " + build;
  const Outcome tag =
      Run({.arguments = {"git", "describe", "--tags", "--abbrev=0", "--match", "v[0-9]*"},
           .folder = root});
  if (tag.status != 0) return "no release tag precedes this checkout, so " + build;
  return fmt::format(
      "`pip install paddlepaddle=={}` fits while phi's core is as in the nearest release tag; "
      "otherwise {}",
      Trim(tag.output).substr(1), build);
}

Sdk Search(const fs::path& root) {
  if (const auto setting = TryReadFile(root / ".opmigrate/sdk")) {
    return ReadChosen(root / Trim(*setting), root, ".opmigrate/sdk");
  }
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(root)) {
    if (entry.path().filename().string().starts_with("build")) folders.push_back(entry.path());
  }
  std::ranges::sort(folders);
  for (const fs::path& folder : folders) {
    if (auto sdk = ReadBuildFolder(folder)) return *sdk;
  }
  // -P is too new; the empty entry would find the checkout's own `paddle` folder.
  const Outcome found =
      Run({.arguments = {"python3", "-c",
                         "import sys, importlib.util as u; sys.path.remove(''); "
                         "print(u.find_spec('paddle').submodule_search_locations[0])"}});
  if (found.status == 0) {
    if (auto sdk = ReadSdk(Trim(found.output), root)) return *sdk;
  }
  throw Error(
      "found no Paddle to link against: no build folder in the checkout, and no wheel in "
      "python3's packages",
      Advice(root));
}

// These headers fix the layout of every object that passes between the harness and the SDK.
std::vector<std::string> UnfitHeaders(const fs::path& root, const Sdk& sdk) {
  const bool same_tree = fs::exists(sdk.headers) && fs::equivalent(root, sdk.headers);
  const auto built = fs::last_write_time(sdk.libraries.back());
  std::vector<std::string> unfit;
  for (const char* folder : {"paddle/common", "paddle/phi/common", "paddle/phi/core"}) {
    if (!fs::is_directory(root / folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / folder)) {
      if (entry.path().extension() != ".h") continue;
      const fs::path name = folder / entry.path().filename();
      const auto theirs = TryReadFile(sdk.headers / name);
      // In its own checkout a build folder fits unless it is out of date.
      if (same_tree ? entry.last_write_time() > built
                    : theirs && *theirs != TryReadFile(entry.path())) {
        unfit.push_back(name);
      }
    }
  }
  std::ranges::sort(unfit);
  return unfit;
}

}  // namespace

std::string ProgramFrom(const char* variable, const std::string& usual) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0' ? value : usual;
}

Sdk FindSdk(const fs::path& root, const fs::path& chosen) {
  if (!fs::is_directory(root / "paddle/phi")) {
    throw Error("this checkout is older than phi, which `verify` runs kernels through");
  }
  Sdk sdk = chosen.empty() ? Search(root) : ReadChosen(chosen, root, "--sdk");
  const std::vector<std::string> unfit = UnfitHeaders(root, sdk);
  if (!unfit.empty()) {
    throw Error(
        fmt::format(
            "{} does not fit this checkout: it was built from another {}{}", sdk.description,
            unfit.front(),
            unfit.size() > 1 ? " and " + Counted(unfit.size() - 1, "more core header") : ""),
        Advice(root));
  }
  if (sdk.no_gpu.empty() && FindProgram(sdk.nvcc).empty()) {
    sdk.no_gpu = "nvcc is not in PATH, and CUDACXX is not set";
  }
  return sdk;
}

}  // namespace opmigrate::verify
