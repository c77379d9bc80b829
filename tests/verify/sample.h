#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/lists.h"
#include "tests/tree.h"

namespace opmigrate {

// tests/verify/setup.sh makes these two.
inline constexpr char kMinimalSdk[] = OPMIGRATE_BUILD_DIR "/sdk";
inline constexpr char kWheel[] = OPMIGRATE_BUILD_DIR "/wheel";

inline constexpr char kOpsYaml[] = "paddle/phi/api/yaml/ops.yaml";
inline constexpr char kBackwardYaml[] = "paddle/phi/api/yaml/backward.yaml";
inline constexpr char kCompatYaml[] = "paddle/phi/api/yaml/op_compat.yaml";

struct Verdict {
  int status = 0;
  nlohmann::json op;  // The first operator's result.
  std::string errors;

  std::string At(const std::string& pointer) const {
    const nlohmann::json& value = op.at(nlohmann::json::json_pointer(pointer));
    return value.is_string() ? value.get<std::string>() : value.dump();
  }
};

// Builds the minimal SDK in `sources` as CMake would, with `more` arguments. It has CUDA support if
// the last of them is a CUDA file.
inline void MakeBuildFolder(const std::filesystem::path& folder,
                            const std::filesystem::path& sources, const std::string& compiler,
                            const std::vector<std::string>& more) {
  const bool cuda = more.back().ends_with(".cu");
  const std::string core = sources / "paddle/phi/core/sdk.cc";
  std::vector<std::string> command = {"c++", "-I", sources};
  if (cuda) command.emplace_back("-DPADDLE_WITH_CUDA");
  nlohmann::json entries;
  entries.push_back({{"directory", folder}, {"file", core}, {"arguments", command}});
  command[0] = compiler;
  if (cuda)
    entries.push_back({{"directory", folder}, {"file", more.back()}, {"arguments", command}});
  WriteFile(folder / "compile_commands.json", entries.dump());
  WriteFile(folder / "CMakeCache.txt", "CMAKE_HOME_DIRECTORY:INTERNAL=" + sources.string() + "\n");
  std::filesystem::create_directories(folder / "paddle/phi");
  Append(command, more);
  Append(command, std::vector<std::string>{core, "-shared", "-fPIC", "-Wl,-soname,libphi.so", "-o",
                                           folder / "paddle/phi/libphi.so"});
  const Outcome built = Run({command});
  if (built.status != 0) throw std::runtime_error(built.errors);
}

// A committed copy of the sample tree.
class Sample : public Tree {
 public:
  explicit Sample(std::string sdk = kMinimalSdk) : Tree(Fixture("sample")), sdk_(std::move(sdk)) {
    Commit();
  }

  // The tests share one cache, since most of what they compile is the same.
  Outcome RunVerify(std::vector<std::string> arguments,
                    std::map<std::string, std::string> environment = {}) const {
    arguments.insert(arguments.begin(), {"verify", "--sdk", sdk_});
    environment.try_emplace("OPMIGRATE_CACHE_DIR", OPMIGRATE_BUILD_DIR "/verify-test-cache");
    return Tool(arguments, environment);
  }

  Verdict Verify(std::vector<std::string> arguments,
                 const std::map<std::string, std::string>& environment = {}) const {
    Append(arguments, std::vector<std::string>{"--format", "json"});
    const Outcome outcome = RunVerify(arguments, environment);
    if (outcome.output.empty()) throw std::runtime_error(outcome.errors);
    return {outcome.status, nlohmann::json::parse(outcome.output).at("ops").at(0), outcome.errors};
  }

  Verdict VerifyOnCpu(std::vector<std::string> arguments,
                      const std::map<std::string, std::string>& environment = {}) const {
    arguments.emplace_back("--no-gpu");
    return Verify(arguments, environment);
  }

  // As a person would, in the work tree.
  void MigrateBlend() const {
    Move("- op : blend\n", "paddle/phi/api/yaml/legacy_ops.yaml", kOpsYaml);
    Move("- backward_op : blend_grad\n", "paddle/phi/api/yaml/legacy_backward.yaml", kBackwardYaml);
    Git({"rm", "--quiet", "paddle/fluid/operators/blend_op.cc",
         "paddle/phi/ops/compat/blend_sig.cc"});
  }

  void MigrateDamp() const {
    Move("- op : damp\n", "paddle/phi/api/yaml/legacy_ops.yaml", kOpsYaml);
    Git({"rm", "--quiet", "paddle/fluid/operators/damp_op.cc",
         "paddle/phi/ops/compat/damp_sig.cc"});
  }

 private:
  void Move(const std::string& start, const std::string& from, const std::string& to) const {
    const std::string text = Read(from);
    const size_t begin = text.find(start);
    const std::string entry = text.substr(begin, text.find("\n\n", begin) - begin);
    Replace(from, entry, "");
    Write({{to, Read(to) + "\n" + entry + "\n"}});
  }

  std::string sdk_;
};

}  // namespace opmigrate
