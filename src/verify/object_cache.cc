#include "verify/object_cache.h"

#include <fmt/format.h>

#include <cstdlib>

#include "support/error.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/lists.h"
#include "support/process.h"
#include "support/strings.h"
#include "verify/shell.h"

namespace opmigrate::verify {
namespace {

namespace fs = std::filesystem;

constexpr size_t kErrorLines = 6;
constexpr size_t kLongestLine = 400;

std::string Hash(std::string_view text) { return ToHex(IdOf(text)); }

// For files too large to read on every run.
std::string Stamp(const fs::path& path) {
  std::error_code absent;
  return fmt::format("\n{} {} {}", fs::canonical(path, absent).string(),
                     fs::file_size(path, absent),
                     fs::last_write_time(path, absent).time_since_epoch().count());
}

std::string KeyOf(const std::vector<std::string>& command) {
  std::string key = Join(command, "\n") + Stamp(FindProgram(command.front()));
  for (const char* variable :
       {"CPATH", "CPLUS_INCLUDE_PATH", "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    const char* value = std::getenv(variable);
    key += fmt::format("\n{}", value != nullptr ? value : "");
  }
  return key;
}

// The prerequisites in a compiler's make rule, one on a line.
std::string Prerequisites(const std::string& rule) {
  std::vector<std::string> words;
  for (std::string_view line : Split(rule, '\n')) {
    const std::string text(WithoutSuffix(line, "\\"));
    // Make escapes spaces as a shell does, but quotes mean nothing to it.
    Append(words, ShellWords(text, ""));
  }
  const auto colon =
      std::ranges::find_if(words, [](const std::string& word) { return word.ends_with(':'); });
  if (colon == words.end()) throw BuildFailure("the compiler did not list the files that it read");
  return Join({colon + 1, words.end()}, "\n");
}

std::vector<std::string> InCheckout(const std::string& dependencies) {
  std::vector<std::string> paths;
  for (const fs::path path : Split(dependencies, '\n')) {
    if (path.is_relative()) paths.push_back(path.lexically_normal());
  }
  return paths;
}

// Marks a kept file as used. False if there is none.
bool Reuse(const fs::path& path) {
  std::error_code read_only;
  fs::last_write_time(path, fs::file_time_type::clock::now(), read_only);
  return fs::exists(path);
}

std::string FirstErrors(const Outcome& outcome) {
  const std::string text = outcome.errors + outcome.output;
  const std::vector<std::string_view> all = Split(text, '\n');
  std::vector<std::string_view> lines = Filter(all, [](std::string_view line) {
    return Contains(line, "error") || Contains(line, "undefined reference") ||
           Contains(line, "multiple definition");
  });
  if (lines.empty()) lines = all;
  lines.resize(std::min(lines.size(), kErrorLines));
  if (lines.empty()) return fmt::format("the compiler ended with status {}", outcome.status);
  return Join(
      Map(lines, [](std::string_view line) { return std::string(line.substr(0, kLongestLine)); }),
      "\n");
}

}  // namespace

fs::path CacheFolder() {
  if (CacheHome().empty()) {
    throw Error("there is no folder to keep compiled kernels in", "set OPMIGRATE_CACHE_DIR");
  }
  fs::path folder = fs::absolute(CacheHome() / "verify");
  const auto oldest = fs::file_time_type::clock::now() - std::chrono::months(1);
  std::error_code gone;  // Another run may be doing the same.
  for (const char* part : {"objects", "manifests"}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / part, gone)) {
      if (entry.last_write_time(gone) < oldest) fs::remove(entry, gone);
    }
  }
  return folder;
}

ObjectCache::ObjectCache(fs::path folder, fs::path root, Progress progress)
    : folder_(std::move(folder)), root_(std::move(root)), progress_(std::move(progress)) {}

fs::path ObjectCache::Keep(const std::string& name, const std::string& content) const {
  return Keep({{name, content}}) / name;
}

fs::path ObjectCache::Keep(const std::map<std::string, std::string>& files) const {
  std::string key;
  for (const auto& [name, content] : files) key += name + Hash(content);
  fs::path folder = folder_ / "sources" / Hash(key).substr(0, 16);
  for (const auto& [name, content] : files) {
    if (TryReadFile(folder / name) != content) WriteFile(folder / name, content);
  }
  return folder;
}

std::string ObjectCache::HashOfFile(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto [known, added] = hashes_.try_emplace(path);
  if (added) {
    const std::optional<std::string> content = TryReadFile(root_ / path);
    known->second = content ? Hash(*content) : "absent";
  }
  return known->second;
}

fs::path ObjectCache::ObjectFor(const std::string& key, const std::string& dependencies) {
  std::string all = key;
  for (std::string_view path : Split(dependencies, '\n')) {
    all += HashOfFile(std::string(path));
    // A header that appears in the checkout hides the SDK's of the same name.
    const size_t start = path.rfind("/paddle/");
    if (path.starts_with('/') && start != std::string_view::npos) {
      all += fs::exists(root_ / path.substr(start + 1)) ? '+' : '-';
    }
  }
  return folder_ / "objects" / (Hash(all) + ".o");
}

void ObjectCache::Make(std::vector<std::string> command, const fs::path& output) {
  command.insert(command.end(), {"-o", output});
  const Outcome outcome =
      Run({.arguments = command, .folder = root_, .environment = {{"LC_ALL", "C"}}});
  if (outcome.status != 0) throw BuildFailure(FirstErrors(outcome));
}

Object ObjectCache::Compile(std::vector<std::string> command, const fs::path& source) {
  command.insert(command.end(), {"-c", source});
  const std::string key = KeyOf(command) + HashOfFile(source);
  const fs::path manifest = folder_ / "manifests" / Hash(key);
  if (const auto dependencies = TryReadFile(manifest)) {
    const fs::path object = ObjectFor(key, *dependencies);
    if (Reuse(manifest) && Reuse(object)) return {object, InCheckout(*dependencies)};
  }
  progress_(source.is_relative() ? "compiling " + source.string()
                                 : "compiling " + source.filename().string() + " for the harness");
  const ScratchFolder scratch;
  command.insert(command.end(), {"-MD", "-MF", scratch.Path() / "rule"});
  Make(command, scratch.Path() / "object.o");
  const std::string dependencies = Prerequisites(ReadFile(scratch.Path() / "rule"));
  const fs::path object = ObjectFor(key, dependencies);
  WriteFile(object, ReadFile(scratch.Path() / "object.o"));
  WriteFile(manifest, dependencies);
  return {object, InCheckout(dependencies)};
}

fs::path ObjectCache::Link(std::vector<std::string> command,
                           const std::vector<fs::path>& libraries) {
  std::string key = KeyOf(command);
  for (const fs::path& library : libraries) key += Stamp(library);
  fs::path harness = folder_ / "objects" / (Hash(key) + ".so");
  if (Reuse(harness)) return harness;
  progress_("linking");
  const ScratchFolder scratch;
  Make(std::move(command), scratch.Path() / "harness.so");
  WriteFile(harness, ReadFile(scratch.Path() / "harness.so"));
  return harness;
}

}  // namespace opmigrate::verify
