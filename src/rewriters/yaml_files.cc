#include "rewriters/yaml_files.h"

#include <fmt/format.h>

#include "rewriters/lines.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// From the comment lines right above `begin`, unless they open the file.
size_t WithComment(std::string_view text, size_t begin) {
  size_t at = begin;
  while (at > StartOfLine(text, 0) && text[StartOfLine(text, at - 1)] == '#')
    at = StartOfLine(text, at - 1);
  return at == StartOfLine(text, 0) ? begin : at;
}

// The hook sorts by the first line that is no comment.
std::string_view SortKey(std::string_view entry) {
  while (entry.starts_with('#')) entry.remove_prefix(PastLine(entry, 0));
  return entry.substr(0, EndOfLine(entry, 0));
}

// Where the entry is out of order with the fewest, since real files are not always sorted.
size_t SortedPosition(const std::vector<std::string_view>& keys, std::string_view key) {
  size_t best = 0;
  int fewest = 0;
  int misplaced = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    misplaced += keys[i] > key ? 1 : -1;
    if (misplaced < fewest) std::tie(fewest, best) = std::pair(misplaced, i + 1);
  }
  return best;
}

bool EndsWithBlankLine(std::string_view text) {
  return text.ends_with('\n') && Trim(text.substr(StartOfLine(text, text.size() - 1))).empty();
}

}  // namespace

const Spelling& YamlFiles::SpellingOf(std::string_view path) {
  const auto [found, is_new] = spellings_.try_emplace(path);
  const bool backward = RoleOf(path) == FileRole::kBackward;
  if (is_new) found->second = Spelling::Of(project_.Text(path), backward ? "backward_op" : "op");
  return found->second;
}

void YamlFiles::Insert(std::string_view path, std::string entry) {
  changes_[path].inserted.push_back(std::move(entry));
}

void YamlFiles::Move(const Entry& entry, const std::vector<Edit>& edits, std::string_view path) {
  const Location& extent = entry.extent;
  if (edits.empty() && path == extent.path) return;
  const std::string_view text = project_.Text(extent.path);
  const size_t begin = WithComment(text, extent.begin);
  std::vector<Edit> shifted = edits;
  for (Edit& edit : shifted)
    edit.where = Span(path, edit.where.begin - begin, edit.where.end - begin);
  const std::string edited = ApplyEdits(text.substr(begin, extent.end - begin), shifted);
  const bool stays =
      path == extent.path && SortKey(edited).starts_with(SortKey(TextAt(text, extent)));
  changes_[extent.path].replaced[extent.begin] = stays ? edited : "";
  if (stays) return;
  Insert(path, WithNewlines(edited, SpellingOf(path).newline));
}

void YamlFiles::Unlist(const Word& name) {
  const std::string_view text = project_.Text(name.where.path);
  const size_t line = StartOfLine(text, name.where.begin);
  const size_t comment = WithComment(text, line);
  const bool about_it = ContainsWord(text.substr(comment, line - comment), name.text);
  unlisted_.push_back(
      {Span(name.where.path, about_it ? comment : line, PastLine(text, name.where.begin)), ""});
}

std::string YamlFiles::Rewritten(std::string_view path, Changes& changes) {
  const std::string_view text = project_.Text(path);
  const std::string& newline = SpellingOf(path).newline;
  const YamlFacts& yaml = project_.Facts(path).yaml;
  auto extent_of = [](const auto& item) { return item.entry.extent; };
  std::vector<Location> extents = Map(yaml.ops, extent_of);
  Append(extents, Map(yaml.compat, extent_of));
  Append(extents, Map(yaml.versions, extent_of));
  const auto keys = Map(extents, [&](const Location& at) { return SortKey(TextAt(text, at)); });
  std::ranges::sort(changes.inserted, {}, SortKey);
  std::multimap<size_t, std::string_view> inserted;
  for (const std::string& entry : changes.inserted)
    inserted.emplace(SortedPosition(keys, SortKey(entry)), entry);

  std::string result;
  size_t copied = 0;
  bool removed = false;
  auto copy_to = [&](size_t end) {
    // A removed entry takes the blank lines after it along.
    while (removed && copied < end &&
           Trim(text.substr(copied, PastLine(text, copied) - copied)).empty())
      copied = PastLine(text, copied);
    result += text.substr(copied, end - copied);
    copied = end;
  };
  auto insert_at = [&](size_t position) {
    const auto [first, last] = inserted.equal_range(position);
    for (auto entry = first; entry != last; ++entry) {
      const bool has_text = !WithoutPrefix(result, kByteOrderMark).empty();
      if (has_text && !result.ends_with('\n')) result += newline;
      if (has_text && !EndsWithBlankLine(result)) result += newline;
      result += entry->second;
    }
    return first != last;
  };
  for (size_t i = 0; i < extents.size(); ++i) {
    copy_to(std::max(copied, WithComment(text, extents[i].begin)));
    if (insert_at(i)) result += newline;
    const auto replaced = changes.replaced.find(extents[i].begin);
    const bool changed = replaced != changes.replaced.end();
    result += changed ? replaced->second : text.substr(copied, extents[i].end - copied);
    removed = changed && replaced->second.empty();
    copied = extents[i].end;
  }
  if (extents.empty()) copy_to(text.size());
  if (insert_at(extents.size())) removed = false;
  copy_to(text.size());
  while (removed && EndsWithBlankLine(result))
    result.resize(StartOfLine(result, result.size() - 1));
  return result;
}

std::vector<Edit> YamlFiles::Edits() {
  std::vector<Edit> edits = unlisted_;
  for (auto& [path, changes] : changes_)
    edits.push_back({Span(path, 0, project_.Text(path).size()), Rewritten(path, changes)});
  return edits;
}

}  // namespace opmigrate
