#include "analyzers/cpp/preprocessor.h"

#include <fmt/format.h>

#include <unordered_map>

#include "analyzers/limits.h"
#include "model/knowledge.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

// Which arms a reading takes in.
std::vector<bool> ChooseArms(const Lexed& lexed, uint32_t wanted) {
  std::vector<bool> chosen = std::vector<bool>(lexed.arms.size());
  for (size_t i = 0; i < chosen.size(); ++i) chosen[i] = !lexed.arms[i].alternative;
  for (uint32_t arm = wanted; arm != 0; arm = lexed.arms[arm].parent) {
    if (!lexed.arms[arm].alternative) continue;
    chosen[arm] = true;
    for (uint32_t other = arm; (other = lexed.arms[other].previous) != 0;) chosen[other] = false;
  }
  for (size_t i = 1; i < chosen.size(); ++i) chosen[i] = chosen[i] && chosen[lexed.arms[i].parent];
  return chosen;
}

class Preprocessor {
 public:
  Preprocessor(const Lexed& lexed, bool inside_braces, const MacroFinder& find)
      : lexed_(lexed), inside_braces_(inside_braces), find_(find) {
    unit_.lexed = &lexed;
    unit_.sites.emplace_back();
    Import(lexed);
  }

  Unit Run(uint32_t arm) {
    const std::vector<bool> chosen = ChooseArms(lexed_, arm);
    unit_.tokens.reserve(lexed_.tokens.size());
    if (std::find(chosen.begin(), chosen.end(), false) == chosen.end()) {
      Expand(lexed_.tokens, unit_.tokens);
    } else {
      Expand(Filter(lexed_.tokens, [&](const Token& token) { return chosen[token.arm]; }),
             unit_.tokens);
    }
    // The lexer has measured the file's own brackets, but macros can open more.
    if (const Token* deep =
            made_ > 0 && unit_.failure.empty() ? FindTooDeep(unit_.tokens) : nullptr)
      Fail(*deep, TooDeep());
    return std::move(unit_);
  }

 private:
  struct Known {
    const Macro* macro;
    const Lexed* home;
    uint16_t file;
  };

  void Import(const Lexed& home) {
    if (Has(unit_.paths, home.path)) return;
    const auto file = static_cast<uint16_t>(unit_.paths.size());
    unit_.paths.push_back(home.path);
    for (const Macro& macro : home.macros) macros_[macro.name].push_back({&macro, &home, file});
  }

  // The definitions that may be in force: several where `#if` chooses among them.
  std::vector<Known> InForce(const Token& name) const {
    std::vector<Known> found;
    const uint32_t position = name.site != 0 ? unit_.sites[name.site].begin : name.offset;
    for (const Known& known : Lookup(macros_, name.text)) {
      if (known.file == 0 && known.macro->extent.begin > position) continue;
      if (known.macro->undefines || Encloses(known, name)) found.clear();
      if (!known.macro->undefines && (found.empty() || !Encloses(found[0], name))) {
        found.push_back(known);
      }
    }
    return found;
  }

  bool Encloses(const Known& known, const Token& use) const {
    return known.macro->arm == 0 ||
           unit_.Condition(use).starts_with(known.home->Condition(known.macro->arm));
  }

  void Expand(Tokens in, std::vector<Token>& out) {
    const bool is_final = &out == &unit_.tokens;
    for (size_t i = 0; i < in.size() && unit_.failure.empty(); ++i) {
      const Token& token = in[i];
      if (token.IsName()) {
        if (token.text[0] <= 'Z' && Has(Macros().attributes, token.text)) continue;
        if (const size_t end = TryMacro(in, i, out, is_final && braces_ == 0); end > i) {
          i = end - 1;
          continue;
        }
      } else if (is_final && token.Is('{') && (braces_ > 0 || !OpensNamespace())) {
        if (const size_t close = inside_braces_ ? in.size() : Closer(in, i); close < in.size()) {
          Append(out, Between(in, i, close + 1));
          i = close;
          continue;
        }
        ++braces_;
      } else if (is_final && token.Is('}') && braces_ > 0) {
        --braces_;
      }
      out.push_back(token);
    }
  }

  bool OpensNamespace() const {
    for (size_t i = unit_.tokens.size(); i > 0; --i) {
      const Token& token = unit_.tokens[i - 1];
      if (token.text == "namespace" || token.text == "\"C\"") return true;
      if (!token.IsName() && token.text != "::") break;
    }
    return false;
  }

  // Returns where the call ends, or `at` if no macro is called there.
  size_t TryMacro(Tokens in, size_t at, std::vector<Token>& out, bool at_namespace_scope) {
    const Token& name = in[at];
    const bool called = At(in, at + 1).Is('(');
    if (!macros_.contains(name.text)) {
      if (!called || !at_namespace_scope || !LooksLikeMacro(name) ||
          Macros().registrations.contains(name.text) || Macros().IsUnrelated(name.text)) {
        return at;
      }
      if (const Lexed* header = find_(name.text)) Import(*header);
    }
    if (Has(active_, name.text) || Macros().registrations.contains(name.text)) return at;
    Charge(Lookup(macros_, name.text).size(), name);
    std::vector<Known> definitions = InForce(name);
    if (definitions.empty() || (definitions[0].macro->takes_arguments && !called)) return at;
    const size_t end = definitions[0].macro->takes_arguments ? Closer(in, at + 1) + 1 : at + 1;
    if (end > in.size()) return at;
    // Only whole declarations can stand one after another.
    if (!at_namespace_scope || !called) definitions.resize(1);

    Token origin = name;
    if (origin.site == 0) {
      origin.site = unit_.sites.size();
      unit_.sites.push_back(unit_.Extent(Between(in, at, end)));
    }
    for (const Known& known : definitions) {
      origin.arm = Encloses(known, name) ? name.arm : AddArm(name, known);
      if (++depth_ > kMostNesting) Fail(origin, "macros nest too deep here");
      const std::vector<Token> replaced = Substitute(known, Between(in, at + 2, end - 1), origin);
      active_.push_back(name.text);
      Expand(replaced, out);
      active_.pop_back();
      --depth_;
    }
    return end;
  }

