#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <functional>

namespace opmigrate {

// For tables with an item for each file or name. Adding to one moves its items.
template <typename Key, typename Mapped>
using HashMap = boost::unordered_flat_map<Key, Mapped, std::hash<Key>>;
template <typename Key>
using HashSet = boost::unordered_flat_set<Key, std::hash<Key>>;

}  // namespace opmigrate
