#include "verify/sdk.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "support/error.h"
#include "support/files.h"
#include "support/git.h"
#include "support/lists.h"
#include "support/process.h"
#include "support/strings.h"
#include "verify/sdk_sources.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

// Their headers fix the layout of every object that passes between the harness and the SDK.
constexpr std::array kCoreFolders = {"paddle/common", "paddle/phi/common", "paddle/phi/core"};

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

// What to install for this checkout: the newest release whose core headers are the same.
std::string Advice(const fs::path& root) {
  const Git git(root);
  const std::string build = "build this checkout and pass --sdk BUILD_FOLDER";
  if (!fs::exists(root / ".git")) return "install paddlepaddle, or " + build;
  // Wheels before 2.6 cannot be linked against.
  const auto headers =
      Map(kCoreFolders, [](const char* folder) { return fmt::format(":(glob){}/*.h", folder); });
  for (const std::string& tag : git.Tags({"v2.6.?", "v[3-9].*"})) {
    if (git.Differs(tag, headers)) continue;
    return fmt::format("`pip install paddlepaddle=={}` fits; or {}", tag.substr(1), build);
  }
  return "no release tag in this repository has these core headers, so " + build;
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

std::vector<std::string> UnfitHeaders(const fs::path& root, const Sdk& sdk) {
  std::vector<std::string> unfit;
  for (const char* folder : kCoreFolders) {
    if (!fs::is_directory(root / folder)) continue;
    for (const fs::directory_entry& entry : fs::directory_iterator(root / folder)) {
      if (entry.path().extension() != ".h") continue;
      const fs::path name = folder / entry.path().filename();
      if (HasOtherText(sdk, root, name) || (!sdk.is_release && IsNewerThanBuild(sdk, name))) {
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
