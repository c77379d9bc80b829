#include "project/encoding.h"

#include <boost/interprocess/streams/bufferstream.hpp>
#include <boost/pfr/core.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "model/facts.h"
#include "model/finding.h"
#include "project/fact_store.h"
#include "project/work_tree.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

thread_local std::string_view home_path;
thread_local bool without_locations = false;

}  // namespace

template <typename Item>
concept Record = std::is_aggregate_v<Item> && !std::is_same_v<Item, ContentId>;

template <typename Archive, Record Item>
void serialize(Archive& archive, Item& item) {
  boost::pfr::for_each_field(item, [&](auto& field) { archive(field); });
}

template <typename Archive>
void serialize(Archive& archive, Location& location) {
  if (without_locations) return;
  struct {
    uint32_t begin, end, at_home;
  } plain{location.begin, location.end, location.path == home_path};
  archive(cereal::binary_data(&plain, sizeof plain));
  std::string path(plain.at_home ? "" : location.path);
  if (!plain.at_home) archive(path);
  if constexpr (Archive::is_loading::value) {
    location = {plain.at_home  ? home_path
                : path.empty() ? ""
                               : Intern(path),
                plain.begin, plain.end};
  }
}

template <typename Archive>
void serialize(Archive& archive, std::shared_ptr<Body>& body) {
  bool present = body != nullptr;
  archive(present);
  if (present && body == nullptr) body = std::make_shared<Body>();
  if (present) archive(*body);
}

template <typename Item>
std::string Encode(const Item& item, std::string_view home) {
  home_path = home;
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(item);
  return std::move(stream).str();
}

template <typename Item>
size_t Decode(std::string_view bytes, Item& item, std::string_view home) {
  home_path = home;
  boost::interprocess::ibufferstream stream(bytes.data(), bytes.size());
  cereal::BinaryInputArchive{stream}(item);
  return stream.tellg();
}

bool SameButForLocations(const FileFacts& a, const FileFacts& b) {
  without_locations = true;
  const bool same = Encode(a) == Encode(b);
  without_locations = false;
  return same;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OPMIGRATE_ENCODABLE(Item)                             \
  template std::string Encode(const Item&, std::string_view); \
  template size_t Decode(std::string_view, Item&, std::string_view);
// NOLINTEND(bugprone-macro-parentheses)

OPMIGRATE_ENCODABLE(FileFacts)
OPMIGRATE_ENCODABLE(std::vector<FactStore::Label>)
OPMIGRATE_ENCODABLE(std::vector<FileStamp>)
OPMIGRATE_ENCODABLE(std::vector<KnownFinding>)
OPMIGRATE_ENCODABLE(Verdict)

}  // namespace opmigrate
