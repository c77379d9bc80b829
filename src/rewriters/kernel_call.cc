#include "rewriters/kernel_call.h"

#include <fmt/format.h>

#include <map>
#include <tuple>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Role = Parameter::Role;

std::vector<std::string> KindsOf(const Kernel& kernel, Role role) {
  if (kernel.prototype == nullptr) return {};
  return Map(kernel.prototype->With(role), &Parameter::type);
}

bool CanDispatch(const Kernel& kernel) {
  auto named = [](const std::string& kind) { return kind == "dense" || kind == "selected_rows"; };
  return !KindsOf(kernel, Role::kInput).empty() &&
         std::ranges::all_of(KindsOf(kernel, Role::kInput), named) &&
         std::ranges::all_of(KindsOf(kernel, Role::kOutput), named);
}

std::vector<std::string> FirstNames(const std::vector<Alternatives>& arguments) {
  return Map(arguments, [](const Alternatives& names) { return names[0].text; });
}

PassedAttribute AttributeAt(const OpSchema& schema, const Signature& chosen, size_t position) {
  PassedAttribute passed;
  for (const Signature& branch : schema.signatures) {
    if (branch.kernel.text != chosen.kernel.text || position >= branch.attributes.size()) continue;
    for (const Word& name : branch.attributes[position]) {
      const Slot* input = schema.Attr(name.text) == nullptr ? schema.Input(name.text) : nullptr;
      std::string& field = input == nullptr ? passed.name
                           : input->list    ? passed.tensors
                                            : passed.tensor;
      if (field.empty()) field = name.text;
      passed.varies = passed.varies || (input == nullptr && field != name.text);
    }
  }
  return passed.name.empty() ? PassedAttribute{chosen.attributes[position][0].text} : passed;
}

// Runs a sig function in every situation that its own tests or the generator's can tell apart.
class SignatureTrial {
 public:
  SignatureTrial(const OpSchema& schema, const KernelCall& call) : schema_(schema), call_(call) {}

  bool Run() {
    for (const Kernel* kernel : call_.kernels) {
      kernel_ = kernel;
      if (!Agrees()) return false;
    }
    return true;
  }

 private:
  // Answers from `answers_`, or else notes the first question that has none yet.
  bool Ask(const std::string& question) {
    const auto found = answers_.find(question);
    if (found == answers_.end() && open_.empty()) open_ = question;
    return found != answers_.end() && found->second;
  }

  bool IsPresent(const std::string& input) {
    const Slot* slot = schema_.Input(input);
    return slot != nullptr && (!slot->optional || Ask("has " + input));
  }

  bool Holds(const Value& test) {
    const std::vector<Value>& items = test.items;
    if (test.IsNumber()) return test.number != 0;
    if (test.IsTerm("!")) return !Holds(items[0]);
    if (test.IsTerm("&&")) return Holds(items[0]) && Holds(items[1]);
    if (test.IsTerm("||")) return Holds(items[0]) || Holds(items[1]);
    if (test.kind == Value::Kind::kChoice) return Holds(items[Holds(items[0]) ? 1 : 2]);
    if (items.size() == 2 && items[1].IsNumber() && items[1].number == 0 &&
        IsOneOf(test.text, {">", "!=", "=="}) && items[0].IsTerm("InputSize"))
      return Holds(items[0]) == (test.text != "==");
    if (items.size() != 1 || items[0].kind != Value::Kind::kString) return Ask(ToString(test));
    const std::string& name = items[0].text;
    if (test.IsTerm("HasInput") || test.IsTerm("InputSize")) return IsPresent(name);
    const size_t position = std::ranges::find(call_.inputs, name) - call_.inputs.begin();
    const std::vector<std::string> kinds = KindsOf(*kernel_, Role::kInput);
    if (position < kinds.size() && test.text.starts_with("Is") && Contains(test.text, "Input")) {
      const std::string_view kind = WithoutSuffix(WithoutSuffix(test.text, "s"), "Input");
      return Folded(WithoutSuffix(kind.substr(2), "Tensor")) == Folded(kinds[position]);
    }
    return Ask(ToString(test));
  }

  const Value& Decided(const Value& value) {
    if (value.kind != Value::Kind::kChoice) return value;
    return Decided(value.items[Holds(value.items[0]) ? 1 : 2]);
  }

  std::vector<std::string> Names(const Signature& branch, size_t list,
                                 const std::vector<Alternatives>& arguments) {
    if (branch.call.items.empty()) return FirstNames(arguments);
    return Map(branch.call.items[list].items,
               [&](const Value& name) { return Decided(name).text; });
  }

