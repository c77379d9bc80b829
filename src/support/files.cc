#include "support/files.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "support/error.h"

namespace opmigrate {

namespace fs = std::filesystem;

std::optional<std::string> TryReadFile(const fs::path& path, size_t most) {
  // O_NONBLOCK keeps a named pipe from stalling the open.
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return std::nullopt;
  std::optional<std::string> content;
  struct stat status {};
  errno = EINVAL;
  if (fstat(file, &status) == 0 && S_ISREG(status.st_mode)) {
    content.emplace(std::min<size_t>(status.st_size, most), '\0');
    size_t filled = 0;
    ssize_t count = 1;
    while (filled < content->size() && count > 0) {
      count = read(file, content->data() + filled, content->size() - filled);
      filled += std::max<ssize_t>(count, 0);
    }
    content->resize(filled);
    if (count < 0) content.reset();
  }
  close(file);
  return content;
}

std::string ReadFile(const fs::path& path) {
  if (auto content = TryReadFile(path)) return *std::move(content);
  throw Error(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
}

void WriteFile(const fs::path& path, std::string_view content) {
  const fs::path partial = fmt::format("{}.{}.partial", path.string(), gettid());
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) throw Error(fmt::format("cannot write {}: {}", path.string(), error.message()));
  // "x" refuses a link that someone left under this name.
  FILE* file = std::fopen(partial.c_str(), "wxe");
  bool written = file != nullptr;
  if (written) {
    struct stat old {};
    if (stat(path.c_str(), &old) == 0) fchmod(fileno(file), old.st_mode);
    written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
    written = std::fclose(file) == 0 && written;
  }
  if (written && std::rename(partial.c_str(), path.c_str()) == 0) return;
  const std::string cause = std::strerror(errno);
  if (file != nullptr) fs::remove(partial, error);
  throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

fs::path CacheHome() {
  for (const auto& [variable, suffix] : {std::pair{"OPMIGRATE_CACHE_DIR", ""},
                                         {"XDG_CACHE_HOME", "opmigrate"},
                                         {"HOME", ".cache/opmigrate"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return fs::absolute(folder) / suffix;
  }
  return {};
}

ScratchFolder::ScratchFolder() {
  std::string pattern = fs::temp_directory_path() / "opmigrate-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw Error(fmt::format("cannot make {}: {}", pattern, std::strerror(errno)));
  }
  path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace opmigrate
