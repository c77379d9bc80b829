#include "analyzers/cpp/expression.h"

#include <array>

#include "analyzers/cpp/tokens.h"
#include "analyzers/limits.h"
#include "support/lists.h"

namespace opmigrate {
namespace {

using Kind = Syntax::Kind;

// 0 for what is no binary operator.
int Precedence(std::string_view op) {
  static constexpr std::array<std::array<std::string_view, 4>, 10> kLevels = {
      {{"||"},
       {"&&"},
       {"|"},
       {"^"},
       {"&"},
       {"==", "!="},
       {"<", ">", "<=", ">="},
       {"<<", ">>"},
       {"+", "-"},
       {"*", "/", "%"}}};
  for (size_t i = 0; i < kLevels.size() && !op.empty(); ++i) {
    if (Has(kLevels[i], op)) return static_cast<int>(i) + 1;
  }
  return 0;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(Tokens tokens) : tokens_(tokens) {}

  Syntax Run() {
    Syntax result = Binary(1);
    return failed_ || at_ != tokens_.size() ? Syntax() : result;
  }

 private:
  bool Take(char c) { return At(tokens_, at_).Is(c) && (++at_, true); }

  Syntax Binary(int lowest) {
    Syntax left = Primary();
    while (!failed_) {
      const bool shift = At(tokens_, at_).Is('>') && At(tokens_, at_ + 1).Is('>');
      const std::string op(shift ? ">>" : At(tokens_, at_).text);
      const int precedence = Precedence(op);
      if (precedence < lowest) break;
      at_ += shift ? 2 : 1;
      failed_ = ++operators_ > kMostNesting;
      left = {Kind::kBinary, op, {}, {std::move(left), Binary(precedence + 1)}};
    }
    return left;
  }

  Syntax Items(Syntax parent, char closer) {
    while (!failed_ && !Take(closer)) {
      parent.children.push_back(Binary(1));
      if (!Take(',') && !At(tokens_, at_).Is(closer)) failed_ = true;
    }
    return parent;
  }

  Syntax Primary() {
    const Token& token = At(tokens_, at_);
    if (failed_) return {};
    if (Take('-') || Take('+') || Take('!') || Take('~')) {
      failed_ = ++operators_ > kMostNesting;
      return {Kind::kUnary, std::string(token.text), {}, {Primary()}};
    }
    if (Take('{')) return Items({Kind::kList}, '}');
    if (Take('(')) {
      Syntax inner = Binary(1);
      if (!Take(')')) failed_ = true;
      return inner;
    }
    if (token.kind == Token::Kind::kNumber)
      return {Kind::kNumber, std::string(tokens_[at_++].text)};
    if (token.kind == Token::Kind::kString) {
      Syntax text{Kind::kString};
      while (At(tokens_, at_).kind == token.kind) text.text += StringContent(tokens_[at_++]);
      return text;
    }
    const size_t end = SkipName(tokens_, at_);
    failed_ = end == at_;
    Syntax name{Kind::kName, Spell(Between(tokens_, at_, end))};
    at_ = end;
    if (failed_) return {};
    if (Take('(')) return Items({Kind::kCall, "", {}, {name}}, ')');
    // `defined NAME` needs no parentheses.
    if (At(tokens_, at_).Is('{') || name.text == "defined") {
      failed_ = ++operators_ > kMostNesting;
      return {Kind::kCall, "", {}, {name, Primary()}};
    }
    return name;
  }

  Tokens tokens_;
  size_t at_ = 0;
  size_t operators_ = 0;
  bool failed_ = false;
};

}  // namespace

Syntax ParseExpression(std::string_view text) {
  const Lexed lexed = Lex("", text);
  return lexed.failure.empty() ? ExpressionParser(lexed.tokens).Run() : Syntax();
}

}  // namespace opmigrate
