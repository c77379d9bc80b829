#include "project/makers.h"

#include <fmt/format.h>

#include <utility>

#include "model/knowledge.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

bool IsString(const std::vector<Value>& values, size_t i) {
  return i < values.size() && values[i].kind == Value::Kind::kString;
}

Word AsWord(const Value& value) { return {value.text, value.where}; }

Trace TraceMethod(const CppIndex& index, const Receiver& receiver, std::string_view name, Part part,
                  OpSchema& schema) {
  const Function* method = FindOverride(index, receiver.hierarchy, name);
  const Word& type = receiver.hierarchy.classes.front().type->name;
  Trace trace = method != nullptr
                    ? TraceFunction(index, *method, receiver)
                    : Trace{.failure = {fmt::format("it has no `{}` that can be followed", name),
                                        type.where}};
  if (!trace.failure.empty()) {
    schema.unknown.push_back(
        {part, {fmt::format("in `{}`, {}", type.text, trace.failure.text), trace.failure.where}});
  }
  return trace;
}

class MakerReader {
 public:
  explicit MakerReader(OpSchema& schema) : schema_(schema) {}

  void Read(const Call& call, int index) {
    const std::string_view name = LastName(call.name);
    if (IsOneOf(name, {"AddInput", "AddOutput", "AddAttr"})) {
      if (!IsString(call.arguments, 0) || DependsOnRun(call.tests)) {
        return Unknown(fmt::format("this `{}` depends on a value that is not a constant", name),
                       call);
      }
      made_[index] = Add(name, call);
    } else if (const auto found = made_.find(call.object); found != made_.end()) {
      const Made made = made_[index] = found->second;
      if (DependsOnRun(call.tests))
        return Unknown(fmt::format("this `{}` is conditional", name), call);
      made.slots != nullptr ? Modify((*made.slots)[made.index], name, call)
                            : Modify(schema_.attributes[made.index], name, call);
    } else if (call.is_statement && call.on_context && name != "AddComment" &&
               !name.starts_with("PADDLE_") && !name.starts_with("set_")) {
      Unknown(fmt::format("`{}` is not defined beside the operators", name), call);
    }
  }

 private:
  struct Made {
    std::vector<Slot>* slots = nullptr;  // Null for an attribute.
    size_t index = 0;
  };

  void Unknown(std::string reason, const Call& call) {
    schema_.unknown.push_back({Part::kInterface, {std::move(reason), call.where}});
  }

  Made Add(std::string_view function, const Call& call) {
    const Value& name = call.arguments[0];
    const std::string condition = BuildCondition(call.tests);
    if (function == "AddAttr") {
      const auto types = TemplateArguments(call.name);
      schema_.attributes.push_back({.name = name.text,
                                    .where = name.where,
                                    .type = types.empty() ? "" : YamlType(types[0]),
                                    .condition = condition});
      return {nullptr, schema_.attributes.size() - 1};
    }
    std::vector<Slot>& slots = function == "AddInput" ? schema_.inputs : schema_.outputs;
    slots.push_back({.name = name.text, .where = name.where, .condition = condition});
    return {&slots, slots.size() - 1};
  }

  void Modify(Slot& slot, std::string_view method, const Call& call) {
    if (method == "AsDuplicable") {
      slot.list = true;
    } else if (method == "AsDispensable") {
      slot.optional = true;
    } else if (method == "AsIntermediate") {
      slot.intermediate = true;
    } else if (method == "AsExtra" || method == "AsQuant") {
      slot.extra = true;
    } else {
      Unknown(fmt::format("`{}` is not a flag of a slot", method), call);
    }
  }

  static void Modify(Attribute& attribute, std::string_view method, const Call& call) {
    if (method == "SetDefault" && !call.arguments.empty()) {
      attribute.default_value = AsType(call.arguments[0], attribute.type);
      attribute.default_value->where = call.where;
    } else if (method == "SupportTensor") {
      attribute.support_tensor = true;
    } else if (method == "AsExtra" || method == "AsQuant") {
      attribute.extra = true;
    } else {
      const bool plain = std::ranges::all_of(call.arguments, &Value::IsConstant);
      attribute.checkers.push_back(
          {plain ? ToString(Value::Term(std::string(method), call.arguments)) : std::string(method),
           call.where});
    }
  }

