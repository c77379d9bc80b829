#include "analyzers/build/cmake.h"

#include "support/strings.h"

namespace opmigrate {

void AnalyzeCMake(std::string_view path, std::string_view text, FileFacts& facts) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '#') {
      at = std::min(text.find(text.substr(at).starts_with("#[[") ? "]]" : "\n", at), text.size());
      continue;
    }
    const size_t end = std::min(text.find_first_of(" \t\r\n()\"#", at), text.size());
    const std::string_view word = text.substr(at, end - at);
    if ((word.ends_with(".cc") || word.ends_with(".cu")) && IsWordChar(word[0]) &&
        word.find_first_of("$*?") == std::string_view::npos) {
      facts.build.sources.push_back(
          {std::string(word), {path, static_cast<uint32_t>(at), static_cast<uint32_t>(end)}});
    }
    if (end > at) at = end - 1;
  }
}

}  // namespace opmigrate
