#include "rewriters/key_functions.h"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "analyzers/cpp/tokens.h"
#include "project/evaluator.h"
#include "rewriters/call_text.h"
#include "rewriters/includes.h"
#include "rewriters/lines.h"
#include "rewriters/reflow.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

std::string WithoutSpaces(std::string_view text) {
  std::string result(text);
  std::erase_if(result, IsSpace);
  return result;
}

// Equal for functions that choose the same kernel with the same checks and side effects.
std::string Behaviour(const Project& project, const Function& function, const Hierarchy& owner,
                      bool with_checks) {
  const Trace trace = TraceFunction(project.Cpp(), function, {owner});
  std::string text = ToString(trace.Result());
  for (const Call& call : trace.calls) {
    if (!call.is_statement) continue;
    // `dnn_fallback_ = true` is what SetDnnFallback does.
    const std::string_view name =
        call.name == "set_dnn_fallback_" ? "SetDnnFallback" : LastName(call.name);
    text += fmt::format(";{}{}{}", name, ToString({Value::Kind::kList, "", call.arguments}),
                        ToString({Value::Kind::kList, "", call.tests}));
    if (!with_checks || !call.name.starts_with("PADDLE_ENFORCE")) continue;
    // The last argument is the message.
    const std::vector<std::string> operands = ArgumentsAt(project, call.where);
    if (!operands.empty()) text += Join({operands.begin(), operands.end() - 1});
  }
  // `?` alone is a value that is not known.
  const bool unknown = !trace.failure.empty() || Contains(text, "(?") || Contains(text, "?)") ||
                       Contains(text, "?,") || text.starts_with('?');
  return unknown ? "" : text;
}

// Rewrites a method's body for a function that is given the operator as `op_ptr`.
class MethodMover {
 public:
  MethodMover(const Project& project, const Function& method, const Hierarchy& owner)
      : project_(project),
        method_(method),
        owner_(owner),
        text_(TextAt(project.Text(method.extent.path), method.extent)),
        lexed_(Lex(method.extent.path, text_)),
        tokens_(lexed_.tokens) {}

  std::optional<KeyFunction> Run(std::string name) {
    const size_t open = FindOutside(tokens_, 0, '{');
    const size_t close = open < tokens_.size() ? Closer(tokens_, open) : open;
    if (close >= tokens_.size() || !method_.extent.Holds(method_.name.where) ||
        method_.parameters.size() != 1)
      return std::nullopt;
    std::vector<Edit> edits;
    for (size_t i = open + 1; i < close; ++i) {
      if (!Rewrite(i, edits)) return std::nullopt;
    }
    KeyFunction function{std::move(name), method_.parameters[0]};
    if (!AddHelpers(Between(tokens_, open, close), function)) return std::nullopt;
    const size_t begin = tokens_[open].offset + 1;
    for (Edit& edit : edits)
      edit.where = Span("", edit.where.begin - begin, edit.where.end - begin);
    const std::string_view file = project_.Text(method_.extent.path);
    const size_t indent = method_.extent.begin - StartOfLine(file, method_.extent.begin);
    function.body = (edits.empty() ? "  (void)op_ptr;\n" : "") +
                    Reflow(text_.substr(begin, tokens_[close].offset - begin), edits, indent);
    for (const Include& include : project_.Facts(method_.extent.path).cpp.includes) {
      if (MayBeNeeded(include.path.text)) function.includes.push_back(include);
    }
    return function;
  }

 private:
  // What declares operators, or is declared beside them, is of no use to the function.
  static bool MayBeNeeded(std::string_view path) {
    return path.starts_with("paddle/") &&
           std::ranges::none_of(std::array{"/operators/", "infermeta", "infershape", "registry.h",
                                           "/prim/", "/operator.h", "/kernels/"},
                                [&](std::string_view part) { return Contains(path, part); });
  }

