#include "analyzers/cpp/slice.h"

#include <fmt/format.h>

#include "analyzers/limits.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Kind = Syntax::Kind;

bool IsKeyword(const Token& token) {
  return token.IsName() &&
         IsOneOf(token.text, {"if", "else", "for", "while", "do", "return", "break", "continue",
                              "switch", "case", "default", "throw", "try", "catch", "goto"});
}

// Words that change nothing of what is read from a body.
bool IsNoise(const Token& token) {
  return token.IsName() && IsOneOf(token.text, {"const", "constexpr", "static", "typename",
                                                "template", "volatile", "new", "delete"});
}

class Slicer {
 public:
  Slicer(const Unit& unit, Tokens tokens, const Token& head)
      : unit_(unit), tokens_(tokens), head_(head) {}

  Slice Run() {
    slice_.where = unit_.Where(head_);
    slice_.body = std::make_shared<Body>();
    if (tokens_.size() > kMostBodyTokens) {
      slice_.body->failure = {fmt::format("it has more than {} tokens", kMostBodyTokens),
                              slice_.where};
    } else {
      Range(0, tokens_.size(), true);
    }
    slice_.code = slice_.body->failure.empty() ? std::move(slice_.code) + ';' : "";
    return std::move(slice_);
  }

 private:
  const Token& Get(size_t i) const { return At(tokens_, i); }

  void Emit(std::string_view code, Kind kind, size_t begin, size_t end, std::string text) {
    std::string condition;
    if (Get(begin).arm != head_.arm) {
      condition =
          WithoutPrefix(WithoutPrefix(unit_.Condition(Get(begin)), unit_.Condition(head_)), " && ");
    }
    slice_.pieces.push_back({static_cast<uint32_t>(slice_.code.size()), kind, std::move(text),
                             unit_.Where(Between(tokens_, begin, end)), std::move(condition)});
    slice_.code += code;
    slice_.code += ' ';
  }

  void EmitName(std::string_view code, Kind kind, size_t begin, size_t end) {
    Emit(code, kind, begin, end, Spell(Between(tokens_, begin, end)));
  }

  // Writes the tokens up to `end`. With `statements`, declarations may start among them.
  void Range(size_t i, size_t end, bool statements) {
    const size_t outer = chained_;
    bool starts = statements;
    while (i < end && slice_.body->failure.empty()) {
      if ((Get(i).kind == Token::Kind::kPunctuation || IsKeyword(Get(i))) &&
          ++chained_ > kMostChained)
        slice_.body->failure = {"it nests too deep", unit_.Where(Get(i))};
      const size_t next = starts ? Declaration(i, end) : i;
      i = next > i ? next : Item(i, end, statements);
      const Token& last = Get(i - 1);
      const bool ends = statements && (last.Is(';') || last.Is('}'));
      if (ends ? Get(i).text != "else" : !statements && last.Is(',')) chained_ = outer;
      starts = ends || (statements && (last.Is(':') || (starts && IsNoise(last))));
    }
    chained_ = outer;
  }

  size_t SkipDecoration(size_t i) const {
    while (IsOneOf(Get(i).text, {"*", "&", "&&", "const"})) ++i;
    return i;
  }

  // `Type a(x), b;` becomes `T d0 = v(x), d1 = v();`, where that `v` stands for `Type`.
  size_t Declaration(size_t begin, size_t end) {
    if (IsOneOf(Get(begin).text, {"using", "typedef"}))
      return std::min(FindOutside(tokens_, begin, ';'), end);
    if (IsKeyword(Get(begin)) || IsNoise(Get(begin))) return begin;
    const size_t type_end = SkipName(tokens_, begin);
    size_t i = SkipDecoration(type_end);
    if (type_end == begin || i >= end || !Get(i).IsName() || IsKeyword(Get(i)) ||
        !IsOneOf(Get(i + 1).text, {"=", ";", "(", "{", ",", ":", "["})) {
      return begin;
    }
    EmitName("T", Kind::kName, begin, type_end);
    for (;;) {
      EmitName(fmt::format("d{}", slice_.pieces.size()), Kind::kDeclare, i, i + 1);
      for (++i; Get(i).Is('[');) i = Closer(tokens_, i) + 1;
      if (Get(i).Is(':')) return i;
      size_t stop = i;
      while (stop < end && !Get(stop).Is(',') && !Get(stop).Is(';')) {
        stop = Get(stop).Opens() ? Closer(tokens_, stop) + 1
                                 : std::max(SkipName(tokens_, stop), stop + 1);
      }
      stop = std::min(stop, end);
      if (!Get(i).Is('=')) {
        slice_.code += "= ";
        EmitName("v", Kind::kName, begin, type_end);
      }
      const bool wraps = !Get(i).Is('=') && !Get(i).Is('(');
      if (wraps) slice_.code += '(';
      Range(i, stop, false);
      if (wraps) slice_.code += ')';
      if (stop >= end || !Get(stop).Is(',')) return stop;
      slice_.code += ',';
      i = SkipDecoration(stop + 1);
    }
  }