  OpSchema& schema_;
  std::map<int, Made> made_;
};

Binding ReadBinding(const Call& call) {
  Binding binding{call.arguments[0].text, call.arguments[0].where};
  binding.conditional = !call.tests.empty();
  // `present ? InputGrad("X") : EmptyInputGrad()`
  std::vector<Return> sources = Outcomes(call.arguments[1]);
  binding.conditional = std::erase_if(sources,
                                      [](const Return& source) {
                                        return source.value.text.starts_with("Empty") ||
                                               (source.value.kind == Value::Kind::kList &&
                                                source.value.items.empty());
                                      }) > 0 ||
                        binding.conditional;
  if (sources.size() != 1 || !IsString(sources[0].value.items, 0)) return binding;
  const Value& source = sources[0].value;
  const std::vector<std::string> calls = {"Input", "Output", "OutputGrad", "InputGrad"};
  binding.source =
      static_cast<Binding::Source>(std::ranges::find(calls, source.text) - calls.begin());
  binding.forward_slot = source.items[0].text;
  binding.keeps_empty =
      source.items.size() > 1 && source.items[1].IsNumber() && source.items[1].number == 0;
  return binding;
}

void AddBinding(std::vector<Binding>& bindings, Binding binding) {
  Binding* earlier = Find(bindings, binding.slot, &Binding::slot);
  if (earlier == nullptr) return bindings.push_back(std::move(binding));
  // The arms of one `if`, of which one may pass nothing.
  if (earlier->source == Binding::Source::kUnknown) {
    *earlier = std::move(binding);
  } else if (binding.source != Binding::Source::kUnknown &&
             ToString(binding) != ToString(*earlier)) {
    earlier->source = Binding::Source::kUnknown;
  }
}

void ReadVersions(const Trace& trace, OpSchema& schema) {
  static const Table<std::string> kActions = {
      {"NewInput", "add_input"},         {"DeleteInput", "delete_input"},
      {"ModifyInput", "modify_input"},   {"NewOutput", "add_output"},
      {"DeleteOutput", "delete_output"}, {"ModifyOutput", "modify_output"},
      {"NewAttr", "add_attr"},           {"DeleteAttr", "delete_attr"},
      {"ModifyAttr", "modify_attr"},     {"BugfixWithBehaviorChanged", "fix_bug"}};
  std::vector<VersionAction> actions;
  for (const Call& call : trace.calls) {
    const std::vector<Value>& arguments = call.arguments;
    const std::string& action = Lookup(kActions, LastName(call.name));
    if (!IsString(arguments, 0)) continue;
    if (call.name == "AddCheckpoint") {
      schema.versions.push_back({{arguments[0].text, call.where}, std::exchange(actions, {})});
    } else if (action == "fix_bug") {
      actions.push_back({{action, call.where}, {}, arguments[0].text});
    } else if (!action.empty()) {
      actions.push_back(
          {{action, call.where},
           AsWord(arguments[0]),
           IsString(arguments, 1) ? arguments[1].text : "",
           arguments.size() > 2 ? Word{ToString(arguments[2]), arguments[2].where} : Word()});
    }
  }
}

}  // namespace

void ReadMaker(const CppIndex& index, const Hierarchy& maker, OpSchema& schema) {
  const Trace trace = TraceMethod(index, {maker}, "Make", Part::kInterface, schema);
  MakerReader reader(schema);
  for (size_t i = 0; i < trace.calls.size(); ++i) reader.Read(trace.calls[i], static_cast<int>(i));
}

