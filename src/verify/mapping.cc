#include "verify/mapping.h"

#include <fmt/format.h>

#include <functional>

#include "model/syntax.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/cases_file.h"
#include "verify/frame.h"

namespace opmigrate::verify {
namespace {

// The mapping yields no call for this usage.
class NoCall : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

const Attribute* Declared(const OpSchema& schema, const std::string& name) {
  const Attribute* attribute = schema.Attr(name);
  return attribute != nullptr ? attribute : Find(schema.extra_attributes, name, &Attribute::name);
}

void AddDefaults(const OpSchema& schema, Frame& frame) {
  for (const auto* list : {&schema.attributes, &schema.extra_attributes}) {
    for (const Attribute& attribute : *list) {
      if (!attribute.default_value || frame.inputs.contains(attribute.name)) continue;
      if (const auto items = ItemsOf(AsType(*attribute.default_value, attribute.type))) {
        frame.attributes.try_emplace(attribute.name,
                                     harness::Attribute{attribute.name, attribute.type, *items});
      }
    }
  }
}

Frame ForwardFrame(const OpSchema& schema, const Usage& usage) {
  Frame frame;
  for (const auto& [name, tensors] : usage.inputs) {
    const Attribute* attribute = schema.Attr(name);
    if (schema.Input(name) == nullptr && (attribute == nullptr || !attribute->support_tensor)) {
      throw NoCall(fmt::format("{} takes no tensor {}", schema.name, name));
    }
    frame.inputs[name] = {name, std::ssize(tensors), !tensors.empty() && tensors[0].height > 0};
  }
  for (const Slot& slot : schema.inputs) {
    if (!slot.optional && !frame.inputs.contains(slot.name)) {
      throw NoCall(fmt::format("{} requires the input {}", schema.name, slot.name));
    }
  }
  for (const auto& [name, items] : usage.attributes) {
    const Attribute* attribute = Declared(schema, name);
    if (attribute == nullptr || frame.inputs.contains(name)) continue;
    frame.attributes[name] = {name, attribute->type, items};
  }
  AddDefaults(schema, frame);
  for (const Slot& slot : schema.outputs) {
    const auto count = usage.output_counts.find(slot.name);
    const int64_t usual = slot.list ? 2 : 1;
    frame.outputs[slot.name] = {slot.name,
                                count == usage.output_counts.end() ? usual : count->second,
                                usage.selected_rows_outputs.contains(slot.name)};
  }
  return frame;
}

// What the grad maker of `forward` sets. Gradients of outputs are made up, and go to `incoming`.
Frame GradientFrame(const OpSchema& forward, const Frame& outer, const OpSchema& schema,
                    std::vector<harness::Output>& incoming) {
  const Gradient& gradient = *forward.gradient;
  const auto gradient_of = [](const harness::Output& value) {
    return harness::Output{value.variable + "@GRAD", value.count, value.selected_rows,
                           value.variable};
  };
  Frame frame;
  for (const Binding& binding : gradient.inputs) {
    if (binding.source == Binding::Source::kUnknown) {
      throw NoCall(fmt::format("what the grad maker passes as {} is unknown", binding.slot));
    }
    const auto& slots = binding.source == Binding::Source::kInput ? outer.inputs : outer.outputs;
    const auto found = slots.find(binding.forward_slot);
    if (found == slots.end()) continue;
    frame.inputs[binding.slot] = found->second;
    if (binding.source == Binding::Source::kOutputGrad) {
      incoming.push_back(frame.inputs[binding.slot] = gradient_of(found->second));
    }
  }
  for (const Binding& binding : gradient.outputs) {
    const auto found = outer.inputs.find(binding.forward_slot);
    if (binding.source != Binding::Source::kInputGrad || found == outer.inputs.end()) continue;
    harness::Output& output = frame.outputs[binding.slot] = gradient_of(found->second);
    // A second-order call also yields the gradient of X.
    while (std::ranges::any_of(outer.outputs, [&](const auto& other) {
      return other.second.variable == output.variable;
    })) {
      output.variable += "'";
    }
  }
  // An attribute that was given as a tensor travels as one.
  const auto copy = [&](const std::string& from, const std::string& to) {
    if (const auto found = outer.attributes.find(from); found != outer.attributes.end()) {
      frame.attributes[to] = {to, found->second.type, found->second.values};
    } else if (outer.inputs.contains(from) && forward.Input(from) == nullptr) {
      frame.inputs[to] = outer.inputs.at(from);
    }
  };
  if (gradient.all_attributes) {
    frame.attributes = outer.attributes;
    for (const Attribute& attribute : forward.attributes) copy(attribute.name, attribute.name);
  }
  for (const AttributeBinding& binding : gradient.attributes) {
    const Value& value = binding.value;
    const Attribute* declared = Declared(schema, binding.name);
    const std::optional<Items> items = ItemsOf(value);
    if (value.IsTerm("GetAttr") && !value.items.empty()) {
      copy(value.items.back().text, binding.name);
    } else if (items && declared != nullptr) {
      frame.attributes[binding.name] = {binding.name, declared->type, *items};
    } else {
      throw NoCall(fmt::format("what the grad maker passes as {} is unknown", binding.name));
    }
  }
  AddDefaults(schema, frame);
  return frame;
}

int ChooseBranch(const OpSchema& schema, const Frame& frame) {
  if (const Unknown* unknown = Find(schema.unknown, Part::kSignatures, &Unknown::part)) {
    throw NoCall(
        fmt::format("the signature of {} is unknown: {}", schema.name, unknown->reason.text));
  }
  for (size_t i = 0; i < schema.signatures.size(); ++i) {
    const Signature& signature = schema.signatures[i];
    if (signature.for_infer_meta && !frame.for_infer_meta) continue;
    const std::vector<Value> answers =
        Map(signature.tests, [&](const Value& test) { return Evaluate(test, frame); });
    if (std::ranges::any_of(
            answers, [](const Value& answer) { return answer.IsNumber() && answer.number == 0; }))
      continue;
    if (const Value* open = Find(answers, false, &Value::IsNumber)) {
      throw NoCall(fmt::format("cannot tell whether `{}` holds", ToString(*open)));
    }
    return static_cast<int>(i);
  }
  throw NoCall(fmt::format("{} maps this input to no kernel", schema.name));
}

// A sig function may choose each name by any test. The generator's takes the first that is present.
Signature WithNamesChosen(Signature signature, const Frame& frame) {
  const Value call = Evaluate(signature.call, frame);
  if (call.items.size() != 4) return signature;
  size_t part = 1;
  for (auto* arguments : {&signature.inputs, &signature.attributes, &signature.outputs}) {
    const std::vector<Value>& names = call.items[part++].items;
    for (size_t i = 0; i < names.size(); ++i) {
      if (names[i].kind != Value::Kind::kString)
        throw NoCall(fmt::format("cannot tell which name `{}` is", ToString(names[i])));
      arguments->at(i) = {{names[i].text}};
    }
  }
  return signature;
}

// The first name that is present, or null.
const harness::Output* Present(const std::map<std::string, harness::Output>& slots,
                               const Alternatives& names) {
  for (const Word& name : names) {
    if (const auto found = slots.find(name.text); found != slots.end()) return &found->second;
  }
  return nullptr;
}

harness::Attribute AttributeFor(const OpSchema& schema, const Frame& frame,
                                const Alternatives& names) {
  if (const harness::Output* tensor = Present(frame.inputs, names)) {
    return {tensor->variable, "tensor", {tensor->variable}};
  }
  for (const Word& name : names) {
    const auto found = frame.attributes.find(name.text);
    if (found != frame.attributes.end()) return found->second;
  }
  throw NoCall(
      fmt::format("{} has no value for the attribute {}", schema.name, Join(Texts(names), " or ")));
}

void ChooseDtype(const OpSchema& schema, const Frame& frame, harness::Step& step) {
  const KernelKey& key = schema.kernel_key;
  const auto from_input = [&](const std::string& slot) {
    if (!frame.inputs.contains(slot)) {
      throw NoCall(fmt::format("{} takes its dtype from {}, which is absent", schema.name, slot));
    }
    step.dtype_from = frame.inputs.at(slot).variable;
  };
  const auto from_attribute = [&](const std::string& name) {
    const Items& items = Lookup(frame.attributes, name).values;
    step.dtype = items.empty() ? "" : DtypeOfCode(items[0]);
    return !step.dtype.empty();
  };
  using Rule = KernelKey::Dtype;
  if (!ChoiceIsKnown(schema)) {
    const auto input =
        std::ranges::find_if(step.inputs, [](const auto& name) { return !name.empty(); });
    if (input != step.inputs.end()) {
      step.dtype_from = *input;
    } else if (!from_attribute("dtype")) {
      throw NoCall(fmt::format("the dtype of {} is chosen by custom code", schema.name));
    }
  } else if (key.dtype == Rule::kDefault) {
    if (frame.inputs.empty()) throw NoCall(schema.name + " has no input to take a dtype from");
    from_input(frame.inputs.rbegin()->first);
  } else if (key.dtype == Rule::kConstant) {
    step.dtype = DtypeFromEnumerator(key.first);
  } else if (key.dtype == Rule::kAttribute) {
    if (!from_attribute(key.first)) throw NoCall("the attribute " + key.first + " is no dtype");
  } else if (key.dtype == Rule::kAttributeOrInput) {
    if (!from_attribute(key.first)) from_input(key.second);
  } else {
    // Promotion changes nothing unless just one side is complex, which is never derived.
    from_input(key.first);
    step.make_complex = key.dtype == Rule::kComplexInput;
  }
}

// A sig function may name other arguments for InferMeta than for the kernel.
void ChooseInferArguments(const OpSchema& schema, Frame frame, harness::Step& step) {
  frame.for_infer_meta = true;
  const Signature signature =
      WithNamesChosen(schema.signatures[ChooseBranch(schema, frame)], frame);
  const auto position = [](const auto& given, auto& more, const auto& item, auto name) -> int64_t {
    const auto* found = Find(given, std::invoke(name, item), name);
    if (found != nullptr) return found - given.data();
    more.push_back(item);
    return std::ssize(given) + std::ssize(more) - 1;
  };
  for (const Alternatives& names : signature.inputs) {
    const harness::Output* input = Present(frame.inputs, names);
    step.infer_inputs.push_back(position(step.inputs, step.more_inputs,
                                         input != nullptr ? input->variable : "", std::identity()));
  }
  for (const Alternatives& names : signature.attributes) {
    step.infer_attributes.push_back(position(step.attributes, step.more_attributes,
                                             AttributeFor(schema, frame, names),
                                             &harness::Attribute::name));
  }
}

void ChooseInferMeta(const Subject& subject, const OpSchema& schema, const Frame& frame,
                     harness::Step& step) {
  std::string function(LastName(schema.infer_meta.text));
  // A hand-written InferShape cannot be run, so the new definition's InferMeta stands in.
  const OpSchema* successor = Find(subject.new_chain, schema.name, &OpSchema::name);
  if (function.empty() && successor != nullptr && !successor->infer_meta.empty()) {
    // But a dense gradient has the shape of its variable, which holds that InferMeta to account.
    const auto known = [](const harness::Output& output) {
      return output.variable.empty() || (!output.like.empty() && !output.selected_rows);
    };
    if (schema.is_gradient && std::ranges::all_of(step.outputs, known)) return;
    function = LastName(successor->infer_meta.text);
  }
  if (!function.empty()) {
    if (!subject.infer_metas.contains(function)) {
      throw NoCall(fmt::format("the checkout does not define {}", function));
    }
    step.infer_meta = function;
    ChooseInferArguments(schema, frame, step);
  } else if (const auto found = subject.borrowed.find(step.kernel);
             found != subject.borrowed.end()) {
    step.infer_meta = found->second.function;
    step.infer_inputs = found->second.inputs;
    step.infer_attributes = found->second.attributes;
  }
}

void FillStep(const Subject& subject, const OpSchema& schema, const Signature& signature,
              Frame& frame, harness::Step& step) {
  step.kernel = signature.kernel.text;
  for (const Alternatives& names : signature.inputs) {
    const harness::Output* input = Present(frame.inputs, names);
    step.inputs.push_back(input != nullptr ? input->variable : "");
  }
  for (const Alternatives& names : signature.attributes) {
    step.attributes.push_back(AttributeFor(schema, frame, names));
  }
  const auto results = subject.ParametersOf(step.kernel, Parameter::Role::kOutput);
  for (const Alternatives& names : signature.outputs) {
    const size_t position = step.outputs.size();
    const auto found = names.empty() ? frame.outputs.end() : frame.outputs.find(names[0].text);
    // Programs declare an output as the kind that the kernel fills.
    if (found != frame.outputs.end() && position < results.size()) {
      found->second.selected_rows = results[position]->type == "selected_rows";
    }
    step.outputs.push_back(found != frame.outputs.end() ? found->second : harness::Output{});
  }
  // An output that no kernel fills has a shape at most, so a gradient cannot be given it.
  std::erase_if(frame.outputs, [&](const auto& output) {
    return !Has(step.outputs, output.second.variable, &harness::Output::variable);
  });
  ChooseDtype(schema, frame, step);
  ChooseInferMeta(subject, schema, frame, step);
}

}  // namespace

bool ChoiceIsKnown(const OpSchema& schema) {
  return schema.Knows(Part::kKernelKey) && schema.kernel_key.dtype != KernelKey::Dtype::kCustom;
}

Mapping MapUsage(const Subject& subject, const Chain& chain, const Usage& usage) {
  Mapping mapping;
  Frame frame;
  for (size_t i = 0; i < chain.size(); ++i) {
    const OpSchema& schema = chain[i];
    harness::Step& step = mapping.steps.emplace_back();
    int& branch = mapping.branches.emplace_back(-1);
    step.op = schema.name;
    try {
      frame = i == 0 ? ForwardFrame(schema, usage)
                     : GradientFrame(chain[i - 1], frame, schema, step.incoming);
      branch = ChooseBranch(schema, frame);
      FillStep(subject, schema, WithNamesChosen(schema.signatures[branch], frame), frame, step);
    } catch (const NoCall& reason) {
      step.error = reason.what();
      break;
    }
  }
  return mapping;
}

harness::Case MakeCase(const Subject& subject, const NamedUsage& named) {
  harness::Case test{.name = named.name,
                     .description = CaseText(subject.Reference()[0], named.usage),
                     .must_run = named.must_run,
                     .old_steps = MapUsage(subject, subject.old_chain, named.usage).steps,
                     .new_steps = MapUsage(subject, subject.new_chain, named.usage).steps};
  for (const auto& [name, tensors] : named.usage.inputs) test.variables.push_back({name, tensors});
  return test;
}

}  // namespace opmigrate::verify
