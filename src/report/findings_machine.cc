#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <map>

#include "report/findings.h"
#include "rules/catalog.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/lists.h"

namespace opmigrate {
namespace {

void AddPlace(Json& json, const Place& place) {
  json["path"] = place.path;
  json["line"] = place.line;
  json["column"] = place.column;
  json["end_column"] = place.end_column;
  if (place.earlier) json["in_base"] = true;
}

Json SarifText(std::string_view text) { return {{"text", text}}; }

// In a message, braces are placeholders and brackets are links.
Json SarifMessage(std::string text) {
  for (const auto& [from, to] : {std::pair{"{", "{{"}, {"}", "}}"}, {"[", "\\["}, {"]", "\\]"}})
    boost::replace_all(text, from, to);
  return SarifText(text);
}

Json SarifLocation(const Place& place) {
  const std::string uri = boost::urls::encode(place.path, boost::urls::unreserved_chars + '/');
  return {{"physicalLocation",
           {{"artifactLocation", {{"uri", uri}, {"uriBaseId", "%SRCROOT%"}}},
            {"region",
             {{"startLine", place.line},
              {"startColumn", place.column},
              {"endLine", place.line},
              {"endColumn", place.end_column}}}}}};
}

Json SarifRule(const Rule& rule) {
  return {{"id", rule.id},
          {"shortDescription", SarifText(rule.Summary())},
          {"fullDescription", SarifText(rule.Summary())},
          {"help", {{"text", rule.Page()}, {"markdown", rule.Page()}}}};
}

std::string WithHelp(const Diagnostic& item, std::string_view separator) {
  return item.help.empty() ? item.message
                           : fmt::format("{}{}help: {}", item.message, separator, item.help);
}

// Printable() has dealt with line ends.
std::string Escaped(std::string_view text, bool property) {
  std::string escaped = boost::replace_all_copy(Printable(text), "%", "%25");
  if (!property) return escaped;
  boost::replace_all(escaped, ":", "%3A");
  return boost::replace_all_copy(escaped, ",", "%2C");
}

}  // namespace

std::string FindingsAsJson(const Verdict& verdict) {
  Json findings = Json::array();
  for (const Diagnostic& item : verdict.diagnostics) {
    Json& json = findings.emplace_back(Json{{"rule", item.rule},
                                            {"severity", NameOf(item.severity)},
                                            {"op", item.op},
                                            {"message", item.message}});
    AddPlace(json, item.place);
    Json related = Json::array();
    for (const Remark& remark : item.related)
      AddPlace(related.emplace_back(Json{{"message", remark.message}}), remark.place);
    json["related"] = std::move(related);
    json["help"] = item.help;
    json["fixable"] = item.fixable;
  }
  return Dump({{"findings", std::move(findings)}});
}

std::string FindingsAsSarif(const Verdict& verdict) {
  const std::span<const Rule> rules = AllRules();
  std::map<std::string, int> repeats;
  Json results = Json::array();
  for (const Diagnostic& item : verdict.diagnostics) {
    Json related = Json::array();
    for (const Remark& remark : item.related) {
      if (remark.place.earlier) continue;
      Json& location = related.emplace_back(SarifLocation(remark.place));
      location["id"] = related.size();
      location["message"] = SarifMessage(remark.message);
    }
    const std::string print = ToHex(IdOf(item.rule + '\n' + item.op + '\n' + item.message));
    results.push_back({{"ruleId", item.rule},
                       {"ruleIndex", Find(rules, item.rule, &Rule::id) - rules.data()},
                       {"level", NameOf(item.severity)},
                       {"message", SarifMessage(WithHelp(item, "; "))},
                       {"locations", Json::array({SarifLocation(item.place)})},
                       {"relatedLocations", std::move(related)},
                       {"partialFingerprints",
                        {{"opmigrate/v1", fmt::format("{}:{}", print, ++repeats[print])}}}});
  }
  const Json driver = {
      {"name", "opmigrate"}, {"version", OPMIGRATE_VERSION}, {"rules", Map(rules, SarifRule)}};
  const Json run = {{"tool", {{"driver", driver}}},
                    {"columnKind", "unicodeCodePoints"},
                    {"results", std::move(results)}};
  return Dump({{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
               {"version", "2.1.0"},
               {"runs", Json::array({run})}});
}

std::string FindingsAsAnnotations(const Verdict& verdict) {
  std::string text;
  for (const Diagnostic& item : verdict.diagnostics) {
    const Place& place = item.place;
    text += fmt::format("::{} file={},line={},col={},endColumn={},title={}::{}",
                        item.severity == Severity::kNote ? "notice" : NameOf(item.severity),
                        Escaped(place.path, true), place.line, place.column, place.end_column,
                        Escaped(item.rule, true), Escaped(item.message, false));
    for (const Remark& remark : item.related)
      text += "%0A" + Escaped(fmt::format("{}:{}: {}", remark.place.path, remark.place.line,
                                          remark.message),
                              false);
    if (!item.help.empty()) text += "%0A" + Escaped("help: " + item.help, false);
    text += '\n';
  }
  return text;
}

}  // namespace opmigrate