  bool AgreesOnce() {
    const std::vector<std::string> attributes =
        Map(call_.attributes, [&](const PassedAttribute& passed) {
          return IsPresent(passed.tensor)    ? passed.tensor
                 : IsPresent(passed.tensors) ? passed.tensors
                                             : passed.name;
        });
    for (const Signature& branch : schema_.signatures) {
      if (!std::ranges::all_of(branch.tests, [&](const Value& test) { return Holds(test); }))
        continue;
      return branch.kernel.text == kernel_->name &&
             Names(branch, 1, branch.inputs) == call_.inputs &&
             Names(branch, 2, branch.attributes) == attributes &&
             Names(branch, 3, branch.outputs) == call_.outputs;
    }
    return false;
  }

  bool Agrees() {
    constexpr size_t kMostTrials = 4096;
    open_.clear();
    const bool agrees = AgreesOnce();
    if (open_.empty() || ++trials_ > kMostTrials) return agrees && open_.empty();
    const std::string question = open_;
    const bool always = std::ranges::all_of(std::array{false, true}, [&](bool answer) {
      answers_[question] = answer;
      return Agrees();
    });
    answers_.erase(question);
    return always;
  }

  const OpSchema& schema_;
  const KernelCall& call_;
  const Kernel* kernel_ = nullptr;
  std::map<std::string, bool> answers_;
  std::string open_;
  size_t trials_ = 0;
};

}  // namespace

const Kernel* FunctionKernel(const Project& project, std::string_view name) {
  const Kernel* found = nullptr;
  for (const Kernel* kernel : project.KernelsNamed(name)) {
    if (kernel->IsFunction() && (found == nullptr || found->prototype == nullptr)) found = kernel;
  }
  return found;
}

const Parameter* KernelCall::ParameterFor(Role role, std::string_view name) const {
  if (kernels.empty() || kernels[0]->prototype == nullptr) return nullptr;
  const std::vector<const Parameter*> parameters = kernels[0]->prototype->With(role);
  const std::vector<std::string> names = role == Role::kInput ? inputs
                                         : role == Role::kOutput
                                             ? outputs
                                             : Map(attributes, &PassedAttribute::name);
  const size_t position = std::ranges::find(names, name) - names.begin();
  return position < std::min(names.size(), parameters.size()) ? parameters[position] : nullptr;
}

KernelCall ChooseCall(const Project& project, const OpSchema& schema, const OpEntry* entry) {
  std::vector<const Signature*> branches;
  for (const Signature& branch : schema.signatures) {
    if (FunctionKernel(project, branch.kernel.text) != nullptr) branches.push_back(&branch);
  }
  const Prototype* infer_meta = project.Cpp().FindPrototype(schema.infer_meta.text, "");
  const size_t needed = infer_meta != nullptr ? infer_meta->With(Role::kAttribute).size() : 0;
  std::ranges::stable_sort(branches, {}, [&](const Signature* branch) {
    size_t listed = 0;
    while (entry != nullptr && listed < entry->kernels.size() &&
           entry->kernels[listed].kernel.text != branch->kernel.text)
      ++listed;
    const auto kinds = KindsOf(*FunctionKernel(project, branch->kernel.text), Role::kInput);
    return std::tuple(-std::ssize(branch->outputs), branch->attributes.size() < needed, listed,
                      -std::ssize(branch->inputs) - std::ssize(branch->attributes),
                      -std::ranges::count(kinds, "dense"));
  });
  if (branches.empty()) return {};

  const Signature& chosen = *branches[0];
  KernelCall call{.inputs = FirstNames(chosen.inputs), .outputs = FirstNames(chosen.outputs)};
  for (size_t i = 0; i < chosen.attributes.size(); ++i)
    call.attributes.push_back(AttributeAt(schema, chosen, i));
  constexpr size_t kMostKernels = 3;  // The generator gives up on more.
  for (const Signature* branch : branches) {
    const Kernel* kernel = FunctionKernel(project, branch->kernel.text);
    auto told_apart = [&](const Kernel* other) {
      return CanDispatch(*kernel) && CanDispatch(*other) &&
             KindsOf(*kernel, Role::kInput) != KindsOf(*other, Role::kInput);
    };
    if (FirstNames(branch->inputs) == call.inputs && FirstNames(branch->outputs) == call.outputs &&
        branch->attributes.size() == call.attributes.size() && call.kernels.size() < kMostKernels &&
        std::ranges::all_of(call.kernels, told_apart))
      call.kernels.push_back(kernel);
  }
  return call;
}

bool GeneratesSameSignature(const OpSchema& schema, const KernelCall& call) {
  return std::ranges::all_of(schema.signatures,
                             [&](const Signature& branch) {
                               return Has(call.kernels, branch.kernel.text, &Kernel::name);
                             }) &&
         SignatureTrial(schema, call).Run();
}

std::string DispatchLine(const Kernel& kernel) {
  return fmt::format("{} {{{} -> {}}}", kernel.name, Join(KindsOf(kernel, Role::kInput)),
                     Join(KindsOf(kernel, Role::kOutput)));
}

}  // namespace opmigrate
