#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace opmigrate {

// The first `most` bytes of a plain file, or nothing, with the reason in errno.
std::optional<std::string> TryReadFile(const std::filesystem::path& path, size_t most = SIZE_MAX);
std::string ReadFile(const std::filesystem::path& path);

// Readers see the old content or the new, never a part. Keeps the mode and makes parent folders.
void WriteFile(const std::filesystem::path& path, std::string_view content);

// OPMIGRATE_CACHE_DIR, or opmigrate's folder in the user's cache. It lies outside every checkout,
// so nothing that arrives with a pull request is taken for a cache. Empty if there is no home.
std::filesystem::path CacheHome();

// A new private folder, removed with all it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& Path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace opmigrate
