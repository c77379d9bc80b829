#include "project/evaluator.h"

#include <fmt/format.h>

#include <span>
#include <utility>

#include "analyzers/cpp/expression.h"
#include "project/folding.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Kind = Syntax::Kind;

constexpr size_t kMostSteps = 200'000;
constexpr size_t kMostDepth = 16;
constexpr size_t kLargestValue = 5'000;

Value Symbol(std::string name) { return {.kind = Value::Kind::kSymbol, .text = std::move(name)}; }

bool IsContext(const Value& value) {
  return value.kind == Value::Kind::kSymbol && value.text == "ctx";
}

size_t SizeOf(const Value& value) {
  size_t size = 1 + value.text.size() / 64;
  for (const Value& item : value.items) size += SizeOf(item);
  return size;
}

Value Combined(const std::vector<Return>& returns, size_t outer_tests) {
  if (returns.empty()) return {};
  Value result = returns.back().value;
  for (size_t i = returns.size() - 1; i > 0; --i) {
    const Return& earlier = returns[i - 1];
    Value test = Value::Integer(1);
    for (size_t t = outer_tests; t < earlier.tests.size(); ++t)
      test = FoldBinary("&&", std::move(test), earlier.tests[t]);
    result = Choose(std::move(test), earlier.value, std::move(result));
  }
  return result;
}

class Evaluator {
 public:
  Evaluator(const CppIndex& index, const Receiver& receiver) : index_(index), receiver_(receiver) {}

  Trace Run(const Body& body, Instance instance, std::string_view path, const Function* function,
            std::vector<Value> arguments) {
    trace_.returns = Enter(body, std::move(instance), path, function, std::move(arguments));
    return std::move(trace_);
  }

  Value Text(std::string_view text, std::string_view from) {
    if (depth_ > kMostDepth) return {};
    Frame outer = std::exchange(frame_, {{}, from});
    ++depth_;
    Value value = Evaluate(ParseExpression(text));
    --depth_;
    frame_ = std::move(outer);
    return value;
  }

 private:
  struct Variable {
    Value value;
    size_t version = 0;
  };
  using Variables = std::map<std::string, Variable, std::less<>>;

  struct Frame {
    Instance instance;
    std::string_view path;
    Variables variables;
    std::vector<Return> returns;
  };

  void Fail(std::string reason, Location where) {
    if (trace_.failure.empty()) trace_.failure = {std::move(reason), where};
  }

  bool Exhausted(Location where, size_t steps = 1) {
    if ((steps_ += steps) > kMostSteps) Fail("it is too involved to follow", where);
    return steps_ > kMostSteps;
  }

  std::vector<Return> Enter(const Body& body, Instance instance, std::string_view path,
                            const Function* function, std::vector<Value> arguments) {
    if (!body.failure.empty()) Fail("it does not parse: " + body.failure.text, body.failure.where);
    if (depth_ > kMostDepth) Fail("its calls nest too deep", body.root.where);
    if (!body.failure.empty() || depth_ > kMostDepth) return {};
    Frame outer = std::exchange(frame_, {std::move(instance), path});
    if (function != nullptr) {
      arguments.resize(function->parameters.size(), depth_ == 0 ? ContextValue() : Value());
      for (size_t i = 0; i < arguments.size(); ++i)
        Assign(function->parameters[i], std::move(arguments[i]));
    }
    const size_t tests = tests_.size();
    ++depth_;
    Execute(body.root);
    --depth_;
    tests_.resize(tests);
    return std::exchange(frame_, std::move(outer)).returns;
  }

  void Assign(const std::string& name, Value value) {
    frame_.variables[name] = {SizeOf(value) > kLargestValue ? Value() : std::move(value),
                              ++versions_};
  }

  // Whether the statement can complete, rather than return or throw.
  bool Execute(const Syntax& node) {
    if (Exhausted(node.where)) return false;
    const std::vector<Syntax>& parts = node.children;
    switch (node.kind) {
      case Kind::kBlock:
        return std::ranges::all_of(parts,
                                   [&](const Syntax& statement) { return Execute(statement); });
      case Kind::kGuarded:
        return Branch(Value::Term("#if", {Symbol(node.text)}), parts[0], nullptr);
      case Kind::kIf:
        return Branch(Evaluate(parts[0]), parts[1], parts.size() > 2 ? &parts[2] : nullptr);
      case Kind::kForEach:
        if (const Value range = Evaluate(parts[0]); range.kind == Value::Kind::kList) {
          return std::ranges::all_of(range.items, [&](const Value& item) {
            Assign(node.text, item);
            return Execute(parts[1]);
          });
        }
        Assign(node.text, {});
        return Repeat(std::span(parts).subspan(1));
      case Kind::kRepeat:
        return Repeat(parts);
      case Kind::kJump:
        if (!Has(tests_, "loop", &Value::text)) Fail("it leaves a loop early", node.where);
        return true;
      case Kind::kReturn: {
        Value value = parts.empty() ? Value() : Evaluate(parts[0]);
        frame_.returns.push_back({tests_, std::move(value)});
        return false;
      }
      case Kind::kDeclare:
        Assign(node.text, parts.empty() ? Value() : Evaluate(parts.back()));
        return true;
      default:
        const Value value = Evaluate(node);
        if (value.call >= 0 && node.kind == Kind::kCall)
          trace_.calls[value.call].is_statement = true;
        return !value.IsTerm("PADDLE_THROW");
    }
  }

