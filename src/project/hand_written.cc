#include "project/hand_written.h"

#include <fmt/format.h>

#include "project/kernel_keys.h"
#include "project/makers.h"
#include "support/lists.h"
#include "support/parallel.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

class RegistrationReader {
 public:
  RegistrationReader(const CppIndex& index, HandWritten& op)
      : index_(index), op_(op), schema_(op.schema), path_(op.registration->extent.path) {}

  void Run() {
    const std::vector<Word>& arguments = op_.registration->arguments;
    schema_.name = arguments[0].text;
    schema_.where = arguments[0].where;
    for (size_t i = 1; i < arguments.size(); ++i) ReadPart(arguments[i]);
    if (op_.op_class.classes.empty())
      Unread(Use(arguments[1].text), arguments[1],
             {Part::kKernelKey, Part::kTransforms, Part::kInferShape});
    if (!default_gradient_.empty()) AddDefaultGradient(default_gradient_, schema_);
  }

 private:
  Hierarchy Use(std::string_view name) {
    Hierarchy hierarchy = index_.Instantiate(name, path_);
    for (const Instance& instance : hierarchy.classes) AddOnce(op_.classes, instance.type);
    return hierarchy;
  }

  void Unread(const Hierarchy& hierarchy, const Word& part, std::initializer_list<Part> parts) {
    const std::string_view missing =
        LastName(hierarchy.foreign_bases.empty() ? part.text : hierarchy.foreign_bases[0].text);
    for (const Part unknown : parts) {
      schema_.unknown.push_back(
          {unknown,
           {fmt::format("`{}` is not defined beside the operators", missing), part.where}});
    }
  }

  void ReadPart(const Word& part) {
    if (LastName(Qualifier(part.text)) == "conditional") {
      const std::vector<std::string_view> arms = TemplateArguments(Qualifier(part.text));
      const Value test = arms.size() == 3 ? EvaluateText(index_, arms[0], path_) : Value();
      if (test.IsNumber())
        return ReadPart({std::string(arms[test.number != 0 ? 1 : 2]), part.where});
      return schema_.unknown.push_back(
          {Part::kInferers, {"this `std::conditional` cannot be decided", part.where}});
    }
    if (part.text == "void" || LastName(part.text) == "EmptyGradOpMaker") return;
    for (const Registration::Kind kind :
         {Registration::Kind::kInferShape, Registration::Kind::kInplace,
          Registration::Kind::kNoNeedBuffer}) {
      const Registration* declared = index_.Nearest(kind, part.text, path_);
      if (declared == nullptr ||
          (declared->extent.path != path_ && !declared->extent.path.ends_with(".h")))
        continue;
      op_.inferers.push_back(declared);
      return ReadDeclared(index_, *declared, schema_);
    }
    ReadClass(Use(part.text), part);
  }

  void ReadClass(const Hierarchy& type, const Word& part) {
    auto derives = [&](std::initializer_list<std::string_view> bases) {
      return !type.classes.empty() && std::ranges::any_of(bases, [&](std::string_view base) {
        return type.DerivesFrom(base);
      });
    };
    // The dynamic graph's grad maker repeats the static one.
    if (ContainsWord(part.text, "OpBase") || derives({"GradOpBaseMakerBase"})) return;
    if (type.DerivesFrom("DefaultGradOpMaker")) {
      default_gradient_ = part;
    } else if (derives({"OperatorWithKernel", "OperatorBase"})) {
      op_.op_class = type;
      schema_.runs_itself = !type.DerivesFrom("OperatorWithKernel");
      if (const Function* own = FindOverride(index_, type, "InferShape"))
        schema_.infer_shape = own->name.where;
    } else if (derives({"OpProtoAndCheckerMaker"})) {
      op_.maker = type;
      ReadMaker(index_, type, schema_);
    } else if (derives({"SingleGradOpMaker", "GradOpDescMakerBase"})) {
      ReadGradMaker(index_, type, schema_);
    } else if (derives({"CompositeGradOpMakerBase", "GradCompositeOpMakerBase"})) {
      ReadCompositeMaker(index_, type, schema_);
    } else if (derives({"VarTypeInference", "StaticGraphVarTypeInference",
                        "PassInDtypeAndVarTypeToOutput"})) {
      schema_.var_type_inference = type.classes[0].type->name;
    } else if (derives({"InferShapeBase"})) {
      schema_.infer_shape = type.classes[0].type->name.where;
    } else if (derives({"InplaceOpInference", "NoNeedBufferVarsInference"})) {
      schema_.unknown.push_back(
          {Part::kInferers,
           {fmt::format("`{}` decides at run time", LastName(part.text)), part.where}});
    } else {
      Unread(type, part, {Part::kInterface, Part::kGradient, Part::kInferers, Part::kInferShape});
    }
  }

