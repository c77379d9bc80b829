#include "project/yaml_schema.h"

#include <fmt/format.h>

#include "project/evaluator.h"
#include "project/folding.h"
#include "project/kernel_keys.h"
#include "project/project.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

bool Names(const std::vector<Word>& words, std::string_view name) {
  return Has(words, name, &Word::text);
}

Value DefaultOf(const Project& project, const Argument& argument, const std::string& stored) {
  const Word& text = argument.default_value;
  const bool quoted = argument.type.text == "Scalar(double)" && stored == "str";
  Value value = quoted ? Value::String(text.text)
                       : AsType(EvaluateText(project.Cpp(), text.text, ""), stored);
  // A place is stored as its allocation type, where 0 is none.
  if (value.IsTerm("CPUPlace")) value = Value::Integer(1, text.text);
  value.where = text.where;
  return value;
}

std::string StoredType(const Argument& argument) {
  const std::string type = YamlType(argument.type.text);
  const std::string& stored = Lookup(Types().attributes, type);
  return stored.empty() ? type : stored;
}

class SchemaBuilder {
 public:
  SchemaBuilder(const Project& project, const Definition& definition)
      : project_(project),
        definition_(definition),
        op_(*definition.op),
        compat_(definition.compat != nullptr ? *definition.compat : NoCompat()) {}

  OpSchema Run() {
    schema_.name = definition_.legacy_name;
    schema_.where = definition_.Where();
    schema_.is_gradient = definition_.is_backward;
    if (!op_.interface.readable) {
      for (const Part part : {Part::kInterface, Part::kSignatures})
        schema_.unknown.push_back({part, {"its arguments do not parse", schema_.where}});
    }
    const std::vector<Word>& broken = project_.Facts(project_.GetLayout().compat).broken;
    if (definition_.compat == nullptr && !broken.empty() &&
        project_.UnreadYamlMayDefine(definition_.Root().Stem())) {
      for (const Part part : {Part::kInterface, Part::kKernelKey, Part::kTransforms,
                              Part::kSignatures, Part::kInferers, Part::kGradient})
        schema_.unknown.push_back({part, {"op_compat does not parse", broken[0].where}});
    }
    schema_.inputs = Map(op_.interface.inputs, [&](const Argument& input) {
      return MakeSlot(input, compat_.inputs, compat_.extra_inputs);
    });
    schema_.outputs = Map(op_.interface.outputs, [&](const Argument& output) {
      return MakeSlot(output, compat_.outputs, compat_.extra_outputs);
    });
    schema_.attributes.reserve(op_.interface.attributes.size());
    for (const Argument& attribute : op_.interface.attributes) AddAttribute(attribute);
    AddKernelKey();
    AddTransforms();
    AddSignatures();
    schema_.infer_meta = op_.infer_meta;
    if (op_.inplace.size() == 1 || project_.GeneratorHas("keeps_several_inplace_pairs")) {
      for (const WordPair& pair : op_.inplace)
        schema_.inplace.push_back({Legacy(pair.from), Legacy(pair.to)});
    }
    schema_.no_need_buffer =
        Map(op_.no_need_buffer, [&](const Word& name) { return Legacy(name); });
    return std::move(schema_);
  }

 private:
  static const CompatEntry& NoCompat() {
    static const CompatEntry kNone;
    return kNone;
  }

  Word Legacy(const Word& name) const {
    for (const auto* slots : {&schema_.inputs, &schema_.outputs}) {
      if (const Slot* slot = Find(*slots, name.text, &Slot::yaml_name))
        return {slot->name, name.where};
    }
    return {definition_.LegacyArgument(name.text), name.where};
  }

  bool Passes(const Argument& argument) const {
    return !op_.kernel_parameters || Names(*op_.kernel_parameters, argument.name.text);
  }

  // A forward entry's argument is renamed only by the section that it belongs in.
  std::string LegacyName(const Argument& argument, const std::vector<WordPair>& section) const {
    const std::string& name = argument.name.text;
    std::string legacy;
    if (definition_.is_backward) {
      legacy = definition_.LegacyArgument(name);
    } else {
      const WordPair* pair = Find(
          section, name, [](const WordPair& item) -> const std::string& { return item.from.text; });
      legacy = pair != nullptr ? pair->to.text : name;
    }
    if (argument.IsTensor() && project_.GeneratorHas("capitalises_slots") && legacy[0] >= 'a') {
      const size_t suffix = std::min(legacy.find('@'), legacy.size());
      legacy = PascalCase(legacy.substr(0, suffix)) + legacy.substr(suffix);
    }
    return legacy;
  }

