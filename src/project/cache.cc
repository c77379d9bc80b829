#include "project/cache.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <vector>

#include "support/files.h"
#include "support/hash.h"

namespace opmigrate {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostCheckouts = 8;
constexpr size_t kMostBlobs = 16;

// Ends every blob: it names this very binary, and what the content should hash to.
std::string Seal(std::string_view content) {
  struct stat tool {};
  stat("/proc/self/exe", &tool);
  return ToHex(IdOf(fmt::format("{} {} {}.{} {}", OPMIGRATE_VERSION, tool.st_size,
                                tool.st_mtim.tv_sec, tool.st_mtim.tv_nsec, ToHex(IdOf(content)))));
}

void KeepNewest(const fs::path& folder, size_t count) {
  std::vector<std::pair<fs::file_time_type, fs::path>> items;
  for (const auto& item : fs::directory_iterator(folder))
    items.emplace_back(item.last_write_time(), item.path());
  std::ranges::sort(items, std::greater());
  for (size_t i = count; i < items.size(); ++i) fs::remove_all(items[i].second);
}

}  // namespace

Cache::Cache(const fs::path& root) {
  if (const fs::path home = CacheHome(); !home.empty())
    folder_ = home / "checkouts" / ToHex(IdOf(root.string()));
}

std::optional<std::string> Cache::Load(const std::string& name) const {
  constexpr size_t kSealSize = 2 * sizeof(ContentId);
  std::optional<std::string> blob = Enabled() ? TryReadFile(folder_ / name) : std::nullopt;
  if (!blob || blob->size() < kSealSize) return std::nullopt;
  const size_t size = blob->size() - kSealSize;
  if (!blob->ends_with(Seal(std::string_view(*blob).substr(0, size)))) return std::nullopt;
  blob->resize(size);
  std::error_code ignored;
  fs::last_write_time(folder_ / name, fs::file_time_type::clock::now(), ignored);  // Still in use.
  return blob;
}

void Cache::Store(const std::string& name, std::string content) const {
  if (!Enabled()) return;
  try {
    content += Seal(content);
    WriteFile(folder_ / name, content);
    KeepNewest(folder_, kMostBlobs);
    KeepNewest(folder_.parent_path(), kMostCheckouts);
  } catch (const std::runtime_error&) {
    // A full disk, a read-only home, or another run that is tidying up too.
  }
}

}  // namespace opmigrate
