#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "analyzers/cpp/lexer.h"
#include "model/facts.h"

namespace opmigrate {

// One file of the tree. The text outlives the analysis.
struct Source {
  std::string_view path;
  std::string_view text;
  ContentId id{};
  const FileFacts* earlier = nullptr;  // Of another version, whose unchanged parts may be reused.
};

// The paths that an `#include` in the file `from` may mean: from the root, then from its folder.
std::vector<std::string> IncludeCandidates(std::string_view from, std::string_view included);

// Finds macros in the headers that lie beside operators and kernels. Shared between threads.
class HeaderMacros {
 public:
  using Reader = std::function<std::optional<Source>(const std::string& path)>;

  explicit HeaderMacros(Reader read) : read_(std::move(read)) {}

  // The nearest header of `file` that defines the macro. Each one looked at joins `dependencies`.
  const Lexed* Find(std::string_view macro, const Lexed& file,
                    std::vector<Dependency>& dependencies);

 private:
  struct Header {
    std::once_flag loaded;
    ContentId id{};
    Lexed lexed;
  };

  const Header& Load(const std::string& path);

  Reader read_;
  std::mutex mutex_;
  std::map<std::string, Header> headers_;
};

}  // namespace opmigrate