  Slot MakeSlot(const Argument& argument, const std::vector<WordPair>& section,
                const std::vector<Word>& extras) const {
    const std::string& name = argument.name.text;
    return {.name = LegacyName(argument, section),
            .where = argument.name.where,
            .list = argument.IsList(),
            .optional = Names(op_.optional, name),
            .intermediate = &section == &compat_.outputs && Names(op_.intermediate, name),
            .extra = !definition_.is_backward && Names(extras, name),
            .yaml_name = name};
  }

  void AddAttribute(const Argument& argument) {
    if (!Passes(argument) && project_.GeneratorHas("drops_unused_attributes")) return;
    Attribute attribute{.name = LegacyName(argument, compat_.attributes),
                        .where = argument.name.where,
                        .type = StoredType(argument),
                        .yaml_name = argument.name.text,
                        .yaml_type = YamlType(argument.type.text)};
    const bool int_array = attribute.yaml_type == "IntArray";
    // The generator takes `Scalar[]` for a Scalar too.
    if (int_array || attribute.yaml_type.starts_with("Scalar")) {
      const TensorAttribute* config =
          Find(compat_.tensor_attributes, argument.name.text,
               [](const TensorAttribute& item) -> const std::string& { return item.name.text; });
      if (config != nullptr && config->int_array != int_array) config = nullptr;
      if (config != nullptr && !config->data_type.empty())
        attribute.type = YamlType(config->data_type.text) + (int_array ? "[]" : "");
      attribute.support_tensor = config != nullptr && config->support_tensor;
      if (!attribute.support_tensor) AddCompanions(attribute, config);
    }
    if (!argument.default_value.empty())
      attribute.default_value = DefaultOf(project_, argument, attribute.type);
    schema_.attributes.push_back(std::move(attribute));
  }

  void AddCompanions(const Attribute& attribute, const TensorAttribute* config) {
    const bool int_array = attribute.yaml_type == "IntArray";
    const std::string stem = PascalCase(attribute.yaml_name) + "Tensor";
    Word single = config != nullptr ? config->tensor_name : Word();
    Word list = config != nullptr ? config->tensors_name : Word{stem + "List", attribute.where};
    if (single.empty() && (config == nullptr || !int_array)) single = {stem, attribute.where};
    auto add = [&](const Word& name, bool is_list) {
      if (name.empty()) return;
      schema_.inputs.push_back({.name = name.text,
                                .where = name.where,
                                .list = is_list,
                                .optional = true,
                                .supplies = attribute.name});
    };
    add(single, false);
    if (int_array) add(list, true);
  }

  bool Promotes() const { return compat_.complex_promote.size() == 2 && definition_.order < 2; }

  void AddKernelKey() {
    using Dtype = KernelKey::Dtype;
    KernelKey& key = schema_.kernel_key;
    for (const WordPair& pair : compat_.kernel_key_functions) {
      if (StemOf(pair.from.text) != definition_.Stem()) continue;
      key.function = pair.to.text;
      if (const Function* function = project_.Cpp().FindFunction(key.function, ""))
        return ReadKernelKey(project_.Cpp(), *function, {}, schema_);
      return schema_.unknown.push_back(
          {Part::kKernelKey, {fmt::format("`{}` is not defined", key.function), pair.to.where}});
    }
    if (op_.data_type.size() == 1) {
      const std::string& text = op_.data_type[0].text;
      const bool complex = text.starts_with("complex(");
      const std::string name(complex ? WithoutSuffix(WithoutPrefix(text, "complex("), ")") : text);
      key.first = Legacy({name}).text;
      key.dtype = FindArgument(op_.interface.inputs, name) != nullptr
                      ? (complex ? Dtype::kComplexInput : Dtype::kInput)
                  : FindArgument(op_.interface.attributes, name) != nullptr ? Dtype::kAttribute
                  : Contains(name, "DataType::")                            ? Dtype::kConstant
                                                                            : Dtype::kCustom;
      if (key.dtype == Dtype::kConstant) key.first = LastName(name);
    } else if (op_.data_type.size() > 1) {
      key = {Dtype::kAttributeOrInput, Legacy(op_.data_type[0]).text,
             Legacy(op_.data_type[1]).text};
    } else if (Promotes() && !definition_.is_backward) {
      key = {Dtype::kPromoted, compat_.complex_promote[0].text, compat_.complex_promote[1].text};
      key.where = compat_.complex_promote[0].where;
    }
    if (!op_.backend.empty()) {
      key.backend = KernelKey::Backend::kInput;
      key.backend_source = Legacy(op_.backend[0]).text;
      // Here the generator does not turn `_grad` into `@GRAD`.
      if (definition_.generates && key.backend_source.ends_with("@GRAD"))
        key.backend_source = std::string(WithoutSuffix(key.backend_source, "@GRAD")) + "_grad";
      key.where = op_.backend[0].where;
    }
    key.force_cpu = op_.force_backend.text == "force_cpu";
    if (!op_.data_type.empty()) key.where = op_.data_type[0].where;
  }

