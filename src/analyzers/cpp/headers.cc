#include "analyzers/cpp/headers.h"

#include <filesystem>
#include <set>

#include "model/knowledge.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {

std::vector<std::string> IncludeCandidates(std::string_view from, std::string_view included) {
  auto normal = [](std::string path) {
    if (Contains(path, "./") || Contains(path, "//"))
      path = std::filesystem::path(path).lexically_normal();
    return path;
  };
  if (included.starts_with("paddle/")) return {normal(std::string(included))};
  return {normal(std::string(included)),
          normal(std::string(from.substr(0, from.rfind('/') + 1)) + std::string(included))};
}

const HeaderMacros::Header& HeaderMacros::Load(const std::string& path) {
  std::unique_lock lock(mutex_);
  Header& header = headers_[path];
  lock.unlock();
  std::call_once(header.loaded, [&] {
    if (const std::optional<Source> source = read_(path)) {
      header.id = source->id;
      header.lexed = Lex(source->path, source->text);
      header.lexed.tokens = std::vector<Token>();
    }
  });
  return header;
}

const Lexed* HeaderMacros::Find(std::string_view macro, const Lexed& file,
                                std::vector<Dependency>& dependencies) {
  std::vector<const Lexed*> queue = {&file};
  std::set<std::string> seen;
  for (size_t i = 0; i < queue.size(); ++i) {
    for (const IncludeLine& include : queue[i]->includes) {
      for (const std::string& path : IncludeCandidates(queue[i]->path, include.path.text)) {
        const FileRole role = RoleOf(path);
        if ((role != FileRole::kOperator && role != FileRole::kKernel) || !seen.insert(path).second)
          continue;
        const Header& header = Load(path);
        if (!Has(dependencies, path, &Dependency::path)) dependencies.push_back({path, header.id});
        if (Has(header.lexed.macros, macro, &Macro::name)) return &header.lexed;
        queue.push_back(&header.lexed);
      }
    }
  }
  return nullptr;
}

}  // namespace opmigrate
