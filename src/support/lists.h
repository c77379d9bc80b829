#pragma once

#include <algorithm>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>
#include <vector>

namespace opmigrate {

// The first item whose `field` equals `value`, or null.
template <typename List, typename Value, typename Field = std::identity>
auto Find(List& list, const Value& value, Field field = {}) -> decltype(&*list.begin()) {
  for (auto& item : list) {
    if (std::invoke(field, item) == value) return &item;
  }
  return nullptr;
}

template <typename List, typename Value, typename Field = std::identity>
bool Has(const List& list, const Value& value, Field field = {}) {
  return Find(list, value, field) != nullptr;
}

inline bool IsOneOf(std::string_view text, std::initializer_list<std::string_view> choices) {
  return Has(choices, text);
}

template <typename List, typename Function>
auto Map(const List& list, Function function) {
  std::vector<std::decay_t<std::invoke_result_t<Function&, decltype(*list.begin())>>> result;
  result.reserve(list.size());
  for (const auto& item : list) result.push_back(std::invoke(function, item));
  return result;
}

template <typename Item, typename Predicate>
std::vector<Item> Filter(const std::vector<Item>& list, Predicate keep) {
  std::vector<Item> result;
  std::ranges::copy_if(list, std::back_inserter(result), keep);
  return result;
}

template <typename Item, typename List>
void Append(std::vector<Item>& list, const List& more) {
  list.insert(list.end(), more.begin(), more.end());
}

template <typename Item>
void AddOnce(std::vector<Item>& list, const std::type_identity_t<Item>& item) {
  if (!Has(list, item)) list.push_back(item);
}

// The value under `key`, or an empty one.
template <typename Table, typename Key>
const typename Table::mapped_type& Lookup(const Table& table, const Key& key) {
  static const typename Table::mapped_type kNone{};
  auto found = table.find(key);
  return found == table.end() ? kNone : found->second;
}

}  // namespace opmigrate
