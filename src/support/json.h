#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace opmigrate {

using Json = nlohmann::ordered_json;

// With a final newline. Bytes that are not UTF-8 are replaced.
inline std::string Dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace opmigrate