  void AddTransforms() {
    const bool skips = !op_.skip_transform.empty();
    const std::vector<Word>& listed = skips ? op_.skip_transform : op_.support_trans_dtype;
    if (!listed.empty()) schema_.transforms_where = listed[0].where;
    for (Slot& input : schema_.inputs) {
      // The generated code asks for `Out_grad`, which no slot `Out@GRAD` answers to.
      if (Names(listed, input.yaml_name) && !input.name.ends_with("@GRAD"))
        input.transform = skips ? Transform::kSkip : Transform::kCast;
      if (listed.empty() && Promotes()) input.transform = Transform::kCastIfComplex;
    }
  }

  void AddSignatures() {
    schema_.signature_source = SignatureSource::kYaml;
    Signature signature;
    std::vector<const Slot*> passed;
    for (size_t i = 0; i < op_.interface.inputs.size(); ++i) {
      if (!Passes(op_.interface.inputs[i])) continue;
      passed.push_back(&schema_.inputs[i]);
      signature.inputs.push_back({{passed.back()->name, passed.back()->where}});
    }
    for (const Attribute& attribute : schema_.attributes) {
      if (!Passes(*FindArgument(op_.interface.attributes, attribute.yaml_name))) continue;
      Alternatives& names = signature.attributes.emplace_back();
      for (const Slot& input : schema_.inputs) {
        if (input.supplies == attribute.name) names.push_back({input.name, input.where});
      }
      names.push_back({attribute.name, attribute.where});
    }
    for (const Slot& output : schema_.outputs)
      signature.outputs.push_back({{output.name, output.where}});
    for (const Dispatch& dispatch : op_.kernels) {
      Signature& branch = schema_.signatures.emplace_back(signature);
      branch.kernel = dispatch.kernel;
      branch.where = dispatch.kernel.where;
      for (size_t i = 0;
           op_.kernels.size() > 1 && i < std::min(passed.size(), dispatch.inputs.size()); ++i) {
        branch.tests.push_back(KindTest(*passed[i], dispatch.inputs[i].text));
      }
    }
  }

  static Value KindTest(const Slot& input, const std::string& kind) {
    const Value name = Value::String(input.name);
    const Value test = Value::Term(
        fmt::format("Is{}{}Input", PascalCase(kind), kind == "selected_rows" ? "" : "Tensor"),
        {name});
    return input.optional ? FoldBinary("||", FoldUnary("!", Value::Term("HasInput", {name})), test)
                          : test;
  }

  const Project& project_;
  const Definition& definition_;
  const OpEntry& op_;
  const CompatEntry& compat_;
  OpSchema schema_;
};

// The names in a `forward` line are its own, and stand for the forward operator's by position.
Binding Bind(const Definition& forward, const Definition& backward, const Slot& slot,
             std::string_view name, bool is_output) {
  using Source = Binding::Source;
  const Interface& line = backward.op->forward_interface;
  Binding binding{slot.name, slot.where, Source::kUnknown, "", slot.optional};
  auto from = [&](Source source, std::string_view local, bool of_inputs) {
    const std::vector<Argument>& names = of_inputs ? line.inputs : line.outputs;
    const std::vector<Slot>& slots = of_inputs ? forward.schema.inputs : forward.schema.outputs;
    const Argument* argument = FindArgument(names, local);
    if (argument == nullptr || static_cast<size_t>(argument - names.data()) >= slots.size())
      return false;
    binding.source = source;
    binding.forward_slot = slots[argument - names.data()].name;
    return true;
  };
  const std::string_view stem = name.ends_with("_grad") ? WithoutSuffix(name, "_grad") : "";
  if (is_output) {
    if (!from(Source::kInputGrad, stem, true)) from(Source::kInput, name, true);
    binding.keeps_empty =
        backward.compat != nullptr && Names(backward.compat->drop_empty_grad, name);
  } else if (!from(Source::kInput, name, true) && !from(Source::kOutput, name, false)) {
    from(Source::kOutputGrad, stem, false);
  }
  return binding;
}