  const CppIndex& index_;
  HandWritten& op_;
  OpSchema& schema_;
  std::string_view path_;
  Word default_gradient_;
};

// A gradient has no Maker: it has the slots that its forward operator's grad maker sets.
void Inherit(const OpSchema& forward, OpSchema& schema) {
  const Gradient& gradient = *forward.gradient;
  auto slot = [&](const Binding& binding) {
    const bool of_input =
        binding.source == Binding::Source::kInput || binding.source == Binding::Source::kInputGrad;
    const Slot* source =
        of_input ? forward.Input(binding.forward_slot) : forward.Output(binding.forward_slot);
    return Slot{.name = binding.slot,
                .where = binding.where,
                .list = source != nullptr && source->list,
                .optional = binding.conditional || (source != nullptr && source->optional)};
  };
  schema.inputs = Map(gradient.inputs, slot);
  schema.outputs = Map(gradient.outputs, slot);
  if (gradient.all_attributes) schema.attributes = forward.attributes;
  for (const AttributeBinding& set : gradient.attributes) {
    const Attribute* source = forward.Attr(set.name);
    if (schema.Attr(set.name) == nullptr)
      schema.attributes.push_back(source != nullptr ? *source
                                                    : Attribute{set.name, set.value.where});
  }
  for (const Unknown& unknown : forward.unknown) {
    if (unknown.part == Part::kInterface || unknown.part == Part::kGradient)
      schema.unknown.push_back({Part::kInterface, unknown.reason});
  }
}

// Generated grad makers pass on `AxisTensor` if it is there, even for an operator that has none.
void DropDeadBindings(OpSchema& schema) {
  if (!schema.gradient || !schema.Knows(Part::kInterface)) return;
  std::erase_if(schema.gradient->inputs, [&](const Binding& binding) {
    return binding.conditional && binding.source == Binding::Source::kInput &&
           binding.slot == binding.forward_slot && Contains(binding.slot, "Tensor") &&
           schema.Input(binding.slot) == nullptr;
  });
}

void LinkGradients(std::vector<HandWritten>& ops) {
  std::unordered_map<std::string_view, HandWritten*> makerless;
  std::vector<HandWritten*> queue;
  for (HandWritten& op : ops) {
    if (op.maker.classes.empty()) {
      makerless.emplace(op.schema.name, &op);
    } else {
      queue.push_back(&op);
    }
  }
  for (size_t i = 0; i < queue.size(); ++i) {
    OpSchema& forward = queue[i]->schema;
    DropDeadBindings(forward);
    HandWritten* gradient =
        forward.gradient ? Lookup(makerless, forward.gradient->op.text) : nullptr;
    if (gradient == nullptr || gradient->forward != nullptr) continue;
    gradient->forward = queue[i];
    Inherit(forward, gradient->schema);
    queue.push_back(gradient);
  }
  for (HandWritten& op : ops) {
    if (!op.maker.classes.empty()) continue;
    op.schema.is_gradient = op.forward != nullptr || Contains(op.schema.name, "_grad");
    if (op.forward == nullptr && op.schema.is_gradient) {
      op.schema.unknown.push_back(
          {Part::kInterface, {"no hand-written grad maker makes it", op.schema.where}});
    }
  }
}

}  // namespace

std::vector<HandWritten> LinkHandWritten(const CppIndex& index) {
  std::vector<HandWritten> ops = Map(index.All(Registration::Kind::kOperator),
                                     [](const Registration* item) { return HandWritten{item}; });
  ParallelFor(ops.size(), [&](size_t i) { RegistrationReader(index, ops[i]).Run(); });
  LinkGradients(ops);
  ParallelFor(ops.size(), [&](size_t i) {
    HandWritten& op = ops[i];
    if (const Function* key = FindOverride(index, op.op_class, "GetExpectedKernelType"))
      ReadKernelKey(index, *key, op.op_class, op.schema);
    if (const Function* transform = FindOverride(index, op.op_class, "GetKernelTypeForVar"))
      ReadTransforms(index, *transform, op.op_class, op.schema);
  });
  return ops;
}

}  // namespace opmigrate
