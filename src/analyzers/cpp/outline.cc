#include "analyzers/cpp/outline.h"

#include <fmt/format.h>

#include <set>

#include "analyzers/cpp/expression.h"
#include "analyzers/cpp/prototypes.h"
#include "analyzers/limits.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Names = std::vector<std::string>;

std::string Mentions(Tokens tokens) {
  std::vector<std::string_view> names;
  for (const Token& token : tokens) {
    // Classes, functions, macros and constants have a capital; locals do not.
    if (token.IsName() &&
        std::ranges::any_of(token.text, [](char c) { return c >= 'A' && c <= 'Z'; })) {
      names.push_back(token.text);
    }
  }
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return fmt::to_string(fmt::join(names, " "));
}

size_t FewestArguments(Registration::Kind kind) {
  using Kind = Registration::Kind;
  if (kind == Kind::kKernel || kind == Kind::kStructKernel) return 4;
  return kind == Kind::kVersion || kind == Kind::kUse ? 1 : 2;
}

class Outliner {
 public:
  Outliner(const Unit& unit, FileRole role, FileFacts& facts, std::vector<Slice>& slices)
      : unit_(unit),
        tokens_(unit.tokens),
        role_(role),
        facts_(facts),
        cpp_(facts.cpp),
        slices_(slices) {
    for (const Registration& known : cpp_.registrations) seen_.insert(known.macro.where);
    for (const Function& known : cpp_.functions) seen_.insert(known.name.where);
    for (const Prototype& known : cpp_.prototypes) seen_.insert(known.name.where);
    first_reading_ = cpp_.declarations.empty() && seen_.empty();
  }

  void Run() {
    Scope(0, tokens_.size(), "", nullptr);
    if (role_ != FileRole::kOperator || !first_reading_) return;
    for (const Macro& macro : unit_.lexed->macros) {
      cpp_.declarations.push_back(
          {Declaration::Kind::kMacro, std::string(macro.name), Mentions(macro.body), macro.extent});
    }
    std::ranges::stable_sort(cpp_.declarations, {},
                             [](const Declaration& item) { return item.extent.begin; });
  }

 private:
  // One declaration as it is being read.
  struct Context {
    size_t begin;
    std::string scope;
    const Class* owner;
    Names template_parameters;
    Declaration::Kind kind = Declaration::Kind::kOther;
    std::string name;
  };

  const Token& Get(size_t i) const { return At(tokens_, i); }
  Tokens Range(size_t begin, size_t end) const { return Between(tokens_, begin, end); }
  size_t PastSemicolon(size_t i) const { return Get(i).Is(';') ? i + 1 : i; }
  size_t StatementEnd(size_t i) const { return PastSemicolon(FindOutside(tokens_, i, ';')); }
  bool IsNew(Location where) const { return !seen_.contains(where); }

  std::shared_ptr<Body> Parse(Tokens statements, const Token& head) {
    return slices_.emplace_back(MakeSlice(unit_, statements, head)).body;
  }

  // Says why, the first time that it holds.
  bool IsPastALimit(size_t at) {
    if (stopped_ || (declarations_ <= kMostItems && slices_.size() <= kMostBodies)) return stopped_;
    facts_.broken.push_back(
        {declarations_ > kMostItems
             ? fmt::format("the file has more than {} declarations", kMostItems)
             : fmt::format("the file has more than {} function bodies that define operators",
                           kMostBodies),
         unit_.Extent(Range(at, at + 1))});
    for (Slice& slice : slices_) slice.body->failure = facts_.broken.back();
    slices_.clear();
    return stopped_ = true;
  }

  void Scope(size_t i, size_t end, const std::string& scope, const Class* owner) {
    while (i < end && !IsPastALimit(i)) {
      const size_t open = Get(i).text == "namespace" ? SkipName(tokens_, i + 1) : i + 2;
      if ((Get(i).text == "namespace" || Get(i + 1).text == "\"C\"") && Get(open).Is('{')) {
        const std::string name = Get(i).text == "namespace" ? Spell(Range(i + 1, open)) : "";
        const size_t close = Closer(tokens_, open);
        Scope(open + 1, close, scope.empty() || name.empty() ? scope + name : scope + "::" + name,
              nullptr);
        i = close + 1;
      } else if (Get(i + 1).Is(':') && IsOneOf(Get(i).text, {"public", "protected", "private"})) {
        i += 2;
      } else if (Get(i).Is(';') || Get(i).Closes()) {
        ++i;
      } else {
        ++declarations_;
        Context context{i, scope, owner};
        i = std::max(OneDeclaration(context), i + 1);
        if (owner == nullptr && role_ == FileRole::kOperator && first_reading_) {
          const Tokens whole = Range(context.begin, i);
          cpp_.declarations.push_back(
              {context.kind, context.name, Mentions(whole), unit_.Extent(whole)});
        }
      }
    }
  }

