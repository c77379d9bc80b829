#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <string_view>

namespace opmigrate {

struct TextHash {
  using is_avalanching = void;  // NOLINT(readability-identifier-naming)
  size_t operator()(std::string_view text) const;
};

// For tables with an item for each file or name. Adding to one moves its items.
template <typename Key, typename Mapped>
using HashMap = boost::unordered_flat_map<Key, Mapped, TextHash>;
template <typename Key>
using HashSet = boost::unordered_flat_set<Key, TextHash>;

}  // namespace opmigrate