  bool Branch(const Value& test, const Syntax& then, const Syntax* otherwise) {
    if (test.IsNumber())
      return test.number != 0 ? Execute(then) : otherwise == nullptr || Execute(*otherwise);
    const size_t outer = tests_.size();
    Variables other = frame_.variables;
    tests_.push_back(test);
    const bool then_completes = Execute(then);
    tests_.resize(outer);
    std::swap(other, frame_.variables);
    tests_.push_back(FoldUnary("!", test));
    const bool else_completes = otherwise == nullptr || Execute(*otherwise);
    if (!then_completes) return else_completes;
    tests_.resize(outer);
    if (!else_completes) {
      tests_.push_back(test);
      frame_.variables = std::move(other);
      return true;
    }
    for (auto& [name, variable] : other) {
      const auto found = frame_.variables.find(name);
      if (found == frame_.variables.end()) {
        frame_.variables[name] = std::move(variable);
      } else if (found->second.version != variable.version) {
        Assign(name, Choose(test, std::move(variable.value), std::move(found->second.value)));
      }
    }
    return true;
  }

  // The first pass finds what the loop changes, so that the second knows nothing of it.
  bool Repeat(std::span<const Syntax> parts) {
    const size_t outer = tests_.size();
    const size_t calls = trace_.calls.size();
    const size_t returns = frame_.returns.size();
    const size_t version = versions_;
    for (int pass = 0; pass < 2; ++pass) {
      trace_.calls.resize(calls);
      frame_.returns.resize(returns);
      for (const Syntax& part : parts) {
        tests_.push_back(Symbol("loop"));
        if (pass == 0 || &part == &parts.back()) Execute(part);
        tests_.resize(outer);
      }
      for (auto& [name, variable] : frame_.variables) {
        if (variable.version > version) variable.value = {};
      }
    }
    return true;
  }

  Value Evaluate(const Syntax& node) {
    Value value = Exhausted(node.where) ? Value() : Compute(node);
    if (!value.where.Known() && node.where.Known()) value.where = node.where;
    return value;
  }

  Value Compute(const Syntax& node) {
    const std::vector<Syntax>& parts = node.children;
    switch (node.kind) {
      case Kind::kString:
        return FoldString(node.text);
      case Kind::kNumber:
        return FoldNumber(node.text);
      case Kind::kName:
        return Name(node);
      case Kind::kList:
        return {.kind = Value::Kind::kList,
                .items = Map(parts, [&](const Syntax& item) { return Evaluate(item); })};
      case Kind::kMember:
        return Value::Term(node.text, {Evaluate(parts[0])});
      case Kind::kCall:
        return Invoke(node);
      case Kind::kUnary:
        if (node.text == "++" || node.text == "--") return Store(parts[0], {});
        return FoldUnary(node.text, Evaluate(parts[0]));
      case Kind::kBinary: {
        if (node.text == "=") return Store(parts[0], Evaluate(parts[1]));
        const bool compound =
            node.text.ends_with('=') && !IsOneOf(node.text, {"==", "!=", "<=", ">="});
        Value left = Evaluate(parts[0]);
        Value result = FoldBinary(node.text.substr(0, node.text.size() - (compound ? 1 : 0)),
                                  std::move(left), Evaluate(parts[1]));
        return compound ? Store(parts[0], std::move(result)) : result;
      }
      case Kind::kChoice: {
        Value test = Evaluate(parts[0]);
        Value then = Under(test, parts[1]);
        Value otherwise = Under(FoldUnary("!", test), parts[2]);
        return Choose(std::move(test), std::move(then), std::move(otherwise));
      }
      default:
        for (const std::string_view word :
             {"AddInput", "AddOutput", "AddAttr", "SetInput", "SetOutput", "SetType"}) {
          if (ContainsWord(node.text, word))
            Fail(fmt::format("`{}` is called in a lambda", word), node.where);
        }
        return {};
    }
  }