void ReadGradMaker(const CppIndex& index, const Hierarchy& maker, OpSchema& schema) {
  const bool single = FindOverride(index, maker, "Apply") != nullptr;
  const Trace trace = TraceMethod(index, {maker, &schema}, single ? "Apply" : "operator()",
                                  Part::kGradient, schema);
  auto unknown = [&](std::string reason, Location where) {
    schema.unknown.push_back({Part::kGradient, {std::move(reason), where}});
  };
  Gradient gradient;
  for (const Call& call : trace.calls) {
    const std::string_view name = LastName(call.name);
    if (name == "SetAttrMap") gradient.all_attributes = true;
    if (!IsOneOf(name, {"SetType", "SetInput", "SetOutput", "SetAttr", "SetBlockAttr"})) continue;
    if (!IsString(call.arguments, 0) || (name != "SetType" && call.arguments.size() < 2)) {
      unknown(fmt::format("the name given to this `{}` is not a constant", name), call.where);
    } else if (name == "SetType") {
      if (!gradient.op.empty())
        unknown("the grad maker can make more than one operator", call.where);
      if (gradient.op.empty()) gradient.op = AsWord(call.arguments[0]);
    } else if (name.ends_with("Attr")) {
      gradient.attributes.push_back({call.arguments[0].text, call.arguments[1]});
    } else {
      AddBinding(name == "SetInput" ? gradient.inputs : gradient.outputs, ReadBinding(call));
    }
  }
  if (!gradient.op.empty()) schema.gradient = std::move(gradient);
}

void ReadCompositeMaker(const CppIndex& index, const Hierarchy& maker, OpSchema& schema) {
  schema.composite = maker.classes.front().type->name;
  for (const Call& call :
       TraceMethod(index, {maker, &schema}, "Apply", Part::kGradient, schema).calls) {
    if (call.is_statement && Contains(call.name, "DescTensor"))
      schema.composite = {std::string(LastName(call.name)), call.where};
  }
}

void AddDefaultGradient(const Word& maker, OpSchema& schema) {
  using Source = Binding::Source;
  const bool keeps_empty = Has(TemplateArguments(maker.text), "false");
  Gradient gradient{.op = {schema.name + "_grad", maker.where}, .all_attributes = true};
  for (const Slot& slot : schema.inputs) {
    gradient.inputs.push_back({slot.name, maker.where, Source::kInput, slot.name});
    gradient.outputs.push_back(
        {slot.name + "@GRAD", maker.where, Source::kInputGrad, slot.name, false, keeps_empty});
  }
  for (const Slot& slot : schema.outputs) {
    gradient.inputs.push_back({slot.name, maker.where, Source::kOutput, slot.name});
    gradient.inputs.push_back({slot.name + "@GRAD", maker.where, Source::kOutputGrad, slot.name});
  }
  schema.gradient = std::move(gradient);
}

void ReadDeclared(const CppIndex& index, const Registration& declared, OpSchema& schema) {
  using Kind = Registration::Kind;
  const Part part = declared.kind == Kind::kVersion      ? Part::kVersions
                    : declared.kind == Kind::kInferShape ? Part::kInferShape
                                                         : Part::kInferers;
  const Trace trace = TraceBody(index, *declared.body, declared.extent.path);
  if (!trace.failure.empty() || trace.calls.empty())
    return schema.unknown.push_back({part, trace.failure});
  if (declared.kind == Kind::kVersion) return ReadVersions(trace, schema);

  const std::vector<Value>& arguments = trace.calls.back().arguments;
  for (size_t i = declared.kind == Kind::kInferShape ? 2 : 1; i < arguments.size(); ++i) {
    const Value& value = arguments[i];
    if (declared.kind == Kind::kInferShape && value.items.size() == 1) {
      schema.infer_meta = AsWord(value.items[0]);
    } else if (declared.kind == Kind::kInplace && IsString(value.items, 0) &&
               IsString(value.items, 1)) {
      schema.inplace.push_back({AsWord(value.items[0]), AsWord(value.items[1])});
    } else if (declared.kind == Kind::kNoNeedBuffer && IsString(arguments, i)) {
      schema.no_need_buffer.push_back(AsWord(value));
    } else {
      schema.unknown.push_back(
          {part,
           {fmt::format("this argument of `{}` is not a constant", declared.macro.text),
            value.where}});
    }
  }
}

}  // namespace opmigrate
