#pragma once

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>
#include <string>

namespace opmigrate {

using Json = nlohmann::ordered_json;

// In ASCII, which holds no terminal escape, and with a final newline. Bytes that are not UTF-8 are
// replaced.
inline std::string Dump(const Json& json) {
  std::string text = json.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
  // Anywhere in a line, this would start a command to GitHub's runner.
  boost::replace_all(text, "##[", "##\\u005b");
  return text;
}

}  // namespace opmigrate