  bool Rewrite(size_t i, std::vector<Edit>& edits) const {
    const Token& token = tokens_[i];
    auto replace = [&](size_t first, size_t end, const char* with) {
      edits.push_back({Span("", tokens_[first].offset, end), with});
    };
    if (token.text == "this") replace(i, token.offset + token.text.size(), "op_ptr");
    if (!token.IsName()) return true;
    for (const Instance& instance : owner_.classes) {
      if (instance.arguments.contains(token.text) || token.text == instance.type->name.text ||
          (project_.Cpp().FindMethod(*instance.type, token.text) != nullptr &&
           token.text != method_.name.text))
        return false;
    }
    const std::string_view before = At(tokens_, i - 1).text;
    if (token.text == "OperatorWithKernel" && At(tokens_, i + 1).text == "::") {
      size_t first = i;
      while (At(tokens_, first - 1).text == "::")
        first -= At(tokens_, first - 2).IsName() && At(tokens_, first - 2).text != "return" ? 2 : 1;
      if (At(tokens_, first - 1).text == "->") return true;
      // Unqualified, the call would come straight back here.
      const bool is_virtual = At(tokens_, i + 2).text == method_.name.text;
      replace(first, tokens_[is_virtual ? i : i + 2].offset, "op_ptr->");
    } else if (!IsOneOf(before, {".", "->", "::"}) &&
               (At(tokens_, i + 1).Is('(') || At(tokens_, i + 1).Is('<')) &&
               IsOneOf(token.text,
                       {"IndicateVarDataType", "IndicateOrPromoteVarDataTypes", "CanMKLDNNBeUsed",
                        "CanCUDNNBeUsed", "SetDnnFallback", "DnnFallback", "Type", "Attr",
                        "HasAttr", "Attrs", "Input", "Inputs", "Output", "Outputs"})) {
      replace(i, token.offset, "op_ptr->");
    }
    if (token.text == "dnn_fallback_" && At(tokens_, i + 1).Is('=') && At(tokens_, i + 3).Is(';') &&
        before != "->") {
      edits.push_back({Span("", token.offset, tokens_[i + 3].offset),
                       fmt::format("op_ptr->SetDnnFallback({})", tokens_[i + 2].text)});
      return true;
    }
    // The members that end so are private.
    return !token.text.ends_with('_') || IsOneOf(before, {"."});
  }

  // Copies what the code uses of the operator's own files. False if that is a class.
  bool AddHelpers(Tokens code, KeyFunction& function) {
    for (const SourceFile* file : OperatorFilesSeenBy(project_, method_.extent.path)) {
      for (const Declaration& declaration : file->facts->cpp.declarations) {
        if (!Uses(code, declaration.name) || Has(copied_, &declaration) ||
            declaration.name == "ops")
          continue;
        if (declaration.kind == Declaration::Kind::kClass) return false;
        copied_.push_back(&declaration);
        const std::string_view text = TextAt(project_.Text(file->path), declaration.extent);
        const Lexed lexed = Lex(file->path, text);
        if (declaration.kind == Declaration::Kind::kFunction && !HasToken(lexed.tokens, "{"))
          continue;
        if (!AddHelpers(lexed.tokens, function)) return false;
        function.helpers.emplace_back(declaration.name, WithStarsOnTypes(std::string(text)));
      }
    }
    return true;
  }

  static bool Uses(Tokens code, std::string_view name) {
    for (size_t i = 0; i < code.size(); ++i) {
      if (code[i].text == name && !IsOneOf(At(code, i - 1).text, {".", "->", "::"})) return true;
    }
    return false;
  }

  const Project& project_;
  const Function& method_;
  const Hierarchy& owner_;
  std::string_view text_;
  Lexed lexed_;
  Tokens tokens_;
  std::vector<const Declaration*> copied_;
};

std::string Head(const KeyFunction& function, std::string_view context) {
  return fmt::format(
      "phi::KernelKey {}(\n    const framework::ExecutionContext& {},\n    const "
      "framework::OperatorWithKernel* op_ptr)",
      function.name, context);
}

