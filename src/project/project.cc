#include "project/project.h"

#include <fmt/format.h>

#include "analyzers/limits.h"
#include "project/workspace.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"

// Lookups. linking.cc builds what they look in.
namespace opmigrate {

std::string_view Project::Text(std::string_view path) const {
  const SnapshotFile* file = snapshot_.Find(path);
  if (file == nullptr) return "";
  const std::string_view text = workspace_.Read(*file);
  const std::lock_guard lock(mutex_);
  texts_read_.insert(file->path);
  return text;
}

HashSet<std::string_view> Project::TextsRead() const {
  const std::lock_guard lock(mutex_);
  return texts_read_;
}

Project::Memo& Project::MemoFor(const void* key) const {
  const std::lock_guard lock(mutex_);
  return memos_[key];
}

const FileFacts& Project::Facts(std::string_view path) const {
  static const FileFacts kNone;
  const SourceFile* file = cpp_.File(path);
  return file != nullptr ? *file->facts : kNone;
}

bool Project::UnreadMayDefine(std::string_view name, bool (*is_kind)(FileRole)) const {
  // A macro may paste the suffix on.
  const std::string_view stem = name.substr(0, name.find("_grad"));
  return std::ranges::any_of(unread_files_, [&](const SourceFile* file) {
    if (!is_kind(file->role)) return false;
    const std::string_view text = Text(file->path);
    const bool opaque =
        text.empty() || text.size() > kMostFileBytes || Contains(text, std::string_view("\0", 1));
    return opaque || ContainsWord(text, name) || ContainsWord(text, stem);
  });
}

bool Project::GeneratorHas(std::string_view feature) const {
  return Has(generator_features_, feature);
}

const std::vector<const Kernel*>& Project::KernelsNamed(std::string_view name) const {
  return Lookup(kernels_by_name_, name);
}

const std::vector<const Definition*>& Project::DefinitionsNamed(std::string_view name) const {
  return Lookup(definitions_by_stem_, StemOf(name));
}

std::vector<const Definition*> Project::Visible(const Definition& from,
                                                std::string_view name) const {
  std::vector<const Definition*> found =
      Filter(DefinitionsNamed(name), [&](const Definition* other) {
        return other->family->space == from.family->space &&
               (other->family->feeds & from.family->feeds) != 0;
      });
  if (Has(found, name, &Definition::Name))
    std::erase_if(found, [&](const Definition* other) { return other->Name() != name; });
  std::stable_partition(found.begin(), found.end(),
                        [&](const Definition* other) { return other->family == from.family; });
  return found;
}

const CompatEntry* Project::CompatFor(std::string_view name) const {
  const std::string other =
      name.ends_with('_') ? std::string(StemOf(name)) : std::string(name) + "_";
  const CompatEntry* exact = Lookup(compat_by_name_, name);
  return exact != nullptr ? exact : Lookup(compat_by_name_, other);
}

size_t Project::ForwardOperatorCount() const {
  return std::ranges::count(operators_, false,
                            [](const auto& item) { return item.second.is_gradient; });
}

const Operator* Project::OperatorNamed(std::string_view legacy_name) const {
  const auto found = operators_.find(legacy_name);
  return found != operators_.end() ? &found->second : nullptr;
}

std::vector<const Operator*> Project::Resolve(std::string_view name) const {
  std::vector<const Operator*> found;
  if (const Operator* op = OperatorNamed(name)) found.push_back(op);
  for (const Definition* definition : DefinitionsNamed(name)) {
    if (definition->family->space.empty() || found.empty())
      AddOnce(found, OperatorNamed(definition->legacy_name));
  }
  if (!found.empty()) return found;
  std::vector<std::string> names;
  for (const auto& [legacy_name, op] : operators_) Append(names, std::vector{legacy_name, op.name});
  std::vector<std::string> nearest = Nearest(name, names, 3);
  for (const std::string& other : names) {
    if (nearest.size() < 3 && name.size() > 2 && Contains(other, name) && !Contains(other, "_grad"))
      AddOnce(nearest, other);
  }
  throw Error(fmt::format("there is no operator `{}`", name),
              nearest.empty() ? "`opmigrate status` lists them all"
                              : fmt::format("did you mean `{}`?", Join(nearest, "`, `")));
}

}  // namespace opmigrate
