#include "analyzers/cpp/lexer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "analyzers/cpp/tokens.h"
#include "analyzers/limits.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

constexpr auto kNameChars = [] {
  std::array<bool, 256> table{};
  for (int c = 0; c < 256; ++c) {
    table[c] = c == '_' || c == '$' || c >= 0x80 || (c >= '0' && c <= '9') ||
               ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
  }
  return table;
}();

bool IsNameChar(char c) { return kNameChars[static_cast<unsigned char>(c)]; }

// `>>` stays two tokens, since it usually closes two template argument lists.
bool IsPair(char a, char b) {
  switch (a) {
    case ':':
    case '#':
      return b == a;
    case '-':
      return b == '>' || b == a || b == '=';
    case '+':
    case '&':
    case '|':
    case '<':
      return b == a || b == '=';
    case '=':
    case '!':
    case '>':
    case '*':
    case '/':
    case '%':
    case '^':
      return b == '=';
    default:
      return false;
  }
}

class Lexer {
 public:
  Lexer(std::string_view path, std::string_view text, bool keep_code)
      : text_(text), keep_code_(keep_code) {
    result_.path = path;
    result_.arms.emplace_back();
    if (text.starts_with(kByteOrderMark)) at_ = kByteOrderMark.size();
    if (keep_code) result_.tokens.reserve(std::min(text.size() / 5, kMostTokens));
  }

  Lexed Run() {
    Token token;
    while (Next(token, false)) {
      if (token.Is('#') && starts_line_) {
        Directive(token.offset);
      } else if (Arm& arm = result_.arms[arm_]; !arm.dead) {
        arm.has_code = true;
        if (keep_code_) {
          Keep(token);
        } else {
          SkipPlainCode();
        }
      }
      starts_line_ = false;
    }
    if (!open_.empty()) Fail(open_.back().offset, "this `#if` has no `#endif`");
    if (depth_ > 0) Fail(outermost_, "this bracket is never closed");
    return std::move(result_);
  }

 private:
  struct OpenIf {
    uint32_t offset;
    int depth_before;
    int depth_after = -1;  // As its first live arm left it.
    bool settled = false;  // An earlier arm is `#if 1`.
    size_t arms = 0;
    size_t condition_size = 0;  // With the tests of earlier arms and outer groups.
  };

  char Peek(size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : 0; }

  void Fail(size_t offset, std::string message) {
    const auto begin = static_cast<uint32_t>(offset);
    if (result_.failure.empty())
      result_.failure = {std::move(message), {result_.path, begin, begin + 1}};
    at_ = text_.size();
  }

  void Keep(Token& token) {
    token.arm = arm_;
    result_.tokens.push_back(token);
    if (result_.tokens.size() > kMostTokens) {
      Fail(token.offset, TooManyTokens());
    } else if (token.kind != Token::Kind::kPunctuation) {
      return;
    } else if (token.Opens()) {
      if (depth_++ == 0) outermost_ = token.offset;
      if (depth_ > static_cast<int>(kMostNesting)) {
        Fail(token.offset, TooDeep());
      }
    } else if (token.Closes() && --depth_ < 0) {
      Fail(token.offset, "this bracket closes nothing");
    }
  }

