#include "analyzers/yaml/tree.h"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <optional>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "analyzers/limits.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Kind = YamlNode::Kind;

// Where the first `count` characters of a scalar's value end in the text, which spells them from
// `begin` on.
size_t SourceOffset(std::string_view value, size_t count, std::string_view text, size_t begin) {
  if (text.substr(begin).starts_with(value.substr(0, count))) return begin + count;
  constexpr size_t kLongestGap = 400;
  size_t at = begin;
  for (const char c : value.substr(0, count)) {
    const size_t found = IsSpace(c) ? std::string_view::npos : text.substr(at, kLongestGap).find(c);
    if (found != std::string_view::npos) at += found + 1;
  }
  return at;
}

// So that aliases of a long text count for what they cost.
size_t NodesOf(std::string_view value) {
  constexpr size_t kBytesANode = 64;
  return 1 + value.size() / kBytesANode;
}

std::string TooManyNodes() {
  return fmt::format("it expands to more than {} values", kMostYamlNodes);
}

// yaml-cpp's own nodes hide repeated keys, so the tree is built from its events.
class TreeBuilder : public YAML::EventHandler {
 public:
  // `count` holds the nodes of the file so far.
  TreeBuilder(std::string_view path, std::string_view text, size_t base, size_t& count)
      : path_(path), text_(text), base_(base), count_(count) {}

  YamlNode TakeRoot() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (documents_++ > 0) throw YAML::ParserException(mark, "a second document starts here");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    YamlNode node = Start(Kind::kNull, mark, false);
    if (!open_.empty() && open_.back().key) {  // The mark is that of whatever follows.
      const Location& key = open_.back().key->where;
      node.value.where.begin = node.value.where.end = key.end;
      // yaml-cpp takes an entry's last line for a key even if it has no colon. Paddle's loader does
      // not.
      if (!open_.back().node.flow && !Trim(text_.substr(key.end)).starts_with(':') &&
          !text_.substr(0, key.begin).ends_with(" ? ")) {
        YAML::Mark at = mark;
        at.pos = static_cast<int>(key.begin - base_);
        throw YAML::ParserException(at, "this line is not of the form `key : value`");
      }
    }
    Finish(std::move(node), anchor, count_ - 1);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) throw YAML::ParserException(mark, "an alias refers to itself");
    Count(mark, found->second.size);
    Finish(found->second.node, YAML::NullAnchor, count_);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    if (value.size() > kMostTextBytes)
      throw YAML::ParserException(
          mark, fmt::format("this value is longer than {} KiB", kMostTextBytes >> 10));
    YamlNode node = Start(Kind::kScalar, mark, tag == "!");
    Location& where = node.value.where;
    const std::string_view rest = text_.substr(where.begin);
    const bool quoted = rest.starts_with('"') || rest.starts_with('\'');
    size_t end = SourceOffset(value, value.size(), text_, where.begin + (quoted ? 1 : 0));
    if (quoted) end = std::min(text_.find(rest[0], end), text_.size() - 1) + 1;
    where.end = end;
    node.value.text = value;
    const size_t first = count_ - 1;
    Count(mark, NodesOf(value) - 1);
    Finish(std::move(node), anchor, first);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    Open(Kind::kList, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    Open(Kind::kMap, mark, anchor, style);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Frame {
    YamlNode node;
    YAML::anchor_t anchor;
    size_t count_before;
    std::optional<Word> key;
  };
  struct Anchored {
    YamlNode node;
    size_t size;
  };

  void Count(const YAML::Mark& mark, size_t nodes) {
    if ((count_ += nodes) > kMostYamlNodes) throw YAML::ParserException(mark, TooManyNodes());
    const bool in_entry =
        open_.size() > 1 || (open_.size() == 1 && open_[0].node.kind == Kind::kMap);
    if (in_entry && open_.back().node.children.size() >= kMostYamlItems)
      throw YAML::ParserException(
          mark, fmt::format("this list or map has more than {} items", kMostYamlItems));
  }

  YamlNode Start(Kind kind, const YAML::Mark& mark, bool flow) {
    Count(mark, 1);
    const auto at = static_cast<uint32_t>(std::min(base_ + std::max(mark.pos, 0), text_.size()));
    return {kind, flow, {}, {"", {path_, at, at}}};
  }

  void Open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    if (open_.size() >= kMostNesting) {
      throw YAML::ParserException(mark, fmt::format("it nests more than {} deep", kMostNesting));
    }
    const size_t before = count_;
    open_.push_back({Start(kind, mark, style == YAML::EmitterStyle::Flow), anchor, before});
  }

  void Close() {
    Frame frame = std::move(open_.back());
    open_.pop_back();
    Finish(std::move(frame.node), frame.anchor, frame.count_before);
  }

  void Finish(YamlNode node, YAML::anchor_t anchor, size_t count_before) {
    if (anchor != YAML::NullAnchor) {
      anchors_[anchor] = {node, count_ - count_before};
      count_ += count_ - count_before;
    }
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Frame& parent = open_.back();
    parent.node.value.where.end = std::max(parent.node.value.where.end, node.value.where.end);
    if (parent.node.kind == Kind::kMap && !parent.key) {
      parent.key = std::move(node.value);
      return;
    }
    node.key = std::exchange(parent.key, std::nullopt).value_or(Word());
    if (node.key.text != "<<") return parent.node.children.push_back(std::move(node));
    for (YamlNode& merged : node.children) {
      if (parent.node.Get(merged.key.text) == nullptr)
        parent.node.children.push_back(std::move(merged));
    }
  }

  std::string_view path_;
  std::string_view text_;
  size_t base_;
  size_t& count_;
  size_t documents_ = 0;
  std::vector<Frame> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  YamlNode root_;
};

