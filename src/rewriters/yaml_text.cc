#include "rewriters/yaml_text.h"

#include <fmt/format.h>

#include <map>

#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// The settings under one key, with that key taken off their paths.
struct KeyGroup {
  std::string key;
  std::vector<Setting> settings;

  bool IsLeaf() const { return settings[0].path.empty(); }
  std::string Value() const {
    const std::string items = Join(Map(settings, &Setting::value));
    return settings[0].adds ? "[" + items + "]" : settings.back().value;
  }
};

std::vector<KeyGroup> ByKey(const std::vector<Setting>& settings) {
  std::vector<KeyGroup> groups;
  for (Setting setting : settings) {
    const std::string key = setting.path.substr(0, setting.path.find('.'));
    setting.path.erase(0, key.size() + 1);
    KeyGroup* group = Find(groups, key, &KeyGroup::key);
    (group != nullptr ? *group : groups.emplace_back(KeyGroup{key})).settings.push_back(setting);
  }
  return groups;
}

std::string Aligned(std::string_view value, size_t column, const Spelling& spelling) {
  return fmt::to_string(fmt::join(Split(value, '\n'), spelling.newline + std::string(column, ' ')));
}

// Between braces a bare comma would end the value.
std::string InBraces(std::string value) {
  std::ranges::replace(value, '\n', ' ');
  const bool is_whole =
      value.find_first_of("[{'\"") == 0 || value.find_first_of(",[]{}") == std::string::npos;
  return is_whole ? value : YamlScalar(value, true);
}

std::string FlowPair(const KeyGroup& group, const Spelling& spelling) {
  auto pair = [&](const KeyGroup& inner) { return FlowPair(inner, spelling); };
  return group.key + spelling.colon +
         (group.IsLeaf() ? InBraces(group.Value())
                         : "{" + Join(Map(ByKey(group.settings), pair)) + "}");
}

// Each line starts with its line break.
std::string BlockLines(const KeyGroup& group, size_t indent, const Spelling& spelling) {
  const std::string head = spelling.newline + std::string(indent, ' ') + group.key;
  if (group.IsLeaf()) {
    const size_t column = indent + group.key.size() + spelling.colon.size();
    return head + spelling.colon + Aligned(group.Value(), column, spelling);
  }
  std::string text = head + std::string(WithoutSuffix(spelling.colon, " "));
  const std::vector<KeyGroup> inner = ByKey(group.settings);
  // Paddle writes lists of legacy names on one line.
  if (inner.size() > 1 && IsOneOf(group.key, {"inputs", "outputs", "attrs"})) {
    const std::string pair = FlowPair(group, spelling);
    return text + spelling.newline + std::string(indent + 2, ' ') + pair.substr(pair.find('{'));
  }
  for (const KeyGroup& child : inner) text += BlockLines(child, indent + 2, spelling);
  return text;
}

// Past the node's last scalar or closing bracket.
size_t EndOfNode(const YamlNode& node, std::string_view text) {
  size_t at = node.children.empty() ? node.value.where.end : EndOfNode(node.children.back(), text);
  if (node.kind == YamlNode::Kind::kNull) return text.find(':', node.key.where.end) + 1;
  if (node.kind == YamlNode::Kind::kScalar || !node.flow) return at;
  while (at < text.size() && text[at] != ']' && text[at] != '}')
    at = text[at] == '#' ? EndOfLine(text, at) : at + 1;
  return std::min(at + 1, text.size());
}

class KeySetter {
 public:
  KeySetter(std::string_view path, std::string_view text, const Spelling& spelling)
      : path_(path), text_(text), spelling_(spelling) {}

  void Set(const YamlNode& map, const std::vector<Setting>& settings) {
    std::string added;
    const size_t indent = Column(map.children[0].key.where.begin);
    for (const KeyGroup& group : ByKey(settings)) {
      const YamlNode* child = map.Get(group.key);
      const bool removes = group.IsLeaf() && group.Value().empty();
      const std::string whole =
          map.flow ? ", " + FlowPair(group, spelling_) : BlockLines(group, indent, spelling_);
      if (child == nullptr) {
        if (!removes) added += whole;
      } else if (removes) {
        Remove(map, *child);
      } else if (!child->children.empty() && !group.IsLeaf()) {
        Set(*child, group.settings);
      } else if (!child->children.empty() && group.settings[0].adds) {
        AddItems(*child, Map(group.settings, &Setting::value));
      } else if (child->kind == YamlNode::Kind::kScalar && !group.settings[0].adds &&
                 group.IsLeaf()) {
        const Location& value = child->value.where;
        Put(value.begin, value.end,
            map.flow ? InBraces(group.Value())
                     : Aligned(group.Value(), Column(value.begin), spelling_));
      } else {
        Put(child->key.where.begin, EndOfNode(*child, text_), whole.substr(whole.find(group.key)));
      }
    }
    if (!added.empty()) Append(map, added);
  }