  // Up to whatever could start a directive, a comment or a literal, with the word before it.
  void SkipPlainCode() {
    const size_t begin = at_;
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == '\n' || c == '/' || c == '"' || c == '\'' || c == '\\') break;
      ++at_;
    }
    if (Peek() != '"' && Peek() != '\'') return;
    while (at_ > begin && IsNameChar(text_[at_ - 1])) --at_;
  }

  // The length of a backslash and the line end after it.
  size_t Splice() const {
    if (Peek() != '\\') return 0;
    size_t length = 1;
    while (Peek(length) == ' ' || Peek(length) == '\t' || Peek(length) == '\r') ++length;
    return Peek(length) == '\n' ? length + 1 : 0;
  }

  void SkipLineComment() {
    for (;; ++at_) {
      at_ = std::min(text_.find('\n', at_), text_.size());
      if (at_ == text_.size() || text_[at_ - (text_[at_ - 1] == '\r' ? 2 : 1)] != '\\') return;
    }
  }

  bool SkipSpace(bool in_directive) {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ') {
        ++at_;
      } else if (c == '\n') {
        if (in_directive) return false;
        starts_line_ = true;
        ++at_;
      } else if (c == '/' && Peek(1) == '/') {
        SkipLineComment();
      } else if (c == '/' && Peek(1) == '*') {
        const size_t end = text_.find("*/", at_ + 2);
        if (end == std::string_view::npos) {
          Fail(at_, "this comment is never closed");
        } else {
          at_ = end + 2;
        }
      } else if (const size_t length = IsSpace(c) ? 1 : Splice(); length > 0) {
        at_ += length;
      } else {
        return true;
      }
    }
    return false;
  }

  // False, having moved past the quote alone, if the line ends first.
  bool SkipQuoted() {
    const size_t begin = at_;
    const char quote = text_[at_++];
    while (at_ < text_.size() && text_[at_] != quote && text_[at_] != '\n') {
      at_ += text_[at_] == '\\' ? std::max<size_t>(Splice(), 2) : 1;
    }
    const bool closed = Peek() == quote;
    at_ = (closed ? at_ : begin) + 1;
    return closed;
  }

  void SkipRawString(size_t begin) {
    constexpr size_t kLongestDelimiter = 17;
    const std::string_view head = text_.substr(at_ + 1, kLongestDelimiter);
    const std::string closer = fmt::format("){}\"", head.substr(0, head.find('(')));
    const size_t end = text_.find(closer, at_);
    if (end == std::string_view::npos) return Fail(begin, "this raw string is never closed");
    at_ = end + closer.size();
  }

  bool Next(Token& token, bool in_directive) {
    if (!SkipSpace(in_directive)) return false;
    const size_t begin = at_;
    const char c = text_[at_];
    token.kind = Token::Kind::kPunctuation;
    if (IsDigit(c) || (c == '.' && IsDigit(Peek(1)))) {
      token.kind = Token::Kind::kNumber;
      do {
        const bool exponent = (Peek() | 0x20) == 'e' && (Peek(1) == '-' || Peek(1) == '+');
        at_ += exponent ? 2 : 1;
      } while (IsNameChar(Peek()) || Peek() == '.' || (Peek() == '\'' && IsNameChar(Peek(1))));
    } else if (IsNameChar(c)) {
      token.kind = Token::Kind::kName;
      while (IsNameChar(Peek())) ++at_;
      if (Peek() == '"' &&
          IsOneOf(text_.substr(begin, at_ - begin), {"R", "u8R", "LR", "uR", "UR"})) {
        token.kind = Token::Kind::kString;
        SkipRawString(begin);
      }
    } else if (c == '"' || c == '\'') {
      // Prose, as under `#if 0` or after `#error`, may have a lone quote.
      if (SkipQuoted()) {
        token.kind = c == '"' ? Token::Kind::kString : Token::Kind::kCharacter;
      } else if (!in_directive && !result_.arms[arm_].dead) {
        Fail(begin, "this quote is never closed");
      }
    } else if (c == '\0') {
      Fail(begin, "the file holds a zero byte: save it as UTF-8, not UTF-16");
    } else {
      at_ += IsPair(c, Peek(1)) ? 2 : 1;
    }
    token.text = {text_.data() + begin, at_ - begin};
    token.offset = begin;
    return result_.failure.empty();
  }

  void Directive(uint32_t begin) {
    line_.clear();
    for (Token token; line_.size() <= kMostTokens && Next(token, true);) line_.push_back(token);
    if (line_.empty()) return;
    if (++directives_ > kMostItems)
      return Fail(begin, fmt::format("the file has more than {} directives", kMostItems));
    if ((directive_tokens_ += line_.size()) > kMostTokens) return Fail(begin, TooManyTokens());
    const std::string_view name = line_[0].text;
    const Tokens rest = Tokens(line_).subspan(1);
    const bool live = !result_.arms[arm_].dead;
    if (name.starts_with("if")) {
      if (open_.size() >= kMostNesting) return Fail(begin, "`#if`s nest too deep");
      open_.push_back({.offset = begin,
                       .depth_before = depth_,
                       .condition_size = open_.empty() ? 0 : open_.back().condition_size});
      const std::string test = Spell(rest);
      OpenArm(
          arm_, 0,
          name == "if" ? test : fmt::format("{}defined({})", name == "ifndef" ? "!" : "", test));
    } else if (name == "elif" || name == "else" || name == "endif") {
      if (open_.empty()) return Fail(begin, fmt::format("this `#{}` has no `#if`", name));
      NextArm(name, rest);
    } else if (name == "include" && live && !rest.empty()) {
      Include(rest);
    } else if ((name == "define" || name == "undef") && live && !rest.empty()) {
      Define(begin, rest, name == "undef");
    }
  }

  void OpenArm(uint32_t parent, uint32_t previous, std::string test) {
    OpenIf& group = open_.back();
    if (++group.arms > kMostNesting) return Fail(group.offset, "this `#if` has too many arms");
    if ((group.condition_size += test.size()) > kMostTextBytes)
      return Fail(group.offset,
                  fmt::format("this condition is longer than {} KiB", kMostTextBytes >> 10));
    const bool dead = result_.arms[parent].dead || group.settled || test == "0";
    group.settled = group.settled || test == "1";
    arm_ = result_.arms.size();
    result_.arms.push_back({parent, previous, std::move(test), dead});
  }

  void NextArm(std::string_view name, Tokens test) {
    OpenIf& group = open_.back();
    Arm& arm = result_.arms[arm_];
    if (!arm.dead) {
      arm.alternative = group.depth_after >= 0 && depth_ != group.depth_before &&
                        group.depth_after != group.depth_before;
      if (group.depth_after < 0 || group.depth_after == group.depth_before)
        group.depth_after = depth_;
    }
    if (name == "endif") {
      if (group.depth_after >= 0) depth_ = group.depth_after;
      arm_ = arm.parent;
      open_.pop_back();
    } else {
      depth_ = group.depth_before;
      OpenArm(arm.parent, arm_, name == "else" ? "" : Spell(test));
    }
  }

  void Include(Tokens rest) {
    if (rest[0].kind != Token::Kind::kString && !rest[0].Is('<')) return;
    const uint32_t begin = rest[0].offset + 1;
    const auto end =
        static_cast<uint32_t>(std::min(text_.find_first_of("\">\r\n", begin), text_.size()));
    result_.includes.push_back(
        {{std::string(text_.substr(begin, end - begin)), {result_.path, begin, end}}, arm_});
  }

  void Define(uint32_t begin, Tokens rest, bool undefines) {
    Arm& arm = result_.arms[arm_];
    const bool first = arm_ == 1 && !arm.has_code && !result_.arms[0].has_code;
    if (first && rest.size() == 1 && arm.test == fmt::format("!defined({})", rest[0].text)) {
      arm.test.clear();  // An include guard.
    }
    if (!keep_code_) return;
    if (const Token* deep = FindTooDeep(rest)) return Fail(deep->offset, TooDeep());
    const auto end = static_cast<uint32_t>(rest.back().offset + rest.back().text.size());
    Macro macro{.name = rest[0].text,
                .undefines = undefines,
                .arm = arm_,
                .extent = {result_.path, begin, end}};
    size_t i = 1;
    macro.takes_arguments = rest.size() > 1 && rest[1].Is('(') && Touch(rest[0], rest[1]);
    if (macro.takes_arguments) {
      for (; i < rest.size() && !rest[i - 1].Is(')'); ++i) {
        if (rest[i].IsName()) macro.parameters.push_back(rest[i].text);
        if (!rest[i].Is('.') || macro.variadic) continue;
        macro.variadic = true;
        if (!rest[i - 1].IsName()) macro.parameters.emplace_back("__VA_ARGS__");
      }
    }
    macro.body.assign(rest.begin() + i, rest.end());
    result_.macros.push_back(std::move(macro));
  }

  std::string_view text_;
  bool keep_code_;
  size_t at_ = 0;
  bool starts_line_ = true;
  uint32_t arm_ = 0;
  int depth_ = 0;
  uint32_t outermost_ = 0;
  size_t directives_ = 0;
  size_t directive_tokens_ = 0;
  std::vector<OpenIf> open_;
  std::vector<Token> line_;
  Lexed result_;
};

std::string Grouped(const std::string& test) {
  const bool simple = test.find_first_of("|&=<>?") == std::string::npos;
  return simple ? test : "(" + test + ")";
}

}  // namespace

std::string Lexed::Condition(uint32_t arm) const {
  std::vector<std::string> tests;
  for (; arm != 0; arm = arms[arm].parent) {
    if (!arms[arm].test.empty()) tests.push_back(Grouped(arms[arm].test));
    for (uint32_t other = arms[arm].previous; other != 0; other = arms[other].previous) {
      if (!arms[other].dead) tests.push_back("!" + Grouped(arms[other].test));
    }
  }
  std::ranges::reverse(tests);
  return Join(tests, " && ");
}

Lexed Lex(std::string_view path, std::string_view text, bool keep_code) {
  return Lexer(path, text, keep_code).Run();
}

}  // namespace opmigrate
