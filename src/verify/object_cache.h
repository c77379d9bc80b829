#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

namespace opmigrate::verify {

// Told of each slow step as it starts.
using Progress = std::function<void(const std::string&)>;

// A compiler or the linker failed; what() holds its first errors.
class BuildFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Object {
  std::filesystem::path path;
  std::vector<std::string> read;  // The files of the checkout that went into it, from its root.
};

// Compiles and links, keeping each result under a hash of all that went into it: the command, the
// compiler, and the content of every file that it read. Safe to use from several threads.
class ObjectCache {
 public:
  // Commands run in `root`, so checkouts with equal files share objects.
  ObjectCache(std::filesystem::path folder, std::filesystem::path root, Progress progress);

  // A file with this content, under a name that depends on nothing else.
  std::filesystem::path Keep(const std::string& name, const std::string& content) const;
  // The same for a folder of files, by their relative paths.
  std::filesystem::path Keep(const std::map<std::string, std::string>& files) const;

  Object Compile(std::vector<std::string> command, const std::filesystem::path& source);

  // `command` names the objects and `libraries`, but no output.
  std::filesystem::path Link(std::vector<std::string> command,
                             const std::vector<std::filesystem::path>& libraries);

 private:
  std::string HashOfFile(const std::string& path);
  std::filesystem::path ObjectFor(const std::string& key, const std::string& dependencies);
  void Make(std::vector<std::string> command, const std::filesystem::path& output);

  std::filesystem::path folder_;
  std::filesystem::path root_;
  Progress progress_;
  std::mutex mutex_;
  std::map<std::string, std::string> hashes_;
};

// The folder that objects are kept in. What has not been used for a month is removed from it.
std::filesystem::path CacheFolder();

}  // namespace opmigrate::verify
