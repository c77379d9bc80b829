// A CMake build folder: flags come from its compile_commands.json.

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/sdk.h"
#include "verify/shell.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

struct CompileCommand {
  std::string compiler;
  std::vector<std::string> preprocessor;  // What every compiler understands.
  std::vector<std::string> target;        // What is this compiler's own.
};

// Keeps what decides the meaning of the code. Warnings, optimisation and outputs are left out.
CompileCommand ReadCommand(const nlohmann::json& entry) {
  const fs::path directory = entry.at("directory").get<std::string>();
  std::vector<std::string> words = entry.contains("arguments")
                                       ? entry["arguments"].get<std::vector<std::string>>()
                                       : ShellWords(entry.at("command").get<std::string>());
  if (words.size() > 1 && fs::path(words[0]).filename().string().ends_with("ccache")) {
    words.erase(words.begin());
  }
  CompileCommand command;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string word = words[i];
    // Joined to the option, after `=`, or the next word.
    const auto value_of = [&](std::string_view option) {
      if (word == option) return i + 1 < words.size() ? words[++i] : "";
      return std::string(WithoutPrefix(WithoutPrefix(word, option), "="));
    };
    if (i == 0) {
      command.compiler = word;
    } else if (word.starts_with("--options-file")) {
      Append(words, ShellWords(ReadFile(directory / value_of("--options-file"))));
    } else if (word.starts_with("-isystem")) {
      Append(command.preprocessor,
             std::vector<std::string>{"-isystem", directory / value_of("-isystem")});
    } else if (word.starts_with("-I")) {
      command.preprocessor.push_back("-I" + (directory / value_of("-I")).string());
    } else if (word.starts_with("-D") || word.starts_with("-U")) {
      command.preprocessor.push_back(word.substr(0, 2) + value_of(word.substr(0, 2)));
    } else if (IsOneOf(word, {"-ccbin", "-gencode", "-arch"})) {
      Append(command.target, std::vector<std::string>{word, value_of(word)});
    } else if (IsOneOf(word, {"-Xcompiler", "-o", "-x"})) {
      ++i;
    } else if (std::ranges::any_of(
                   std::initializer_list<std::string_view>{
                       "-m", "-std=", "--expt-",
                       "-ccbin=", "-gencode=", "-arch=", "--generate-code="},
                   [&](std::string_view prefix) { return word.starts_with(prefix); })) {
      command.target.push_back(word);
    }
  }
  return command;
}

// The command for a source of phi: a kernel's if there is one.
std::optional<CompileCommand> FindCommand(const nlohmann::json& entries, std::string_view suffix) {
  for (const char* folder : {"/paddle/phi/kernels/", "/paddle/phi/"}) {
    for (const nlohmann::json& entry : entries) {
      const auto file = entry.at("file").get<std::string>();
      if (file.ends_with(suffix) && Contains(file, folder)) return ReadCommand(entry);
    }
  }
  return std::nullopt;
}

fs::path SourceFolder(const fs::path& folder) {
  constexpr std::string_view kKey = "CMAKE_HOME_DIRECTORY:INTERNAL=";
  const std::string cache = TryReadFile(folder / "CMakeCache.txt").value_or("");
  for (std::string_view line : Split(cache, '\n')) {
    if (line.starts_with(kKey) && fs::is_directory(line.substr(kKey.size()))) {
      return line.substr(kKey.size());
    }
  }
  throw Error(fmt::format("cannot tell which sources {} was built from", folder.string()),
              "its CMakeCache.txt must name a source folder that still exists");
}

}  // namespace

std::optional<Sdk> ReadBuildFolder(const fs::path& folder) {
  const fs::path database = folder / "compile_commands.json";
  const std::optional<std::string> text = TryReadFile(database);
  if (!text) return std::nullopt;
  std::optional<CompileCommand> host;
  std::optional<CompileCommand> cuda;
  try {
    const nlohmann::json entries = nlohmann::json::parse(*text);
    host = FindCommand(entries, ".cc");
    cuda = FindCommand(entries, ".cu");
  } catch (const std::exception& error) {
    throw Error(fmt::format("{}: {}", database.string(), error.what()), "run cmake there again");
  }
  if (!host) return std::nullopt;

  Sdk sdk;
  sdk.description = "the build folder " + folder.string();
  sdk.folder = folder;
  sdk.headers = SourceFolder(folder);
  for (const char* name :
       {"paddle/common/libcommon.so", "paddle/phi/libphi.so", "paddle/phi/libphi_core.so",
        "paddle/phi/libphi_gpu.so", "paddle/fluid/pybind/libpaddle.so"}) {
    if (fs::exists(folder / name)) sdk.libraries.push_back(folder / name);
  }
  if (sdk.libraries.empty()) {
    throw Error(fmt::format("{} has neither libphi.so nor libpaddle.so", sdk.description),
                "finish building it, or pass --sdk with a wheel");
  }
  sdk.python = "python3";
  sdk.compiler = host->compiler;
  sdk.flags = host->preprocessor;
  sdk.host_flags = host->target;
  if (!cuda) {
    sdk.no_gpu = "the SDK was built without CUDA";
    return sdk;
  }
  sdk.nvcc = cuda->compiler;
  sdk.nvcc_flags = cuda->target;
  Append(sdk.nvcc_flags, cuda->preprocessor);
  return sdk;
}

}  // namespace opmigrate::verify
