#include "check/baseline.h"

#include <fmt/format.h>

#include <tuple>

#include "support/error.h"
#include "support/json.h"

namespace opmigrate {

std::vector<KnownFinding> ParseBaseline(std::string_view text) {
  std::vector<KnownFinding> findings;
  try {
    const Json json = Json::parse(text);
    if (json.at("version") != 1) {
      throw Error(fmt::format("{} has version {}, but this opmigrate reads version 1",
                              kBaselineFile, json.at("version").dump()),
                  "upgrade opmigrate");
    }
    for (const Json& item : json.at("findings")) {
      findings.push_back({item.at("rule"), item.at("op"), item.at("message"), item.at("path"),
                          item.at("severity") == "error" ? Severity::kError : Severity::kWarning});
    }
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(
        fmt::format("{} cannot be read:{}", kBaselineFile, cause.substr(cause.find(']') + 1)),
        "restore it from git, or write a new one with `opmigrate check --write-baseline`");
  }
  return findings;
}

std::string FormatBaseline(std::vector<KnownFinding> findings) {
  std::ranges::sort(findings, {}, [](const KnownFinding& item) {
    return std::tie(item.path, item.op, item.rule, item.message);
  });
  Json items = Json::array();
  for (const KnownFinding& item : findings) {
    items.push_back({{"path", item.path},
                     {"op", item.op},
                     {"rule", item.rule},
                     {"severity", NameOf(item.severity)},
                     {"message", item.message}});
  }
  return Dump({{"version", 1}, {"findings", items}});
}

}  // namespace opmigrate
