#pragma once

#include "analyzers/analyze.h"
#include "support/strings.h"

namespace opmigrate {

inline FileFacts FactsOf(std::string_view path, std::string_view text) {
  return Analyze({{path, text}}, [](const std::string&) { return std::nullopt; })[0];
}

inline std::string_view TextAt(const Location& where, std::string_view text) {
  return text.substr(where.begin, where.end - where.begin);
}

}  // namespace opmigrate
