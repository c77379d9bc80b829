#include "project/encoding.h"

#include <boost/pfr/core.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "model/facts.h"
#include "model/finding.h"
#include "project/byte_archives.h"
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
  enum class Form : uint8_t { kNowhere, kAtHome, kElsewhere };
  Form form = !location.Known()            ? Form::kNowhere
              : location.path == home_path ? Form::kAtHome
                                           : Form::kElsewhere;
  archive(form);
  if (form == Form::kNowhere) return;
  archive(location.begin, location.end);
  if (form == Form::kElsewhere) archive(location.path);
  if constexpr (Archive::is_loading::value)
    location.path = form == Form::kAtHome ? home_path : Intern(location.path);
}

template <typename Archive>
void serialize(Archive& archive, Entry& entry) {
  auto& [name, extent, node, digest] = entry;
  archive(name, extent, node);
  if (!without_locations) archive(digest);  // It covers comments too.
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
  ByteWriter writer;
  writer(item);
  return std::move(writer.bytes);
}

template <typename Item>
size_t Decode(std::string_view bytes, Item& item, std::string_view home) {
  home_path = home;
  ByteReader reader(bytes);
  reader(item);
  return reader.next - bytes.data();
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
OPMIGRATE_ENCODABLE(Stamps)
OPMIGRATE_ENCODABLE(KnownTree)
OPMIGRATE_ENCODABLE(Verdict)

}  // namespace opmigrate
