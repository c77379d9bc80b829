#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace opmigrate {

// Named blobs for one checkout, kept in the user's cache folder. It never fails: what is missing,
// damaged or written by another build counts as absent, and what cannot be written is dropped.
class Cache {
 public:
  struct Blob {
    std::string_view bytes;
    std::shared_ptr<void> mapping;  // Keeps the bytes valid.
  };

  Cache() = default;  // Keeps nothing.
  explicit Cache(const std::filesystem::path& root);

  bool Enabled() const { return !folder_.empty(); }
  std::optional<Blob> Load(const std::string& name) const;
  void Store(const std::string& name, std::string content) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace opmigrate
