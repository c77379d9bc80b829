#include "verify/bundle.h"

#include <fmt/format.h>

#include "support/files.h"
#include "support/resources.h"
#include "verify/shell.h"

namespace opmigrate::verify {
namespace {

constexpr std::string_view kScript = R"sh(#!/bin/sh
# Runs kernels that `opmigrate verify` built, and compares their results.
# Usage: sh run.sh [cpu|gpu]    The default is {device}.
# Exit status: 0 passed, 1 failed, 2 a kernel could not be run.
set -u
cd "$(dirname "$0")" || exit 2
device=${{1:-{device}}}
python=${{PYTHON:-python3}}
{locate}
export LD_LIBRARY_PATH={folders}"${{LD_LIBRARY_PATH:-/nonexistent}}" OMP_NUM_THREADS=1

worst=0
for op in{ops}; do
  echo "$op"
  "$python" -I host.py{libraries} "$op/$device.so" "$op/$device.plan" "$device"
  case $? in
    0) ;;
    1) worst=1 ;;
    *) [ "$worst" = 1 ] || worst=2 ;;
  esac
done
exit "$worst"
)sh";

// A wheel is too large to carry, so the host must have the same one.
constexpr std::string_view kLocateWheel = R"sh(package={}
version={}
commit={}
sdk=$("$python" -I -c 'import sys; from importlib.metadata import distribution as d
folder = d(sys.argv[1]).locate_file("paddle")
assert sys.argv[2] in (folder / "version/__init__.py").read_text()
print(folder)' "$package" "$commit" 2>/dev/null) || {{
  echo "run.sh: $python does not have $package==$version; install it, or set PYTHON" >&2
  exit 2
}})sh";

}  // namespace

std::map<std::string, std::string> BundleFiles(const std::vector<BundleEntry>& entries,
                                               const Sdk& sdk) {
  std::map<std::string, std::string> files;
  files["host.py"] = ResourceText("src/verify/runtime/host.py");
  std::string ops;
  Device usual = Device::kCpu;
  for (const BundleEntry& entry : entries) {
    const std::string stem = entry.op + "/" + NameOf(entry.device);
    files[stem + ".so"] = ReadFile(entry.library);
    files[stem + ".plan"] = PlanText(entry.plan);
    if (entry.device == Device::kCpu) ops += " " + ShellQuoted(entry.op);
    if (entry.device == Device::kGpu) usual = Device::kGpu;
  }
  std::string libraries;
  std::string folders;
  for (const std::filesystem::path& library : sdk.libraries) {
    const std::filesystem::path name = library.lexically_relative(sdk.folder);
    libraries += " --library \"$sdk\"/" + ShellQuoted(name.string());
    folders += "\"$sdk\"/" + ShellQuoted(name.parent_path().string()) + ":";
    if (!sdk.is_release) files["sdk" / name] = ReadFile(library);
  }
  const std::string locate = sdk.is_release
                                 ? fmt::format(kLocateWheel, ShellQuoted(sdk.package),
                                               ShellQuoted(sdk.version), ShellQuoted(sdk.commit))
                                 : "sdk=$PWD/sdk";
  files["run.sh"] = fmt::format(kScript, fmt::arg("device", NameOf(usual)),
                                fmt::arg("locate", locate), fmt::arg("folders", folders),
                                fmt::arg("ops", ops), fmt::arg("libraries", libraries));
  return files;
}

}  // namespace opmigrate::verify