  uint32_t AddArm(const Token& use, const Known& known) {
    const std::string outer = unit_.Condition(use);
    unit_.conditions.push_back(outer + (outer.empty() ? "" : " && ") +
                               known.home->Condition(known.macro->arm));
    return lexed_.arms.size() + unit_.conditions.size() - 1;
  }

  void Fail(const Token& origin, std::string message) {
    if (unit_.failure.empty()) unit_.failure = {std::move(message), unit_.Extent({&origin, 1})};
  }

  void Charge(size_t tokens, const Token& origin) {
    if ((made_ += tokens) > kMostTokens) {
      Fail(origin, fmt::format("macros expand to more than {} tokens here", kMostTokens));
    }
  }

  std::string_view Own(std::string text, const Token& origin) {
    Charge(text.size(), origin);
    return unit_.pasted.emplace_back(std::move(text));
  }

  std::vector<Token> Substitute(const Known& known, Tokens inside, const Token& origin) {
    const Macro& macro = *known.macro;
    std::vector<Tokens> arguments = SplitArguments(inside, false);
    if (const size_t last = macro.parameters.size() - 1;
        macro.variadic && last < arguments.size()) {
      if (!arguments[last].empty())
        arguments[last] = inside.subspan(arguments[last].data() - inside.data());
    }
    arguments.resize(macro.parameters.size());

    std::vector<Token> result;
    size_t previous_size = 0;
    for (size_t i = 0; i < macro.body.size() && unit_.failure.empty(); ++i) {
      if (macro.body[i].text == "##") continue;
      const bool pastes = At(macro.body, i - 1).text == "##";
      const bool quotes =
          macro.takes_arguments && macro.body[i].Is('#') && i + 1 < macro.body.size();
      Token token = macro.body[quotes ? ++i : i];
      token.file = known.file;
      token.arm = origin.arm;
      std::vector<Token> piece;
      const auto* parameter = Find(macro.parameters, token.text);
      if (parameter == nullptr) {
        piece = {token};
      } else if (const Tokens argument = arguments[parameter - macro.parameters.data()]; quotes) {
        piece = {argument.empty() ? token : argument[0]};
        piece[0].text = Own("\"" + Spell(argument) + "\"", origin);
        piece[0].kind = Token::Kind::kString;
      } else if (pastes || At(macro.body, i + 1).text == "##") {
        Append(piece, argument);
      } else {
        Expand(argument, piece);
      }
      constexpr size_t kBytesAToken =
          32;  // So that copies of a long text count for what they cost.
      for (Token& made : piece) {
        made_ += made.text.size() / kBytesAToken;
        made.site = origin.site;
        if (origin.arm >= lexed_.arms.size()) made.arm = origin.arm;
      }
      Charge(piece.size() + 1, origin);
      const size_t size = piece.size();
      if (pastes && previous_size > 0) Paste(result, piece, parameter != nullptr, origin);
      Append(result, piece);
      previous_size = pastes ? previous_size + size : size;
    }
    return result;
  }

  void Paste(std::vector<Token>& left, std::vector<Token>& right, bool is_argument,
             const Token& origin) {
    if (left.empty()) return;
    if (left.back().Is(',')) {  // `, ##__VA_ARGS__`
      if (right.empty()) left.pop_back();
    } else if (!right.empty()) {
      Token& joined = left.back();
      joined.text = Own(std::string(joined.text) + std::string(right[0].text), origin);
      if (is_argument) {  // The argument tells one use of the macro from another.
        joined.file = right[0].file;
        joined.offset = right[0].offset;
      }
      right.erase(right.begin());
    }
  }

  const Lexed& lexed_;
  bool inside_braces_;
  const MacroFinder& find_;
  Unit unit_;
  std::unordered_map<std::string_view, std::vector<Known>> macros_;
  std::vector<std::string_view> active_;
  size_t braces_ = 0;  // Open ones that are not a namespace's.
  size_t depth_ = 0;
  size_t made_ = 0;
};

}  // namespace

Location Unit::Where(Tokens run) const {
  if (run.empty()) return {};
  const Token& first = run.front();
  const bool adjoins = run.back().file == first.file && run.back().offset >= first.offset;
  const Token& last = adjoins ? run.back() : first;
  return {paths[first.file], first.offset, static_cast<uint32_t>(last.offset + last.text.size())};
}

Location Unit::Extent(Tokens run) const {
  if (run.empty()) return {};
  auto place = [&](const Token& token) {
    return token.site != 0 ? sites[token.site] : Where(token);
  };
  return {paths[0], place(run.front()).begin, place(run.back()).end};
}

std::string Unit::Condition(const Token& token) const {
  const size_t own = lexed->arms.size();
  return token.arm < own ? lexed->Condition(token.arm) : conditions[token.arm - own];
}

Unit Preprocess(const Lexed& lexed, uint32_t arm, bool inside_braces, const MacroFinder& find) {
  return Preprocessor(lexed, inside_braces, find).Run(arm);
}

}  // namespace opmigrate
