#include <map>

#include "analyzers/yaml/tree.h"
#include "rules/rule.h"
#include "rules/shared/entries.h"
#include "support/resources.h"

namespace opmigrate::rules {
namespace {

using NodeKind = YamlNode::Kind;

const YamlNode& KeyTables() {
  static const YamlNode kTables = ParseYaml("yaml/keys.yaml", ResourceText("yaml/keys.yaml")).root;
  return kTables;
}

// The path under which the table has `key`, such as `kernel.data_type`, or nothing.
std::string HomeOfKey(const YamlNode& table, std::string_view key) {
  if (table.Get(key) != nullptr) return std::string(key);
  for (const YamlNode& child : table.children) {
    const std::string inner = HomeOfKey(child, key);
    if (!inner.empty()) return child.key.empty() ? inner : child.key.text + "." + inner;
  }
  return "";
}

class KeyChecker {
 public:
  KeyChecker(const Project& project, Report& report) : report_(report) {
    for (const SourceFile& file : project.Files()) {
      for (const GeneratorWord& word : file.facts->build.generator_words)
        words_[word.list].push_back(word.text);
    }
  }

  void Check(const PlacedEntry& placed) {
    op_ = placed.entry->name.text;
    top_ = KeyTables().Get(placed.role == FileRole::kCompat    ? "compat"
                           : placed.role == FileRole::kVersion ? "version"
                                                               : "op");
    CheckMap(placed.entry->node, *top_, "");
  }

 private:
  // The keys that the tree's own generator takes here; empty if it has no such list.
  const std::vector<std::string>& GeneratorKeys(const std::string& path) const {
    const YamlNode* list =
        top_->key.text == "op" ? KeyTables().Get("generator_lists")->Get(path) : nullptr;
    return Lookup(words_, list != nullptr ? list->value.text : "no list");
  }

  // A later generator may read keys that are not in the table.
  bool IsNewer(const std::string& key, const std::vector<std::string>& known) const {
    return top_->key.text != "op" && HomeOfKey(KeyTables(), key).empty() &&
           Nearest(key, known).empty() &&
           std::ranges::any_of(words_, [&](const auto& list) { return Has(list.second, key); });
  }

  void CheckMap(const YamlNode& node, const YamlNode& table, const std::string& path) {
    const std::vector<std::string>& listed = GeneratorKeys(path);
    for (const YamlNode& child : node.children) {
      const std::string& key = child.key.text;
      const YamlNode* shape = table.Get(key) != nullptr ? table.Get(key) : table.Get("*");
      if (listed.empty() ? shape == nullptr : !Has(listed, key)) {
        Unknown(child, path,
                listed.empty()
                    ? Map(table.children, [](const YamlNode& item) { return item.key.text; })
                    : listed);
      } else if (shape != nullptr) {
        CheckValue(child, *shape, path.empty() ? key : path + "." + key);
      }
    }
  }

  void Unknown(const YamlNode& child, const std::string& path,
               const std::vector<std::string>& known) {
    const std::string& key = child.key.text;
    if (IsNewer(key, known)) return;
    const std::string home = HomeOfKey(*top_, key);
    const std::string here = path.empty() ? "an entry" : "`" + path + "`";
    const Draft draft =
        report_.Add(kError, op_, child.key.where, "`{}` is not a key of {}", key, here);
    if (home.empty() || home == (path.empty() ? key : path + "." + key)) {
      draft.Suggest(key, known, "the keys here are " + Listed(known));
    } else {
      draft.Help(home == key ? "it belongs at the top of the entry: indent it like `op`"
                             : fmt::format("it belongs at `{}`", home));
    }
  }

  void CheckValue(const YamlNode& node, const YamlNode& shape, const std::string& path) {
    const std::string& word = shape.value.text;
    const NodeKind wanted = word == "list" ? NodeKind::kList : shape.kind;
    if (word == "any" || (node.kind == NodeKind::kNull && word == "text?")) return;
    if (node.kind != wanted) {
      static constexpr std::array kKinds = {"nothing", "plain text", "a list", "a map of keys"};
      report_.Add(
          kError, op_, node.key.where.Or(node.value.where), "`{}` holds {}, but must hold {}", path,
          kKinds.at(static_cast<size_t>(node.kind)), kKinds.at(static_cast<size_t>(wanted)));
    } else if (wanted == NodeKind::kMap) {
      CheckMap(node, shape, path);
    } else if (shape.kind == NodeKind::kList) {
      for (const YamlNode& item : node.children) CheckValue(item, shape.children[0], path);
    }
  }

  Report& report_;
  std::map<std::string, std::vector<std::string>> words_;  // By the list that they stand in.
  std::string_view op_;
  const YamlNode* top_ = nullptr;
};

}  // namespace

void UnknownKey(const Project& project, Report& report) {
  KeyChecker checker(project, report);
  for (const PlacedEntry& placed : AllEntries(project)) checker.Check(placed);
}

}  // namespace opmigrate::rules