  size_t TemplateHead(size_t i, Context& context) const {
    while (Get(i).text == "template" && Get(i + 1).Is('<')) {
      const size_t begin = i + 2;
      i = begin;
      for (int depth = 1; depth > 0 && i < tokens_.size(); ++i) {
        if (Get(i).Opens()) i = Closer(tokens_, i);
        depth += Get(i).Is('<') ? 1 : Get(i).Is('>') ? -1 : 0;
      }
      for (const Tokens parameter : SplitArguments(Range(begin, i - 1), true)) {
        const Token* name = ParameterName(parameter);
        context.template_parameters.emplace_back(name != nullptr ? name->text : "");
      }
    }
    return i;
  }

  size_t OneDeclaration(Context& context) {
    const size_t i = TemplateHead(context.begin, context);
    const std::string_view word = Get(i).text;
    if (Get(i + 1).Is('(') && LooksLikeMacro(Get(i)) &&
        (context.owner == nullptr || Contains(word, "_"))) {
      return MacroCall(i, context);
    }
    if (word == "class" || word == "struct") {
      if (const size_t end = ClassDefinition(i + 1, context); end > i + 1) return end;
    }
    if (word == "enum") return Enumeration(i);
    if (IsOneOf(word, {"using", "namespace"})) return Alias(i, context);
    if (IsOneOf(word, {"template", "typedef", "static_assert"})) return StatementEnd(i);
    return FunctionOrVariable(i, context);
  }

  size_t MacroCall(size_t at, Context& context) {
    const size_t close = Closer(tokens_, at + 1);
    const bool braced = Get(close + 1).Is('{');
    size_t end = PastSemicolon((braced ? Closer(tokens_, close + 1) : close) + 1);
    const Word macro = unit_.WordOf(Range(at, at + 1));
    const auto known = Macros().registrations.find(macro.text);
    if (known == Macros().registrations.end()) {
      if (Contains(macro.text, "REGISTER") && !Macros().IsUnrelated(macro.text) && Registers() &&
          first_reading_) {
        facts_.unread.push_back(
            {fmt::format("the macro `{}` is defined in no header that this file includes",
                         macro.text),
             macro.where});
      }
      return end;
    }

    using Kind = Registration::Kind;
    const Kind kind = known->second.kind;
    if (kind == Kind::kVersion) end = StatementEnd(close + 1);
    if (!IsNew(macro.where) ||
        (!Registers() && kind != Kind::kUse && kind != Kind::kKernelUse && kind != Kind::kOperator))
      return end;
    Registration registration{kind, macro};
    for (const Tokens argument : SplitArguments(Range(at + 2, close), true)) {
      if (!argument.empty()) registration.arguments.push_back(unit_.WordOf(argument));
    }
    std::vector<Word>& arguments = registration.arguments;
    if (!known->second.insert.empty() && !arguments.empty()) {
      arguments.insert(arguments.begin() + 1, {known->second.insert, macro.where});
    }
    if (arguments.size() < FewestArguments(kind) || !IsIdentifier(arguments[0].text)) {
      facts_.unread.push_back(
          {fmt::format("these are not the arguments of `{}`", macro.text), macro.where});
      return end;
    }
    if (kind == Kind::kInferShape) arguments.erase(arguments.begin());
    if (kind >= Kind::kInferShape && kind <= Kind::kVersion) {
      arguments.resize(1);
      registration.body = Parse(Range(at, end), Get(at));
    } else if (braced) {
      const size_t last = Closer(tokens_, close + 1);
      registration.braces = unit_.Where(Range(close + 1, last + 1));
      if (last > close + 2) registration.body = Parse(Range(close + 2, last), Get(at));
    }
    registration.condition = unit_.Condition(Get(at));
    registration.extent = unit_.Extent(Range(at, end));
    registration.macro_made = Get(at).site != 0;
    context.kind = Declaration::Kind::kRegistration;
    context.name = registration.Name().text;
    cpp_.registrations.push_back(std::move(registration));
    return end;
  }

  bool Registers() const { return role_ == FileRole::kOperator || role_ == FileRole::kKernel; }

