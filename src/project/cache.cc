#include "project/cache.h"

#include <fmt/format.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <boost/interprocess/file_mapping.hpp>
#include <boost/interprocess/mapped_region.hpp>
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
  const XXH128_hash_t hash = XXH3_128bits(content.data(), content.size());
  return ToHex(
      IdOf(fmt::format("{} {} {}.{} {} {}", OPMIGRATE_VERSION, tool.st_size, tool.st_mtim.tv_sec,
                       tool.st_mtim.tv_nsec, hash.low64, hash.high64)));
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

std::optional<Cache::Blob> Cache::Load(const std::string& name) const {
  namespace ipc = boost::interprocess;
  constexpr size_t kSealSize = 2 * sizeof(ContentId);
  const fs::path path = folder_ / name;
  std::error_code error;
  if (!Enabled() || fs::file_size(path, error) < kSealSize || error) return std::nullopt;
  try {
    auto region = std::make_shared<ipc::mapped_region>(
        ipc::file_mapping(path.c_str(), ipc::read_only), ipc::read_only);
    const std::string_view whole(static_cast<const char*>(region->get_address()),
                                 region->get_size());
    const std::string_view bytes = whole.substr(0, whole.size() - kSealSize);
    if (!whole.ends_with(Seal(bytes))) return std::nullopt;
    fs::last_write_time(path, fs::file_time_type::clock::now(), error);  // Still in use.
    return Blob{bytes, std::move(region)};
  } catch (const ipc::interprocess_exception&) {
    return std::nullopt;
  }
}

void Cache::Store(const std::string& name, std::string content) const {
  if (!Enabled()) return;
  try {
    content += Seal(content);
    WriteFile(folder_ / name, content);
    KeepNewest(folder_ / fs::path(name).parent_path(), kMostBlobs);
    KeepNewest(folder_.parent_path(), kMostCheckouts);
  } catch (const std::runtime_error&) {
    // A full disk, a read-only home, or another run that is tidying up too.
  }
}

}  // namespace opmigrate