  std::vector<Edit> TakeEdits() { return std::move(edits_); }

 private:
  size_t Column(size_t at) const { return at - StartOfLine(text_, at); }

  void Put(size_t begin, size_t end, std::string text) {
    edits_.push_back({Span(path_, begin, end), std::move(text)});
  }

  void Append(const YamlNode& parent, std::string text) {
    const size_t last = EndOfNode(parent.children.back(), text_);
    const size_t at = parent.flow ? last : EndOfLine(text_, last);
    Put(at, at, std::move(text));
  }

  void AddItems(const YamlNode& list, const std::vector<std::string>& items) {
    const std::string lead =
        list.flow ? ", "
                  : spelling_.newline + std::string(Column(list.value.where.begin), ' ') + "- ";
    Append(list, lead + Join(items, lead));
  }

  void Remove(const YamlNode& map, const YamlNode& child) {
    const size_t begin = child.key.where.begin;
    const size_t end = EndOfNode(child, text_);
    if (!map.flow)
      return Put(EndOfLine(text_, StartOfLine(text_, begin) - 1), EndOfLine(text_, end), "");
    if (&child != map.children.data()) return Put(EndOfNode(*(&child - 1), text_), end, "");
    Put(begin, map.children.size() > 1 ? map.children[1].key.where.begin : end, "");
  }

  std::string_view path_;
  std::string_view text_;
  const Spelling& spelling_;
  std::vector<Edit> edits_;
};

}  // namespace

Spelling Spelling::Of(std::string_view text, std::string_view name_key) {
  Spelling spelling{.newline = std::string(NewlineOf(text)), .name_key = std::string(name_key)};
  int spaced = 0;
  for (size_t at = 0; at < text.size(); at = PastLine(text, at)) {
    if (!text.substr(at).starts_with("- ")) continue;
    const std::string_view head = text.substr(at + 2, text.find_first_of(":\n", at) - at - 2);
    spaced += head.ends_with(' ') ? 1 : -1;
    if (head.starts_with("api") || head.starts_with("backward_api")) spelling.name_key = Trim(head);
  }
  if (spaced < 0) spelling.colon = ": ";
  return spelling;
}

std::string YamlScalar(std::string_view text, bool in_brackets) {
  const bool plain = !text.empty() && (IsWordChar(text[0]) || text[0] == '(') &&
                     !IsDigit(text[0]) && text == Trim(text) && !Contains(text, ": ") &&
                     !Contains(text, " #") && !text.ends_with(':') &&
                     !IsOneOf(Folded(text), {"true", "false", "yes", "no", "on", "off", "null"}) &&
                     text.find_first_of(in_brackets ? "\t[]{},?:" : "\t") == std::string_view::npos;
  if (plain) return std::string(text);
  if (!in_brackets && text.find_first_of("\"\\") == std::string_view::npos)
    return fmt::format("\"{}\"", text);
  std::string quoted = "'";
  for (const char c : text) quoted.append(c == '\'' ? 2 : 1, c);
  return quoted + "'";
}

std::string NewEntry(std::string_view name, const std::vector<Setting>& settings,
                     const Spelling& spelling) {
  std::string text = fmt::format("- {}{}{}", spelling.name_key, spelling.colon, name);
  auto is_set = [](const Setting& setting) { return !setting.value.empty(); };
  for (const KeyGroup& group : ByKey(Filter(settings, is_set)))
    text += BlockLines(group, 2, spelling);
  return text + spelling.newline;
}

std::vector<Edit> SetKeys(const YamlNode& map, const std::vector<Setting>& settings,
                          std::string_view text, const Spelling& spelling) {
  KeySetter setter(map.value.where.path, text, spelling);
  setter.Set(map, settings);
  return setter.TakeEdits();
}

}  // namespace opmigrate