  // Returns `at` if no definition starts there.
  size_t ClassDefinition(size_t at, Context& context) {
    if (Get(at + 1).Is('(')) at = Closer(tokens_, at + 1) + 1;  // alignas(...)
    const size_t name_end = SkipName(tokens_, at);
    const size_t colon = Get(name_end).text == "final" ? name_end + 1 : name_end;
    if (!Get(colon).Is(':') && !Get(colon).Is('{')) return 0;
    const size_t open = FindOutside(tokens_, colon, '{');
    const size_t close = Closer(tokens_, open);
    const size_t end = StatementEnd(close + 1);
    // Of the classes beside kernels, only those with constants can bear on an operator.
    const bool wanted = role_ == FileRole::kOperator ||
                        (role_ == FileRole::kKernel && HasToken(Range(open, close), "constexpr"));
    if (!wanted || context.owner != nullptr) return end;

    Class type{unit_.WordOf(Range(at, at + 1)),
               context.template_parameters,
               {},
               unit_.Extent(Range(context.begin, end))};
    for (Tokens base : SplitArguments(Range(colon + 1, open), true)) {
      while (IsOneOf(At(base, 0).text, {"public", "protected", "private", "virtual"}))
        base = base.subspan(1);
      type.bases.push_back(unit_.WordOf(base));
    }
    context.kind = Declaration::Kind::kClass;
    context.name = type.name.text;
    // A specialization is not the class that its name means elsewhere.
    if (name_end > at + 1) return end;
    Scope(open + 1, close, context.scope, &type);
    if (first_reading_) cpp_.classes.push_back(std::move(type));
    return end;
  }

  size_t Enumeration(size_t at) {
    const size_t end = StatementEnd(at);
    const size_t open = FindOutside(Range(0, end), at, '{');
    if (!Registers() || !first_reading_ || open >= end) return end;
    const std::string owner(
        Get(at + (IsOneOf(Get(at + 1).text, {"class", "struct"}) ? 2 : 1)).text);
    std::string next = "0";
    for (const Tokens item : SplitArguments(Range(open + 1, Closer(tokens_, open)), false)) {
      if (item.empty()) continue;
      cpp_.constants.push_back(
          {unit_.WordOf(item.first(1)), owner, item.size() > 2 ? Spell(item.subspan(2)) : next});
      next = fmt::format("{}::{} + 1", owner, item[0].text);
    }
    return end;
  }

  size_t Alias(size_t at, Context& context) {
    const size_t end = StatementEnd(at);
    context.kind = Declaration::Kind::kAlias;
    if (!Get(at + 2).Is('=')) return end;
    context.name = Get(at + 1).text;
    Word target = unit_.WordOf(Range(at + 3, end - 1));
    if (role_ == FileRole::kOperator && first_reading_ && Get(at).text == "using" &&
        context.owner == nullptr && LastName(target.text) != context.name) {
      cpp_.classes.push_back({unit_.WordOf(Range(at + 1, at + 2)),
                              context.template_parameters,
                              {std::move(target)},
                              unit_.Extent(Range(context.begin, end))});
    }
    return end;
  }

  size_t FunctionOrVariable(size_t begin, Context& context) {
    size_t name = begin;
    for (size_t i = begin; i < tokens_.size();) {
      const Token& token = Get(i);
      if (token.text == "operator") {
        return FunctionDefinition(
            begin, i, FindOutside(tokens_, Get(i + 1).Opens() ? i + 3 : i + 2, '('), context);
      }
      if (token.Is('(') && (Get(i + 1).Is('{') || Get(i + 1).kind == Token::Kind::kString)) {
        return Variable(begin, name, i, context);
      }
      if (token.Is('(') && !Get(name).text.starts_with("__") &&
          !IsOneOf(Get(name).text, {"decltype", "alignas"})) {
        return FunctionDefinition(begin, name, i, context);
      }
      if (token.Is('=') || token.Is('{')) return Variable(begin, name, i, context);
      if (token.Is(';') || token.Closes()) return PastSemicolon(i);
      if (const size_t end = SkipName(tokens_, i); end > i) {
        name = i;
        i = Get(end - 1).text == "operator" ? end - 1 : end;
      } else {
        i = token.Opens() ? Closer(tokens_, i) + 1 : i + 1;
      }
    }
    return tokens_.size();
  }

