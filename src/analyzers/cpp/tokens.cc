#include "analyzers/cpp/tokens.h"

#include "analyzers/limits.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

bool IsTypeModifier(const Token& token) {
  return IsOneOf(token.text, {"unsigned", "signed", "long", "short"});
}

}  // namespace

size_t Closer(Tokens tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].kind != Token::Kind::kPunctuation) continue;
    if (tokens[i].Opens()) ++depth;
    if (tokens[i].Closes() && --depth == 0) return i;
  }
  return tokens.size();
}

size_t SkipTemplateArguments(Tokens tokens, size_t open) {
  constexpr size_t kLongestList = 400;
  if (!At(tokens, open).Is('<')) return open;
  tokens = Between(tokens, 0, open + kLongestList);
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.Is('<')) {
      ++depth;
    } else if (token.Is('>')) {
      if (--depth == 0) return i + 1;
    } else if (token.Is('(') || token.Is('[')) {
      i = Closer(tokens, i);
    } else if (token.kind == Token::Kind::kPunctuation &&
               !IsOneOf(token.text, {"::", ",", "*", "&", "-", "!"})) {
      break;
    }
  }
  return open;
}

size_t SkipName(Tokens tokens, size_t begin) {
  size_t i = begin + (At(tokens, begin).text == "::" ? 1 : 0);
  if (!At(tokens, i).IsName()) return begin;
  if (IsTypeModifier(tokens[i])) {
    while (IsTypeModifier(At(tokens, i)) || IsOneOf(At(tokens, i).text, {"int", "char", "double"}))
      ++i;
    return i;
  }
  for (;;) {
    i = SkipTemplateArguments(tokens, i + 1);
    if (At(tokens, i).text != "::" || !At(tokens, i + 1).IsName()) return i;
    i += At(tokens, i + 1).text == "template" && At(tokens, i + 2).IsName() ? 2 : 1;
  }
}

size_t FindOutside(Tokens tokens, size_t begin, char c) {
  size_t i = begin;
  for (; i < tokens.size() && !tokens[i].Is(c) && !tokens[i].Closes(); ++i) {
    if (tokens[i].Opens()) i = Closer(tokens, i);
  }
  return std::min(i, tokens.size());
}

std::vector<Tokens> SplitArguments(Tokens tokens, bool angles) {
  std::vector<Tokens> parts;
  size_t begin = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].Opens()) {
      i = Closer(tokens, i);
    } else if (angles && tokens[i].Is('<')) {
      i = std::max(i, SkipTemplateArguments(tokens, i) - (i > 0 ? 1 : 0));
    } else if (tokens[i].Is(',')) {
      parts.push_back(Between(tokens, begin, i));
      begin = i + 1;
    }
  }
  if (!tokens.empty()) parts.push_back(Between(tokens, begin, tokens.size()));
  return parts;
}

const Token* FindTooDeep(Tokens tokens) {
  size_t depth = 0;
  for (const Token& token : tokens) {
    if (token.kind != Token::Kind::kPunctuation) continue;
    if (token.Opens() && ++depth > kMostNesting) return &token;
    if (token.Closes() && depth > 0) --depth;
  }
  return nullptr;
}

bool HasToken(Tokens tokens, std::string_view text) { return Has(tokens, text, &Token::text); }

bool LooksLikeMacro(const Token& token) {
  if (!token.IsName() || token.text.size() < 3) return false;
  // Flag macros end in a type, as in DECLARE_bool.
  const std::string_view stem = token.text.substr(0, token.text.rfind('_'));
  return stem.size() > 1 && std::ranges::none_of(stem, [](char c) { return c >= 'a' && c <= 'z'; });
}

std::string Spell(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.text.empty()) continue;
    const bool spaced = token.text == "&&" || token.text == "||";
    if (!text.empty() &&
        (spaced || text.back() == ',' || (IsWordChar(text.back()) && IsWordChar(token.text[0])))) {
      text += ' ';
    }
    text += token.text;
    if (spaced && &token != &tokens.back()) text += ' ';
  }
  return text;
}

std::string_view StringContent(const Token& token) {
  const std::string_view text = token.text;
  if (text[0] == '"') return text.substr(1, text.size() - 2);
  const size_t open = text.find('(') + 1;
  return text.substr(open, text.rfind(')') - open);
}

}  // namespace opmigrate
