#include "rewriters/lines.h"

#include <algorithm>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

class Eraser {
 public:
  Eraser(std::string_view text, Language language) : text_(text), cpp_(language == Language::kCpp) {
    for (size_t at = StartOfLine(text, 0); at < text.size(); at = PastLine(text, at))
      lines_.push_back({at, Trim(text.substr(at, PastLine(text, at) - at))});
  }

  std::vector<Edit> Run(std::vector<Location> ranges) {
    std::vector<Edit> edits;
    for (const Location& range : Joined(std::move(ranges))) {
      const size_t start = StartOfLine(text_, range.begin);
      const std::string_view after =
          WithoutPrefix(Trim(text_.substr(range.end, PastLine(text_, range.end) - range.end)), ";");
      if (!Trim(text_.substr(start, range.begin - start)).empty() ||
          !(after.empty() || IsLineComment(Trim(after)))) {
        edits.push_back({range, ""});
        continue;
      }
      for (size_t i = LineAt(range.begin); i <= LineAt(range.end - 1); ++i) lines_[i].gone = true;
      path_ = range.path;
    }
    EraseComments();
    while (EraseEmptyBlocks()) EraseComments();
    EraseBlanks();
    for (const Line& line : lines_) {
      if (line.gone) edits.push_back({Span(path_, line.begin, PastLine(text_, line.begin)), ""});
    }
    return edits;
  }

 private:
  struct Line {
    size_t begin;
    std::string_view code;
    bool gone = false;
  };

  // Ranges that share a line become one.
  std::vector<Location> Joined(std::vector<Location> ranges) const {
    std::ranges::sort(ranges);
    std::vector<Location> joined;
    for (const Location& range : ranges) {
      if (!joined.empty() && text_.find_first_not_of(" \t;", joined.back().end) >= range.begin) {
        joined.back().end = std::max(joined.back().end, range.end);
      } else {
        joined.push_back(range);
      }
    }
    return joined;
  }

  size_t LineAt(size_t at) const {
    return std::ranges::upper_bound(lines_, at, {}, &Line::begin) - lines_.begin() - 1;
  }

  bool IsLineComment(std::string_view code) const { return code.starts_with(cpp_ ? "//" : "#"); }

  // The first line of the comment that ends right above line `i`; `i` if there is none.
  size_t CommentAbove(size_t i) const {
    while (i > 0 && !lines_[i - 1].gone) {
      size_t first = i - 1;
      if (cpp_ && lines_[first].code.ends_with("*/")) {
        while (first > 0 && !Contains(lines_[first].code, "/*")) --first;
        if (!lines_[first].code.starts_with("/*")) break;
      } else if (!IsLineComment(lines_[first].code)) {
        break;
      }
      if (Contains(lines_[first].code, "clang-format")) break;
      i = first;
    }
    return i;
  }

  // A comment above a paragraph is about all of it, and one that opens the file is its licence.
  void EraseComments() {
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (!lines_[i].gone) continue;
      const size_t first = CommentAbove(i);
      const size_t end = i;
      while (i < lines_.size() && lines_[i].gone) ++i;
      const bool whole = i == lines_.size() || lines_[i].code.empty() ||
                         IsLineComment(lines_[i].code) || Closes(lines_[i].code);
      for (size_t above = first; whole && first > 0 && above < end; ++above)
        lines_[above].gone = true;
    }
  }

  static bool IsCommand(std::string_view code, std::string_view name) {
    return code.starts_with(name) && Trim(code.substr(name.size())).starts_with('(') &&
           std::ranges::count(code, '(') == std::ranges::count(code, ')');
  }
  bool Opens(std::string_view code) const {
    if (!cpp_) return IsCommand(code, "if");
    return (code.starts_with("#if") && !code.ends_with('\\')) ||
           (code.starts_with("namespace") && code.ends_with('{'));
  }
  bool Divides(std::string_view code) const {
    return cpp_ ? code.starts_with("#el") : IsCommand(code, "else") || IsCommand(code, "elseif");
  }
  bool Closes(std::string_view code) const {
    if (!cpp_) return IsCommand(code, "endif");
    return code.starts_with("#endif") || Trim(code.substr(0, code.find("//"))) == "}";
  }

  bool EraseEmptyBlocks() {
    bool erased = false;
    for (size_t open = 0; open < lines_.size(); ++open) {
      if (lines_[open].gone || !Opens(lines_[open].code)) continue;
      size_t close = open + 1;
      bool emptied = false;
      for (; close < lines_.size(); ++close) {
        const Line& line = lines_[close];
        if (!line.gone && !line.code.empty() && !Divides(line.code)) break;
        emptied = emptied || line.gone;
      }
      if (!emptied || close == lines_.size() || !Closes(lines_[close].code) ||
          lines_[open].code.starts_with('#') != lines_[close].code.starts_with('#'))
        continue;
      for (size_t i = open; i <= close; ++i) lines_[i].gone = true;
      erased = true;
    }
    return erased;
  }

  void EraseBlanks() {
    Line* kept = nullptr;
    bool gap = false;
    for (Line& line : lines_) {
      if (gap && line.code.empty() && (kept == nullptr || kept->code.empty())) line.gone = true;
      gap = line.gone;
      if (!line.gone) kept = &line;
    }
    if (gap && kept != nullptr && kept->code.empty()) kept->gone = true;
  }

  std::string_view text_;
  bool cpp_;
  std::string_view path_;
  std::vector<Line> lines_;
};

}  // namespace

std::string_view NewlineOf(std::string_view text) {
  return text.substr(0, PastLine(text, 0)).ends_with("\r\n") ? "\r\n" : "\n";
}

std::string WithNewlines(std::string_view text, std::string_view newline) {
  std::string lines;
  for (const std::string_view line : Split(text, '\n'))
    lines.append(WithoutSuffix(line, "\r")).append(newline);
  return lines;
}

std::vector<Edit> Erase(std::string_view text, const std::vector<Location>& ranges,
                        Language language) {
  return Eraser(text, language).Run(ranges);
}

}  // namespace opmigrate
