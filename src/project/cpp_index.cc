#include "project/cpp_index.h"

#include <unordered_set>

#include "analyzers/cpp/headers.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

template <typename Item>
std::string_view HomeOf(const Item& item) {
  return item.extent.path;
}

template <typename Item>
std::string_view SpelledIn(const Item& item) {
  return item.name.where.path;
}

template <typename Item>
const Item* FirstOf(const std::vector<const Item*>& items) {
  return items.empty() ? nullptr : items[0];
}

bool SameParameters(const Prototype& a, const Prototype& b) {
  return std::ranges::equal(a.parameters, b.parameters, &Parameter::TakesTheSame);
}

}  // namespace

bool Hierarchy::DerivesFrom(std::string_view base) const {
  return Has(foreign_bases, base, [](const Word& word) { return LastName(word.text); }) ||
         Has(classes, base, [](const Instance& item) { return item.type->name.text; });
}

std::string Substituted(std::string_view text, const Instance& instance) {
  if (instance.arguments.empty()) return std::string(text);
  constexpr size_t kLongestName = 2000;
  std::string result;
  size_t copied = 0;
  for (const std::string_view word : Words(text)) {
    const auto found = instance.arguments.find(word);
    const size_t at = word.data() - text.data();
    if (found == instance.arguments.end() || (at > 0 && text[at - 1] == ':') ||
        result.size() > kLongestName)
      continue;
    result.append(text, copied, at - copied).append(found->second);
    copied = at + word.size();
  }
  return result.append(text, copied);
}

CppIndex::CppIndex(const std::vector<SourceFile>& files) {
  files_.reserve(files.size());
  prototypes_.reserve(files.size());
  for (const SourceFile& file : files) {
    files_[file.path] = &file;
    if (file.role != FileRole::kOperator && file.role != FileRole::kKernel) continue;
    const CppFacts& cpp = file.facts->cpp;
    for (const Class& item : cpp.classes) classes_[item.name.text].push_back(&item);
    for (const Function& item : cpp.functions)
      functions_[item.owner.empty() ? item.name.text : item.owner].push_back(&item);
    for (const Constant& item : cpp.constants) constants_[item.name.text].push_back(&item);
    for (const Prototype& item : cpp.prototypes) prototypes_[item.name.text].push_back(&item);
    for (const Registration& item : cpp.registrations) {
      registrations_[item.kind].push_back(&item);
      named_[item.kind][item.Name().text].push_back(&item);
    }
  }
}

const SourceFile* CppIndex::File(std::string_view path) const { return Lookup(files_, path); }

const SourceFile* CppIndex::Included(std::string_view from, const Include& include) const {
  if (const SourceFile* file = File(include.path.text)) return file;
  for (const std::string& path : IncludeCandidates(from, include.path.text)) {
    if (const SourceFile* file = File(path)) return file;
  }
  return nullptr;
}

template <typename Item, typename PathOf>
std::vector<const Item*> CppIndex::Closest(std::vector<const Item*> items, std::string_view from,
                                           PathOf path_of) const {
  if (items.size() < 2) return items;
  if (std::ranges::any_of(items, [&](const Item* item) { return path_of(*item) == from; })) {
    std::erase_if(items, [&](const Item* item) { return path_of(*item) != from; });
    return items;
  }
  std::vector<const SourceFile*> level = {File(from)};
  std::unordered_set<const SourceFile*> seen;
  while (!level.empty() && level[0] != nullptr) {
    auto near = Filter(
        items, [&](const Item* item) { return Has(level, path_of(*item), &SourceFile::path); });
    if (!near.empty()) return near;
    std::vector<const SourceFile*> next;
    for (const SourceFile* file : level) {
      for (const Include& include : file->facts->cpp.includes) {
        const SourceFile* header = Included(file->path, include);
        if (header != nullptr && header->role != FileRole::kOtherCpp && seen.insert(header).second)
          next.push_back(header);
      }
    }
    level = std::move(next);
  }
  return items;
}

const Class* CppIndex::FindClass(std::string_view name, std::string_view from) const {
  return FirstOf(Closest(Lookup(classes_, LastName(name)), from, HomeOf<Class>));
}