  size_t Variable(size_t begin, size_t name, size_t value, Context& context) {
    const size_t end = StatementEnd(value);
    const Tokens type = Range(begin, name);
    constexpr size_t kLongestConstant = 200;
    context.name = Get(name).text;
    if (Registers() && first_reading_ && (HasToken(type, "const") || HasToken(type, "constexpr")) &&
        end - value < kLongestConstant) {
      const Tokens text = Get(value).Is('=') ? Range(value + 1, end - 1) : Range(value, end - 1);
      const std::string spelled = Spell(Range(name, SkipName(tokens_, name)));
      cpp_.constants.push_back(
          {{std::string(LastName(spelled)), unit_.Where(Get(name))},
           std::string(context.owner != nullptr ? context.owner->name.text
                                                : LastName(Qualifier(spelled))),
           Spell(text)});
    }
    return end;
  }

  // The `{` of the body, or the end of a mere declaration.
  size_t SkipToBody(size_t i) const {
    bool initializes = false;
    for (; i < tokens_.size() && !Get(i).Is(';') && !Get(i).Closes(); ++i) {
      initializes = initializes || Get(i).Is(':');
      const bool member = initializes && (Get(i - 1).IsName() || Get(i - 1).Is('>'));
      if (Get(i).Is('{') && !member) break;
      if (Get(i).Opens()) i = Closer(tokens_, i);
    }
    return i;
  }

  size_t FunctionDefinition(size_t begin, size_t name, size_t open, Context& context) {
    const size_t close = Closer(tokens_, open);
    const size_t brace = SkipToBody(close + 1);
    const bool defined = Get(brace).Is('{');
    const size_t last = defined ? Closer(tokens_, brace) : brace;
    const size_t end = PastSemicolon(defined ? last + 1 : last);
    const Tokens result = Range(begin, name);
    const Tokens parameters = Range(open + 1, close);
    const Tokens body = Range(brace + 1, last);
    const Location where = unit_.Where(Range(name, open));
    if (!Registers() || !IsNew(where)) return end;

    if (context.owner == nullptr && open == name + 1 && HasToken(result, "void")) {
      if (auto prototype = ReadPrototype(unit_, Get(name), parameters, body)) {
        prototype->scope = context.scope;
        prototype->defined = defined;
        cpp_.prototypes.push_back(*std::move(prototype));
      }
    }
    const bool is_constant =
        HasToken(result, "constexpr") && parameters.empty() && At(body, 0).text == "return";
    if (role_ != FileRole::kOperator && !is_constant) return end;

    const std::string spelled = Spell(Range(name, open));
    Function function{{std::string(LastName(spelled)), where},
                      std::string(context.owner != nullptr ? context.owner->name.text
                                                           : LastName(Qualifier(spelled))),
                      context.template_parameters};
    context.kind = Declaration::Kind::kFunction;
    context.name = function.owner.empty() ? function.name.text : function.owner;
    if (!defined) return end;
    if (is_constant) {
      Syntax value = ParseExpression(Spell(Between(body, 1, body.size() - 1)));
      function.body =
          std::make_shared<Body>(Body{{Syntax::Kind::kReturn, "", where, {std::move(value)}}});
    } else if (BearsOnOperator(function, result, body, context)) {
      function.body = Parse(body, Get(name));
    } else if (function.name.text != "InferShape") {
      return end;
    }
    for (const Tokens parameter : SplitArguments(parameters, true)) {
      const Token* parameter_name = ParameterName(parameter);
      function.parameters.emplace_back(parameter_name != nullptr ? parameter_name->text : "");
    }
    function.extent = unit_.Extent(Range(context.begin, end));
    cpp_.functions.push_back(std::move(function));
    return end;
  }

  static bool BearsOnOperator(const Function& function, Tokens result, Tokens body,
                              const Context& context) {
    auto is_maker = [](const Word& base) { return Contains(base.text, "Maker"); };
    return Contains(function.owner, "Maker") || function.name.text == "Make" ||
           (context.owner != nullptr && std::ranges::any_of(context.owner->bases, is_maker)) ||
           HasToken(result, "KernelKey") || HasToken(result, "OpKernelType") ||
           HasToken(result, "KernelSignature") || std::ranges::any_of(body, DefinesOperator);
  }

  const Unit& unit_;
  Tokens tokens_;
  FileRole role_;
  FileFacts& facts_;
  CppFacts& cpp_;
  std::vector<Slice>& slices_;
  std::set<Location> seen_;
  bool first_reading_;
  size_t declarations_ = 0;
  bool stopped_ = false;
};

}  // namespace

bool DefinesOperator(const Token& token) {
  return IsOneOf(token.text, {"AddInput", "AddOutput", "AddAttr", "KernelSignature"});
}

void Outline(const Unit& unit, FileRole role, FileFacts& facts, std::vector<Slice>& slices) {
  Outliner(unit, role, facts, slices).Run();
}

}  // namespace opmigrate