YamlDocument ParseRange(std::string_view path, std::string_view text, size_t begin, size_t end,
                        size_t& count) {
  std::istringstream stream(std::string(text.substr(begin, end - begin)));
  TreeBuilder builder(path, text, begin, count);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const auto at = static_cast<uint32_t>(std::min(begin + std::max(error.mark.pos, 0), end - 1));
    return {{}, {{error.msg, {path, at, at + 1}}}};
  }
  return {builder.TakeRoot()};
}

// Where the next item of a list at the left margin would begin.
size_t ItemEnd(std::string_view text, size_t begin) {
  return std::min(text.find("\n- ", begin), text.size() - 1) + 1;
}

void Shift(YamlNode& node, uint32_t by, size_t& count) {
  count += NodesOf(node.key.text) + NodesOf(node.value.text);
  for (Location* where : {&node.key.where, &node.value.where}) {
    if (where->Known()) *where = {where->path, where->begin + by, where->end + by};
  }
  for (YamlNode& child : node.children) Shift(child, by, count);
}

// Nothing unless each item stands by itself.
std::optional<YamlDocument> ParseChanged(std::string_view path, std::string_view text, size_t start,
                                         const std::vector<const Entry*>& known) {
  std::unordered_map<size_t, const Entry*> by_digest;
  for (const Entry* entry : known) by_digest[entry->digest] = entry;
  by_digest.erase(0);
  YamlDocument document{{Kind::kList}};
  size_t count = 0;
  constexpr size_t kMostChanged = 200;
  for (size_t begin = start, changed = 0; begin < text.size(); begin = ItemEnd(text, begin)) {
    const auto at = static_cast<uint32_t>(begin);
    if (const Entry* same = Lookup(by_digest, ItemDigest(text, {path, at, at}))) {
      Shift(document.root.children.emplace_back(same->node), at - same->extent.begin, count);
      if (count > kMostYamlNodes) return std::nullopt;
      continue;
    }
    const std::string_view part = text.substr(begin, ItemEnd(text, begin) - begin);
    if (++changed > kMostChanged || Contains(part, "&") || Contains(part, "\n..."))
      return std::nullopt;
    // yaml-cpp forgives at the end of its input what it rejects elsewhere, so the next `- ` goes
    // along.
    const size_t end = begin + part.size();
    const bool followed = end < text.size();
    YamlDocument item = ParseRange(path, text, begin, followed ? end + 2 : end, count);
    std::vector<YamlNode>& items = item.root.children;
    if (!item.failures.empty() || item.root.kind != Kind::kList || item.root.flow)
      return std::nullopt;
    if (followed) {
      if (items.back().kind != Kind::kNull || items.back().value.where.begin < end)
        return std::nullopt;
      items.pop_back();
    }
    if (Has(items, Kind::kNull, &YamlNode::kind)) return std::nullopt;
    std::ranges::move(items, std::back_inserter(document.root.children));
  }
  return document;
}

}  // namespace

size_t ItemDigest(std::string_view text, const Location& extent) {
  const size_t end = ItemEnd(text, extent.begin);
  const std::string_view item = text.substr(extent.begin, end - extent.begin);
  // It may have an alias, hold another item, or end the document.
  const bool alone = item.starts_with("- ") && end < text.size() && extent.end <= end &&
                     !Contains(item, "*") && !Contains(item, "&") && !Contains(item, "\n-") &&
                     !Contains(item, "\n...") &&
                     (extent.begin == 0 || text[extent.begin - 1] == '\n');
  return alone ? std::hash<std::string_view>()(item) : 0;
}

YamlDocument ParseYaml(std::string_view path, std::string_view text,
                       const std::vector<const Entry*>& known) {
  if (Contains(text, std::string_view("\0", 1))) {
    return {{}, {{"the file holds a zero byte: save it as UTF-8, not UTF-16", {path}}}};
  }
  // yaml-cpp scans a whole line of brackets before its first event, so these are counted
  // beforehand.
  const size_t marks =
      std::ranges::count_if(text, [](char c) { return c == '[' || c == '{' || c == ','; });
  if (marks > kMostYamlNodes) return {{}, {{TooManyNodes(), {path}}}};
  const size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  if (auto document = known.empty() ? std::nullopt : ParseChanged(path, text, start, known))
    return *std::move(document);
  size_t count = 0;
  YamlDocument whole = ParseRange(path, text, start, text.size(), count);
  if (whole.failures.empty() || count > kMostYamlNodes) return whole;

  count = 0;
  constexpr size_t kMostFailures = 20;
  YamlDocument items{{Kind::kList}};
  for (size_t begin = start;
       begin < text.size() && items.failures.size() < kMostFailures && count <= kMostYamlNodes;) {
    const size_t end = ItemEnd(text, begin);
    YamlDocument item = ParseRange(path, text, begin, end, count);
    if (item.root.kind == Kind::kList)
      std::ranges::move(item.root.children, std::back_inserter(items.root.children));
    std::ranges::move(item.failures, std::back_inserter(items.failures));
    begin = end;
  }
  if (items.failures.empty()) items.failures = whole.failures;
  return items;
}

Word WordIn(const Word& scalar, std::string_view part, std::string_view text) {
  if (part.empty()) return {"", scalar.where};
  const size_t index = part.data() - scalar.text.data();
  auto offset = [&](size_t count) {
    return std::min<uint32_t>(SourceOffset(scalar.text, count, text, scalar.where.begin),
                              scalar.where.end);
  };
  return {std::string(part),
          {scalar.where.path, std::max(offset(index + 1), 1U) - 1, offset(index + part.size())}};
}

}  // namespace opmigrate
