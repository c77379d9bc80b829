#include "support/hash.h"

#include <fmt/format.h>
#include <nettle/base16.h>
#include <nettle/sha1.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "support/error.h"
#include "support/hash_map.h"

namespace opmigrate {

ContentId IdOf(std::string_view content) {
  const std::string header = fmt::format("blob {}", content.size());
  sha1_ctx state;
  sha1_init(&state);
  sha1_update(&state, header.size() + 1, reinterpret_cast<const uint8_t*>(header.c_str()));
  sha1_update(&state, content.size(), reinterpret_cast<const uint8_t*>(content.data()));
  ContentId id;
  sha1_digest(&state, id.size(), id.data());
  return id;
}

size_t TextHash::operator()(std::string_view text) const {
  return XXH3_64bits(text.data(), text.size());
}

std::string ToHex(const ContentId& id) { return fmt::format("{:02x}", fmt::join(id, "")); }

ContentId FromHex(std::string_view hex) {
  ContentId id{};
  hex = hex.substr(0, 2 * id.size());
  base16_decode_ctx state;
  base16_decode_init(&state);
  size_t size = id.size();
  if (base16_decode_update(&state, &size, id.data(), hex.size(), hex.data()) == 0)
    throw Error(fmt::format("`{}` is not the id of a git object", hex));
  return id;
}

}  // namespace opmigrate
