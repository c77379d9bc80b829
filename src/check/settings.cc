#include "check/settings.h"

#include <fmt/format.h>

#include "analyzers/yaml/tree.h"
#include "project/definition.h"
#include "rules/catalog.h"
#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

class SettingsReader {
 public:
  explicit SettingsReader(std::string_view text) : text_(text) {}

  Settings Run() const {
    const YamlDocument document = ParseYaml(kSettingsFile, text_);
    if (!document.failures.empty()) Fail(document.failures[0].where, document.failures[0].text);
    const YamlNode& root = document.root;
    if (const YamlNode* version = root.Get("version");
        version != nullptr && version->value.text != "1") {
      Fail(version->value.where,
           fmt::format("this opmigrate reads version 1, not `{}`", version->value.text),
           "upgrade opmigrate");
    }
    Keys(root, {"version", "rules", "exclude", "accept"});
    Settings settings;
    for (const YamlNode& level : Items(root.Get("rules"), YamlNode::Kind::kMap))
      settings.levels.push_back({Rules(level.key).text, Level(level)});
    for (const YamlNode& path : Items(root.Get("exclude"), YamlNode::Kind::kList))
      settings.excluded.push_back(Text(path).text);
    for (const YamlNode& item : Items(root.Get("accept"), YamlNode::Kind::kList))
      settings.exceptions.push_back(Exception(item));
    return settings;
  }

 private:
  [[noreturn]] void Fail(const Location& where, const std::string& cause,
                         std::string remedy = "") const {
    const auto line = std::ranges::count(text_.substr(0, where.begin), '\n') + 1;
    throw Error(fmt::format("{}:{}: {}", kSettingsFile, line, cause), std::move(remedy));
  }

  [[noreturn]] void Unknown(const Word& word, std::string_view sort,
                            const std::vector<std::string>& known, std::string otherwise) const {
    const std::vector<std::string> nearest = Nearest(word.text, known);
    Fail(word.where, fmt::format("there is no {} `{}`", sort, word.text),
         nearest.empty() ? std::move(otherwise) : fmt::format("did you mean `{}`?", nearest[0]));
  }

  const std::vector<YamlNode>& Items(const YamlNode* node, YamlNode::Kind kind) const {
    static const std::vector<YamlNode> kNone;
    if (node == nullptr || node->kind == YamlNode::Kind::kNull) return kNone;
    if (node->kind != kind) {
      Fail(node->value.where,
           kind == YamlNode::Kind::kMap ? "this must be a map of keys" : "this must be a list");
    }
    for (const YamlNode& child : node->children) {
      if (kind == YamlNode::Kind::kMap && node->Get(child.key.text) != &child)
        Fail(child.key.where, fmt::format("`{}` is given twice", child.key.text));
    }
    return node->children;
  }

  void Keys(const YamlNode& node, const std::vector<std::string>& known) const {
    for (const YamlNode& child : Items(&node, YamlNode::Kind::kMap)) {
      if (!Has(known, child.key.text))
        Unknown(child.key, "key", known, "the keys are " + Listed(known));
    }
  }

  const Word& Text(const YamlNode& node) const {
    if (node.kind != YamlNode::Kind::kScalar || node.value.empty())
      Fail(node.key.where.Or(node.value.where), "this must be plain text");
    return node.value;
  }

  const Word& Rules(const Word& pattern) const {
    std::vector<std::string> known = RuleIds();
    Append(known, Map(known, [](const std::string& id) { return id.substr(0, id.find('/')); }));
    if (!NamesRules(pattern.text))
      Unknown(pattern, "rule", known, "`opmigrate explain` lists the rules");
    return pattern;
  }

  std::optional<Severity> Level(const YamlNode& node) const {
    const Word& word = Text(node);
    for (const Severity severity : {Severity::kNote, Severity::kWarning, Severity::kError}) {
      if (word.text == NameOf(severity)) return severity;
    }
    const std::vector<std::string> known = {"error", "warning", "note", "off"};
    if (word.text != "off") Unknown(word, "level", known, "the levels are " + Listed(known));
    return std::nullopt;
  }

  Settings::Exception Exception(const YamlNode& node) const {
    Keys(node, {"rule", "op", "path", "mentions", "reason"});
    for (const std::string_view key : {"rule", "reason"}) {
      if (node.Get(key) == nullptr)
        Fail(node.value.where, fmt::format("this exception has no `{}`", key));
    }
    Text(*node.Get("reason"));
    auto field = [&](std::string_view key) {
      return node.Get(key) != nullptr ? Text(*node.Get(key)).text : "";
    };
    return {Rules(Text(*node.Get("rule"))), field("op"), field("path"), field("mentions")};
  }

  std::string_view text_;
};

}  // namespace

bool PathMatches(std::string_view path, const std::string& pattern) {
  const std::string plain(WithoutSuffix(WithoutPrefix(pattern, "./"), "/"));
  return Pattern(plain).Matches(path) || Pattern(plain + "/*").Matches(path);
}

bool Settings::Exception::Accepts(const Finding& finding) const {
  const bool its_op = op.empty() || StemOf(op) == StemOf(finding.op) || op == finding.legacy_op;
  return Covers(rule.text, finding.rule) && its_op &&
         (path.empty() || PathMatches(finding.where.path, path)) &&
         Contains(finding.message, mentions);
}

std::optional<Severity> Settings::LevelOf(const Finding& finding) const {
  if (std::ranges::any_of(excluded, [&](const std::string& pattern) {
        return PathMatches(finding.where.path, pattern);
      }))
    return std::nullopt;
  // A rule's own level beats its family's, which leaves notes as they are.
  const Level* level = Find(levels, finding.rule, &Level::rules);
  if (level != nullptr) return level->severity;
  for (const Level& wider : levels) {
    if (Covers(wider.rules, finding.rule) && (level == nullptr || level->rules == "*"))
      level = &wider;
  }
  const bool stays = level == nullptr || (level->severity && finding.severity == Severity::kNote);
  return stays ? finding.severity : level->severity;
}

Settings ParseSettings(std::string_view text) { return SettingsReader(text).Run(); }

}  // namespace opmigrate