  bool EndsValue(size_t i) const {
    const Token& token = Get(i);
    return token.Is(')') || token.Is(']') || token.Is('>') ||
           (token.kind != Token::Kind::kPunctuation && !IsKeyword(token));
  }

  // `(int)x`
  bool IsCast(size_t open, size_t close) const {
    size_t i = open + 1;
    while (IsNoise(Get(i))) ++i;
    const Token& next = Get(close + 1);
    return !EndsValue(open - 1) && (!IsKeyword(Get(open - 1)) || Get(open - 1).text == "return") &&
           SkipName(tokens_, i) > i && SkipDecoration(SkipName(tokens_, i)) == close &&
           (next.kind != Token::Kind::kPunctuation || next.Is('('));
  }

  size_t Brackets(size_t open, size_t end, bool statements) {
    const size_t close = std::min(Closer(tokens_, open), end);
    if (Get(open).Is('[') && !EndsValue(open - 1)) {  // A lambda.
      const size_t stop = std::min(Closer(tokens_, FindOutside(tokens_, close + 1, '{')) + 1, end);
      EmitName("v", Kind::kOpaque, open, stop);
      return stop;
    }
    if (Get(open).Is('(') && IsCast(open, close)) return close + 1;
    EmitName(Get(open).text, Kind::kOpaque, open, open + 1);
    Range(open + 1, close, Get(open).Is('{') ? statements : Get(open - 1).text == "for");
    EmitName(close < end ? Get(close).text : "", Kind::kOpaque, close, close + 1);
    return close + 1;
  }

  size_t Item(size_t i, size_t end, bool statements) {
    const Token& token = Get(i);
    if (IsNoise(token)) return i + 1;
    if (token.Is('*') && (Get(i + 1).Is(',') || Get(i + 1).Is(')')))
      return i + 1;  // A type for a macro.
    if (token.Opens()) return Brackets(i, end, statements);
    if (token.kind == Token::Kind::kString) {
      std::string text;
      size_t stop = i;
      while (stop < end && Get(stop).kind == token.kind) text += StringContent(Get(stop++));
      Emit("v", Kind::kString, i, stop, std::move(text));
      return stop;
    }
    const size_t name_end = IsKeyword(token) ? i : std::min(SkipName(tokens_, i), end);
    if (name_end > i) {
      EmitName("v", Kind::kName, i, name_end);
      if (name_end == end || !Get(name_end).Is('{')) return name_end;
      slice_.code += '(';
      const size_t stop = Brackets(name_end, end, false);
      slice_.code += ')';
      return stop;
    }
    if (token.kind != Token::Kind::kPunctuation && !token.IsName()) {
      EmitName("v", Kind::kNumber, i, i + 1);
      return i + 1;
    }
    const size_t stop = token.Is('>') && Get(i + 1).text.starts_with('>') ? i + 2 : i + 1;
    // Nothing but C++ punctuation may reach clang: `#` could start a directive.
    const bool stray = token.text.find_first_of("#\\\"'") != std::string_view::npos;
    EmitName(stray ? "@" : Spell(Between(tokens_, i, stop)), Kind::kOpaque, i, stop);
    return stop;
  }

  const Unit& unit_;
  Tokens tokens_;
  const Token& head_;
  Slice slice_;
  // No less than the depth of the syntax tree here. Clang recurses that deep, with no check.
  size_t chained_ = 0;
};

}  // namespace

Slice MakeSlice(const Unit& unit, Tokens statements, const Token& head) {
  return Slicer(unit, statements, head).Run();
}

}  // namespace opmigrate