  Value Under(const Value& test, const Syntax& node) {
    if (test.IsNumber()) return test.number != 0 ? Evaluate(node) : Value();
    tests_.push_back(test);
    Value value = Evaluate(node);
    tests_.pop_back();
    return value;
  }

  Value Name(const Syntax& node) {
    if (const auto local = frame_.variables.find(node.text); local != frame_.variables.end()) {
      return Exhausted(node.where, SizeOf(local->second.value) / 8) ? Value() : local->second.value;
    }
    if (node.text == "this") return ContextValue();
    const std::string name = Substituted(node.text, frame_.instance);
    if (frame_.instance.arguments.contains(node.text)) return Text(name, frame_.path);
    if (auto known = FoldName(name)) return *known;
    if (const Constant* constant = index_.FindConstant(name, frame_.path)) {
      if (Value value = Text(constant->value, constant->name.where.path); value.IsConstant())
        return value;
    }
    const std::string_view owner = LastName(Qualifier(name));
    return Symbol(owner.empty() || owner[0] > 'Z' ? std::string(LastName(name))
                                                  : fmt::format("{}::{}", owner, LastName(name)));
  }

  Variable* Local(const Syntax& node) {
    const auto found =
        node.kind == Kind::kName ? frame_.variables.find(node.text) : frame_.variables.end();
    return found == frame_.variables.end() || IsContext(found->second.value) ? nullptr
                                                                             : &found->second;
  }

  Value Store(const Syntax& target, Value value) {
    if (Local(target) != nullptr) {
      Assign(target.text, value);
    } else if (const Variable* whole =
                   target.children.empty() ? nullptr : Local(target.children[0])) {
      Assign(target.children[0].text, target.kind == Kind::kMember
                                          ? Value::Term("set_" + target.text, {whole->value, value})
                                          : Value());
    } else {
      trace_.calls.push_back({"set_" + target.text, -1, {value}, tests_, true, target.where});
    }
    return value;
  }

  Value Inline(const Function& function, Instance instance, std::string_view name,
               std::vector<Value> arguments) {
    const std::vector<std::string_view> types = TemplateArguments(name);
    for (size_t i = 0; i < std::min(types.size(), function.template_parameters.size()); ++i) {
      instance.arguments[function.template_parameters[i]] = types[i];
    }
    Value result = Combined(Enter(*function.body, std::move(instance), function.extent.path,
                                  &function, std::move(arguments)),
                            tests_.size());
    result.call = result.call < static_cast<int>(trace_.calls.size()) ? result.call : -1;
    return result;
  }

  // Follows a call of a method of the receiver, a static method, or a function.
  std::optional<Value> Follow(const std::string& name, bool on_this,
                              const std::vector<Value>& arguments) {
    const std::string_view owner = LastName(Qualifier(name));
    const bool qualified = !owner.empty() && owner[0] <= 'Z';
    const auto& own = receiver_.hierarchy.classes;
    const auto base = std::ranges::find(
        own, owner, [](const Instance& item) { return std::string_view(item.type->name.text); });
    const Hierarchy other = qualified && base == own.end()
                                ? index_.Instantiate(Qualifier(name), frame_.path)
                                : Hierarchy();
    const std::span<const Instance> classes = !qualified          ? std::span(own)
                                              : base != own.end() ? std::span(base, own.end())
                                                                  : std::span(other.classes);
    for (const Instance& instance : classes) {
      const Function* method = index_.FindMethod(*instance.type, LastName(name));
      if (method != nullptr && method->body != nullptr)
        return Inline(*method, instance, name, arguments);
    }
    const Function* function =
        qualified || on_this ? nullptr : index_.FindFunction(name, frame_.path);
    if (function == nullptr || function->body == nullptr) return std::nullopt;
    return Inline(*function, {}, name, arguments);
  }

  std::optional<Value> AboutForward(std::string_view method) const {
    const OpSchema* forward = receiver_.forward;
    if (forward == nullptr) return std::nullopt;
    if (method == "ForwardOpType") return Value::String(forward->name);
    if (!IsOneOf(method, {"InputNames", "OutputNames"}) || forward->outputs.empty() ||
        !forward->Knows(Part::kInterface))
      return std::nullopt;
    return Value{
        .kind = Value::Kind::kList,
        .items = Map(method == "InputNames" ? forward->inputs : forward->outputs,
                     [](const Slot& slot) { return Value::String(slot.name, slot.where); })};
  }

  static Value Pushed(Value list, const Value& item) {
    if (list.kind == Value::Kind::kChoice)
      return Choose(list.items[0], Pushed(list.items[1], item), Pushed(list.items[2], item));
    if (list.kind != Value::Kind::kList) return {};
    list.items.push_back(item);
    return list;
  }