void CppIndex::AddBases(std::string_view name, const Word& spelled, Hierarchy& hierarchy) const {
  constexpr size_t kMostBases = 32;
  const Class* type = FindClass(name, spelled.where.path);
  if (type == nullptr || Has(hierarchy.classes, type, &Instance::type) ||
      hierarchy.classes.size() > kMostBases) {
    return hierarchy.foreign_bases.push_back({std::string(name), spelled.where});
  }
  Instance instance{type};
  const std::vector<std::string_view> arguments = TemplateArguments(name);
  for (size_t i = 0; i < std::min(arguments.size(), type->template_parameters.size()); ++i) {
    instance.arguments[type->template_parameters[i]] = arguments[i];
  }
  hierarchy.classes.push_back(instance);
  for (const Word& base : type->bases) {
    AddBases(Substituted(base.text, instance),
             {"", base.where.path == type->extent.path ? base.where : type->extent}, hierarchy);
  }
}

Hierarchy CppIndex::Instantiate(std::string_view name, std::string_view from) const {
  Hierarchy hierarchy;
  AddBases(name, {"", {from}}, hierarchy);
  return hierarchy;
}

const Function* CppIndex::FindMethod(const Class& owner, std::string_view name) const {
  const Function* found = nullptr;
  for (const Function* method : Lookup(functions_, owner.name.text)) {
    if (method->name.text != name || method->owner.empty()) continue;
    if (method->extent.path == owner.extent.path) return method;
    if (found == nullptr && FindClass(owner.name.text, method->extent.path) == &owner)
      found = method;
  }
  return found;
}

const Function* CppIndex::FindFunction(std::string_view name, std::string_view from) const {
  auto free = Filter(Lookup(functions_, LastName(name)),
                     [](const Function* item) { return item->owner.empty(); });
  return FirstOf(Closest(std::move(free), from, HomeOf<Function>));
}

const Constant* CppIndex::FindConstant(std::string_view name, std::string_view from) const {
  const std::vector<const Constant*>& all = Lookup(constants_, LastName(name));
  const std::string_view owner = LastName(Qualifier(name));
  // A qualifier with a capital is a class or an enumeration; any other is a namespace.
  const bool owned = !owner.empty() && owner[0] <= 'Z';
  const auto near =
      Closest(Filter(all,
                     [&](const Constant* item) {
                       // What a source file declares, no other file can see.
                       const std::string_view home = SpelledIn(*item);
                       return owned ? item->owner == owner
                                    : home == from || home.ends_with(".h") || !item->owner.empty();
                     }),
              from, SpelledIn<Constant>);
  const bool agree = std::ranges::all_of(
      near, [&](const Constant* item) { return item->value == near[0]->value; });
  return agree ? FirstOf(near) : nullptr;
}

const std::vector<const Prototype*>& CppIndex::Prototypes(std::string_view name) const {
  return Lookup(prototypes_, LastName(name));
}

const Prototype* CppIndex::FindPrototype(std::string_view name, std::string_view from) const {
  const std::string_view space = LastName(Qualifier(name));
  std::vector<const Prototype*> scoped = Filter(
      Prototypes(name), [&](const Prototype* item) { return LastName(item->scope) == space; });
  if (scoped.empty()) scoped = Prototypes(name);
  std::vector<const Prototype*> near = Closest(scoped, from, SpelledIn<Prototype>);
  auto same = [&](const Prototype* item) {
    return item->readable && (item == near[0] || SameParameters(*item, *near[0]));
  };
  if (near.empty() || !std::ranges::all_of(near, same)) return nullptr;
  // The definition says more than a declaration, if it is one that `from` compiles.
  if (const auto* defined = Find(near, true, &Prototype::defined)) return *defined;
  for (const Prototype* item : scoped) {
    if (item->defined && SpelledIn(*item).ends_with(".h") && same(item) &&
        Contains(SpelledIn(*item), "/impl/"))
      return item;
  }
  return near[0];
}

const std::vector<const Registration*>& CppIndex::All(Registration::Kind kind) const {
  return Lookup(registrations_, kind);
}

const std::vector<const Registration*>& CppIndex::Named(Registration::Kind kind,
                                                        std::string_view name) const {
  return Lookup(Lookup(named_, kind), name);
}

const Registration* CppIndex::Nearest(Registration::Kind kind, std::string_view name,
                                      std::string_view from) const {
  return FirstOf(Closest(Named(kind, LastName(name)), from, HomeOf<Registration>));
}

}  // namespace opmigrate