Gradient OwnGradient(const Definition& forward, const Definition& backward) {
  Gradient gradient{.op = {backward.legacy_name, backward.Where()}, .all_attributes = true};
  for (const Slot& slot : backward.schema.inputs) {
    if (slot.supplies.empty()) {
      gradient.inputs.push_back(Bind(forward, backward, slot, slot.yaml_name, false));
    } else if (forward.schema.Input(slot.name) != nullptr) {
      gradient.inputs.push_back({slot.name, slot.where, Binding::Source::kInput, slot.name, true});
    }
  }
  for (const Slot& slot : backward.schema.outputs)
    gradient.outputs.push_back(Bind(forward, backward, slot, slot.yaml_name, true));
  for (const Attribute& attribute : backward.schema.attributes) {
    if (attribute.default_value &&
        FindArgument(backward.op->forward_interface.attributes, attribute.yaml_name) == nullptr) {
      gradient.attributes.push_back({attribute.name, *attribute.default_value});
    }
  }
  return gradient;
}

Gradient InvokedGradient(const Project& project, const Definition& forward,
                         const Definition& backward, const Definition& target) {
  const Invocation& invoke = backward.op->invoke;
  const OpSchema& callee = target.schema;
  Gradient gradient{{callee.name, invoke.name.where}};
  const size_t inputs = target.op->interface.inputs.size();
  for (size_t i = 0; i < invoke.arguments.size(); ++i) {
    const Word& argument = invoke.arguments[i];
    if (i < inputs) {
      gradient.inputs.push_back(
          Bind(forward, backward, {callee.inputs[i].name, argument.where}, argument.text, false));
    } else if (i - inputs < callee.attributes.size()) {
      const Attribute& attribute = callee.attributes[i - inputs];
      const Attribute* own = Find(backward.schema.attributes, argument.text, &Attribute::yaml_name);
      Value value = own != nullptr ? Value::Term("GetAttr", {Value::String(own->name)})
                                   : EvaluateText(project.Cpp(), argument.text, "");
      value.where = argument.where;
      gradient.attributes.push_back({attribute.name, std::move(value)});
      for (const Slot& companion : forward.schema.inputs) {
        if (own == nullptr || companion.supplies != own->name) continue;
        gradient.inputs.push_back(
            {companion.name, argument.where, Binding::Source::kInput, companion.name, true});
      }
    }
  }
  const std::vector<Slot>& outputs = backward.schema.outputs;
  for (size_t i = 0; i < std::min(outputs.size(), callee.outputs.size()); ++i) {
    gradient.outputs.push_back(Bind(forward, backward, {callee.outputs[i].name, outputs[i].where},
                                    outputs[i].yaml_name, true));
  }
  return gradient;
}

}  // namespace

OpSchema SchemaFromYaml(const Project& project, const Definition& definition) {
  return SchemaBuilder(project, definition).Run();
}

void AddYamlGradient(const Project& project, Definition& forward) {
  if (forward.backwards.empty()) return;
  const Definition& backward = *forward.backwards[0];
  const OpEntry& op = *backward.op;
  forward.schema.composite = op.composite.name;
  if (!op.interface.readable || !op.forward_interface.readable) {
    forward.schema.unknown.push_back(
        {Part::kGradient, {"its backward entry does not parse", backward.Where()}});
  } else if (!op.kernels.empty() && op.invoke.name.empty()) {
    forward.schema.gradient = OwnGradient(forward, backward);
  } else if (const auto targets = project.Visible(backward, op.invoke.name.text);
             !targets.empty()) {
    forward.schema.gradient = InvokedGradient(project, forward, backward, *targets[0]);
  }
}

Attribute ExtraAttribute(const Project& project, const Argument& extra) {
  Attribute attribute{
      .name = extra.name.text, .where = extra.name.where, .type = StoredType(extra), .extra = true};
  if (!extra.default_value.empty())
    attribute.default_value = DefaultOf(project, extra, attribute.type);
  return attribute;
}

}  // namespace opmigrate