// Before the lines that close the file's namespaces.
Edit AppendInNamespace(const Project& project, std::string_view path, std::string_view addition) {
  const std::string_view text = project.Text(path);
  size_t end = 0;
  for (const Declaration& declaration : project.Facts(path).cpp.declarations)
    end = std::max<size_t>(end, declaration.extent.end);
  if (end == 0) end = std::min(text.rfind('{'), text.size());
  return {Span(path, PastLine(text, end), PastLine(text, end)),
          WithNewlines(addition, NewlineOf(text))};
}

}  // namespace

std::string DraftKeyFunction(Draft& draft, const Link& link) {
  const Project& project = draft.project;
  const std::string_view file = draft.dialect.KeyFunctionFile();
  const Function* method = FindOverride(project.Cpp(), link.op->op_class, "GetExpectedKernelType");
  if (file.empty() || method == nullptr) return "";
  const CppFacts& there = project.Facts(file).cpp;
  const std::string behaviour = Behaviour(project, *method, link.op->op_class, false);
  const std::string_view header = project.Text(std::string(WithoutSuffix(file, ".cc")) + ".h");
  for (const WordPair& named :
       draft.compat != nullptr ? draft.compat->kernel_key_functions : std::vector<WordPair>()) {
    // The override may do nothing but call the function that op_compat names already.
    const std::string_view code = TextAt(project.Text(method->extent.path), method->extent);
    if (StemOf(named.from.text) == StemOf(link.entry.name) &&
        WithoutSpaces(code).ends_with("{return" + named.to.text + "(ctx,this);}"))
      return named.to.text;
  }
  for (const Function& function : there.functions) {
    if (!behaviour.empty() && ContainsWord(header, function.name.text) &&
        Behaviour(project, function, {}, false) == behaviour &&
        Behaviour(project, function, {}, true) ==
            Behaviour(project, *method, link.op->op_class, true))
      return function.name.text;
  }
  std::string name = "Get" + PascalCase(link.LegacyName()) + "ExpectedKernelType";
  while (Has(there.declarations, name, &Declaration::name))
    name.insert(name.size() - std::strlen("ExpectedKernelType"), "Op");
  std::optional<KeyFunction> moved = MethodMover(project, *method, link.op->op_class).Run(name);
  if (!moved) return "";
  for (const auto& [helper, text] : std::exchange(moved->helpers, {})) {
    const Declaration* known = Find(there.declarations, helper, &Declaration::name);
    auto body = [](std::string_view code) {
      return WithoutSpaces(code.substr(std::min(code.find_first_of("(="), code.size())));
    };
    if (known != nullptr && body(TextAt(project.Text(file), known->extent)) != body(text))
      return "";
    if (known == nullptr) moved->helpers.emplace_back(helper, text);
  }
  draft.key_functions.push_back(*std::move(moved));
  draft.plan.steps.push_back(
      {fmt::format("the kernel choice of `{}` becomes `{}`", link.LegacyName(), name), file});
  return name;
}

std::vector<Edit> KeyFunctionEdits(const Project& project, std::string_view file,
                                   const std::vector<KeyFunction>& functions) {
  if (functions.empty()) return {};
  std::string declarations;
  std::string definitions;
  std::vector<Include> includes;
  Strings helpers;
  for (const KeyFunction& function : functions) {
    std::string copies;
    for (const auto& [name, text] : function.helpers) {
      if (!Has(helpers, text)) copies += "\n" + helpers.emplace_back(text) + "\n";
    }
    // The originals may live on, and must not clash with these when they are linked.
    if (!copies.empty()) definitions += "\nnamespace {\n" + copies + "\n}  // namespace\n";
    declarations += "\n" + Head(function, "ctx") + ";\n";
    definitions += "\n" + Head(function, function.context) + " {\n" + function.body + "}\n";
    Append(includes, function.includes);
  }
  const std::string_view header = Intern(std::string(WithoutSuffix(file, ".cc")) + ".h");
  std::vector<Edit> edits = ChangeIncludes(project, file, includes, {});
  edits.push_back(AppendInNamespace(project, file, definitions));
  edits.push_back(AppendInNamespace(project, header, declarations));
  return edits;
}

}  // namespace opmigrate