  Value Invoke(const Syntax& node) {
    const Syntax& callee = node.children[0];
    if (callee.kind != Kind::kName && callee.kind != Kind::kMember)
      return Evaluate(callee), Value();
    const std::string name = Substituted(callee.text, frame_.instance);
    const std::string_view last = LastName(name);
    const bool is_member = callee.kind == Kind::kMember;
    const Value object = is_member ? Evaluate(callee.children[0]) : ContextValue();
    std::vector<Value> arguments;
    // The messages of checks and logs are long, and decide nothing.
    const bool is_check =
        last.starts_with("PADDLE_ENFORCE") || last == "PADDLE_THROW" || last == "OP_INOUT_CHECK";
    for (size_t i = 1; i < node.children.size() && !is_check; ++i)
      arguments.push_back(Evaluate(node.children[i]));

    if (auto answer = AboutForward(last)) return *answer;
    if (!is_member || callee.children[0].text == "this") {
      if (auto result = Follow(name, is_member, arguments)) return *result;
    }
    std::erase_if(arguments, IsContext);
    std::vector<Value> operands = arguments;
    if (!IsContext(object)) operands.insert(operands.begin(), object);
    if (auto folded = FoldCall(name, operands)) return *folded;

    Value term = Value::Term(std::string(last), std::move(operands));
    if (is_member && Local(callee.children[0]) != nullptr) {
      const std::string& variable = callee.children[0].text;
      if (IsOneOf(last, {"push_back", "emplace_back"}) && arguments.size() == 1) {
        Assign(variable, Pushed(object, arguments[0]));
      } else if (last.starts_with("set_")) {
        Assign(variable, term);
      } else if (IsOneOf(last,
                         {"insert", "erase", "clear", "pop_back", "resize", "append", "assign"})) {
        Assign(variable, {});
      }
    }
    term.call = static_cast<int>(trace_.calls.size());
    trace_.calls.push_back(
        {name, object.call, std::move(arguments), tests_, false, node.where, IsContext(object)});
    return term;
  }

  const CppIndex& index_;
  const Receiver& receiver_;
  Trace trace_;
  Frame frame_;
  std::vector<Value> tests_;
  size_t steps_ = 0;
  size_t depth_ = 0;
  size_t versions_ = 0;
};

void CollectOutcomes(const Value& value, std::vector<Value>& tests, std::vector<Return>& outcomes) {
  if (value.kind != Value::Kind::kChoice) return outcomes.push_back({tests, value});
  for (const size_t arm : {1, 2}) {
    tests.push_back(arm == 1 ? value.items[0] : FoldUnary("!", value.items[0]));
    CollectOutcomes(value.items[arm], tests, outcomes);
    tests.pop_back();
  }
}

bool IsBuildTest(const Value& test) {
  return (test.IsTerm("!") ? test.items[0] : test).IsTerm("#if");
}

}  // namespace

Value Trace::Result() const { return Combined(returns, 0); }

Value ContextValue() { return Symbol("ctx"); }

const Function* FindOverride(const CppIndex& index, const Hierarchy& hierarchy,
                             std::string_view method) {
  for (const Instance& instance : hierarchy.classes) {
    if (const Function* found = index.FindMethod(*instance.type, method)) return found;
  }
  return nullptr;
}

Trace TraceFunction(const CppIndex& index, const Function& function, const Receiver& receiver,
                    std::vector<Value> arguments) {
  if (function.body == nullptr) return {.failure = {"its body was not read", function.name.where}};
  const Instance* owner = Find(receiver.hierarchy.classes, function.owner,
                               [](const Instance& item) { return item.type->name.text; });
  return Evaluator(index, receiver)
      .Run(*function.body, owner != nullptr ? *owner : Instance(), function.extent.path, &function,
           std::move(arguments));
}

Trace TraceBody(const CppIndex& index, const Body& body, std::string_view path) {
  return Evaluator(index, {}).Run(body, {}, path, nullptr, {});
}

Value EvaluateText(const CppIndex& index, std::string_view text, std::string_view from) {
  return Evaluator(index, {}).Text(text, from);
}

std::string BuildCondition(const std::vector<Value>& tests) {
  return Join(Map(Filter(tests, IsBuildTest),
                  [](const Value& test) {
                    return test.IsTerm("!") ? "!(" + test.items[0].items[0].text + ")"
                                            : test.items[0].text;
                  }),
              " && ");
}

bool DependsOnRun(const std::vector<Value>& tests) {
  return !std::ranges::all_of(tests, IsBuildTest);
}

std::vector<Return> Outcomes(const Value& value) {
  std::vector<Value> tests;
  std::vector<Return> outcomes;
  CollectOutcomes(value, tests, outcomes);
  return outcomes;
}

}  // namespace opmigrate
