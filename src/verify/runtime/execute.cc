#include "execute.h"

#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "attributes.h"
#include "registry.h"
#include "tensors.h"

// In the SDK's library, but not in its headers.
namespace paddle::framework {
void InitMemoryMethod();
void InitDevices();
}  // namespace paddle::framework

namespace opmigrate::harness {

// A GPU build replaces these two with those of gpu.cu.
__attribute__((weak)) std::string GpuProblem() { return "built without CUDA"; }
__attribute__((weak)) std::string GpuError() { return ""; }

std::vector<KernelEntry>& CheckoutKernels() {
  static std::vector<KernelEntry> kernels;
  return kernels;
}

std::map<std::string, InferMetaEntry>& CheckoutInferMetas() {
  static std::map<std::string, InferMetaEntry> functions;
  return functions;
}

namespace {

GuardedAllocator& HostMemory() {
  static GuardedAllocator allocator;
  return allocator;
}

bool InHarness(const void* address) {
  Dl_info theirs;
  Dl_info ours;
  return dladdr(address, &theirs) != 0 &&
         dladdr(reinterpret_cast<void*>(&HostMemory), &ours) != 0 &&
         theirs.dli_fbase == ours.dli_fbase;
}

// The SDK's function of the same name and signature, or else `function`.
void* ReleasedTwin(void* function) {
  Dl_info info;
  if (dladdr(function, &info) == 0 || info.dli_saddr != function) {
    return function;
  }
  void* twin = dlsym(RTLD_DEFAULT, info.dli_sname);
  return twin ? twin : function;
}

// Paddle's messages are pages long; their summary is the last part.
std::string Summary(const std::string& message) {
  const size_t heading = message.rfind("-----\n");
  std::istringstream words(heading == std::string::npos ? message : message.substr(heading + 6));
  std::string summary;
  for (std::string word; words >> word && word != "[Hint:";) {
    summary += (summary.empty() ? "" : " ") + word;
  }
  return summary.empty() ? "an exception with no message" : summary;
}

bool SameArguments(const phi::KernelArgsDef& a, const phi::KernelArgsDef& b) {
  const auto same = [](const auto& first, const auto& second) {
    return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                      [](const auto& x, const auto& y) { return x.type_index == y.type_index; });
  };
  return same(a.input_defs(), b.input_defs()) && same(a.attribute_defs(), b.attribute_defs()) &&
         same(a.output_defs(), b.output_defs());
}

// The static graph gives InferMeta a null pointer for an absent output.
class StaticInferMetaContext : public phi::InferMetaContext {
 public:
  StaticInferMetaContext() : InferMetaContext(phi::MetaConfig(true, false)) {}

  phi::MetaTensor* MutableOutputAt(size_t index) override {
    phi::MetaTensor* output = InferMetaContext::MutableOutputAt(index);
    return output->initialized() ? output : nullptr;
  }
};

class Call {
 public:
  using AnnounceStep = std::function<void(Code, const std::string&)>;

  Call(const Step& step, const Setting& setting, const AnnounceStep& announce, Scope& scope,
       StepOutcome& outcome)
      : step_(step), setting_(setting), announce_(announce), scope_(scope), outcome_(outcome) {}

  void Run() {
    announce_(Code::kHarness, "the arguments of " + step_.op);
    if (!step_.error.empty()) throw std::runtime_error(step_.error);
    MakeIncomingGradients();
    SelectKernel();
    MakeArguments();
    InferMeta();
    std::vector<Value> inferred;
    for (const auto& slot : outputs_) {
      for (const Held& output : slot) inferred.push_back(output.Read());
    }
    RunKernel();
    announce_(Code::kHarness, "the outputs of " + outcome_.kernel);
    Collect(inferred);
  }

 private:
  void MakeIncomingGradients() {
    for (const Output& gradient : step_.incoming) {
      std::vector<Value> values;
      for (const Value& value : scope_.at(gradient.like)) {
        Tensor tensor{value.dtype, value.shape, {}, 0.25, 3, value.height};
        values.push_back(MakeValue(tensor, gradient.variable + std::to_string(values.size()),
                                   setting_.input_seed));
      }
      scope_[gradient.variable] = values;
    }
  }

  void SelectKernel() {
    std::string dtype =
        step_.dtype_from.empty() ? step_.dtype : scope_.at(step_.dtype_from).at(0).dtype;
    if (step_.make_complex && dtype == "float32") dtype = "complex64";
    if (step_.make_complex && dtype == "float64") dtype = "complex128";
    outcome_.kernel = step_.kernel + "<" + dtype + ">";
    const std::string backend = setting_.gpu ? "GPU" : "CPU";
    const auto& entries = CheckoutKernels();
    const auto entry = std::find_if(entries.begin(), entries.end(), [&](const KernelEntry& e) {
      return e.name == step_.kernel && (e.backend == "CPU") != setting_.gpu &&
             (e.dtype.empty() || e.dtype == dtype);
    });
    if (entry == entries.end()) {
      outcome_.no_kernel = true;
      throw std::runtime_error("no " + backend + " kernel " + outcome_.kernel + " was built");
    }
    if (!InHarness(entry->function)) {
      throw std::runtime_error(outcome_.kernel +
                               " is defined outside the file that registers it, so the SDK's code "
                               "would run in place of the checkout's");
    }
    const phi::KernelKey key(setting_.gpu ? phi::Backend::GPU : phi::Backend::CPU,
                             phi::DataLayout::ALL_LAYOUT, DtypeNamed(dtype));
    kernel_ = phi::Kernel(entry->call, entry->function);
    entry->describe(key, kernel_.mutable_args_def());
    entry->adjust(key, &kernel_);
    if (!setting_.released) return;
    const phi::Kernel& released = phi::KernelFactory::Instance().SelectKernel(step_.kernel, key);
    if (released.IsValid() && SameArguments(released.args_def(), kernel_.args_def())) {
      kernel_ = released;
      outcome_.released = true;
    }
  }

  void CheckCount(const char* what, size_t given, size_t taken) const {
    if (given == taken) return;
    throw Defect("the signature of " + step_.op + " names " + std::to_string(given) + " " + what +
                 " but " + step_.kernel + " takes " + std::to_string(taken));
  }

  // phi casts without checking, so a tensor of the wrong kind is caught here.
  void CheckKind(const std::string& variable, const Held& tensor,
                 const phi::TensorArgDef& parameter) const {
    const std::string type = parameter.type_index.name();
    const auto names = [&](const char* word) { return type.find(word) != std::string::npos; };
    if (names("TensorBase")) return;
    if (!names("SelectedRows") && !names("DenseTensor")) {
      throw std::runtime_error(step_.kernel + " takes a kind of tensor that cannot be made");
    }
    if (names("SelectedRows") == tensor.IsSelectedRows()) return;
    throw std::runtime_error(variable + " is " +
                             (tensor.IsSelectedRows() ? "selected_rows" : "dense") + ", which " +
                             step_.kernel + " does not take");
  }

  void MakeArguments() {
    const phi::KernelArgsDef& parameters = kernel_.args_def();
    CheckCount("inputs", step_.inputs.size(), parameters.input_defs().size());
    CheckCount("attributes", step_.attributes.size(), parameters.attribute_defs().size());
    CheckCount("outputs", step_.outputs.size(), parameters.output_defs().size());
    for (size_t i = 0; i < step_.inputs.size(); ++i) {
      const phi::TensorArgDef& parameter = parameters.input_defs()[i];
      auto& slot = inputs_.emplace_back();
      if (step_.inputs[i].empty()) {
        const std::string type = parameter.type_index.name();
        if (type.find("optional") != std::string::npos) continue;
        throw std::runtime_error("input " + std::to_string(i + 1) + " of " + step_.kernel +
                                 " is absent but not optional");
      }
      for (const Value& value : scope_.at(step_.inputs[i])) {
        slot.emplace_back(value, setting_.gpu && parameter.backend != phi::Backend::CPU);
        CheckKind(step_.inputs[i], slot.back(), parameter);
      }
    }
    for (size_t i = 0; i < step_.attributes.size(); ++i) {
      attributes_.push_back(
          ArgumentOf(step_.attributes[i], parameters.attribute_defs()[i].type_index, scope_));
    }
    for (size_t i = 0; i < step_.outputs.size(); ++i) {
      const Output& output = step_.outputs[i];
      auto& slot = outputs_.emplace_back();
      if (output.variable.empty()) continue;
      const size_t count = output.like.empty() ? output.count : scope_.at(output.like).size();
      while (slot.size() < count) {
        slot.emplace_back(output.selected_rows);
        CheckKind(output.variable, slot.back(), parameters.output_defs()[i]);
      }
    }
  }

  void InferMeta() {
    if (step_.infer_meta.empty()) {
      // A hand-written InferShape cannot be run. A gradient's shape is known.
      for (size_t i = 0; i < outputs_.size(); ++i) {
        const std::string& like = step_.outputs[i].like;
        for (size_t j = 0; !like.empty() && j < outputs_[i].size(); ++j) {
          outputs_[i][j].Dense().Resize(DimsOf(scope_.at(like)[j].shape));
        }
      }
      return;
    }
    const InferMetaEntry& entry = CheckoutInferMetas().at(step_.infer_meta);
    if (!InHarness(entry.function)) {
      throw std::runtime_error(step_.infer_meta + " was not built from the checkout");
    }
    std::vector<std::vector<Held>> inputs = inputs_;
    for (const std::string& variable : step_.more_inputs) {
      auto& slot = inputs.emplace_back();
      if (variable.empty()) continue;
      for (const Value& value : scope_.at(variable)) slot.emplace_back(value, false);
    }
    std::vector<phi::Attribute> attributes = attributes_;
    for (const Attribute& attribute : step_.more_attributes) {
      attributes.push_back(ArgumentOf(attribute, StoredType(attribute), scope_));
    }
    StaticInferMetaContext context;
    for (int64_t position : step_.infer_inputs) {
      paddle::small_vector<phi::MetaTensor, phi::kInputSmallVectorSize> slot;
      for (const Held& input : inputs.at(position)) {
        slot.emplace_back(input.Base());
      }
      if (slot.empty()) slot.emplace_back();
      context.EmplaceBackInputs(slot);
    }
    for (int64_t position : step_.infer_attributes) {
      context.EmplaceBackAttr(attributes.at(position));
    }
    for (const auto& outputs : outputs_) {
      paddle::small_vector<phi::MetaTensor, phi::kOutputSmallVectorSize> slot;
      for (const Held& output : outputs) slot.emplace_back(output.Base());
      if (slot.empty()) slot.emplace_back();
      context.EmplaceBackOutputs(slot);
    }
    announce_(Code::kInferMeta, step_.infer_meta);
    entry.call(setting_.released ? ReleasedTwin(entry.function) : entry.function, &context);
    outcome_.inferred = true;
  }

  void RunKernel() {
    phi::KernelContext context(&Device(setting_.gpu));
    for (const auto& inputs : inputs_) {
      paddle::small_vector<const phi::TensorBase*> slot;
      for (const Held& input : inputs) slot.push_back(input.Base());
      if (slot.empty()) slot.push_back(nullptr);
      context.EmplaceBackInputs(slot);
    }
    for (const phi::Attribute& attribute : attributes_) {
      context.EmplaceBackAttr(attribute);
    }
    for (const auto& outputs : outputs_) {
      paddle::small_vector<phi::TensorBase*> slot;
      for (const Held& output : outputs) slot.push_back(output.Base());
      if (slot.empty()) slot.push_back(nullptr);
      context.EmplaceBackOutputs(slot);
    }
    announce_(outcome_.released ? Code::kReleasedKernel : Code::kCheckoutKernel, outcome_.kernel);
    kernel_(&context);
    if (setting_.gpu) {
      const std::string error = GpuError();
      if (!error.empty()) throw Defect(outcome_.kernel + ": " + error);
    }
    if (!HostMemory().GuardsIntact()) {
      outcome_.defect = !outcome_.released;
      throw std::runtime_error(
          outcome_.kernel + " wrote outside a tensor's memory" +
          (outcome_.inferred ? ": it disagrees with " + step_.infer_meta : ""));
    }
  }

  void CompareWithInferMeta(const std::string& name, const Value& inferred, const Value& produced) {
    // InferMeta describes the whole tensor, not the stored rows.
    if (!outcome_.inferred || !produced.allocated || produced.selected_rows ||
        !outcome_.infer_meta_mismatch.empty()) {
      return;
    }
    const auto report = [&](const std::string& said, const std::string& made) {
      outcome_.infer_meta_mismatch = step_.infer_meta + " gives " + name + " the " + said +
                                     " but " + outcome_.kernel + " produces " + made;
    };
    // What InferMeta leaves unset, or sets to -1, is known only at run time.
    const bool unset = inferred.shape == ShapeOf(phi::DenseTensor().dims());
    if (!unset && !std::equal(inferred.shape.begin(), inferred.shape.end(), produced.shape.begin(),
                              produced.shape.end(), [](int64_t said, int64_t made) {
                                return said < 0 || said == made;
                              })) {
      report("shape " + ShapeText(inferred.shape), ShapeText(produced.shape));
    } else if (inferred.dtype != "undefined" && inferred.dtype != produced.dtype) {
      report("dtype " + inferred.dtype, produced.dtype);
    }
  }

  void Collect(const std::vector<Value>& inferred) {
    size_t next = 0;
    for (size_t i = 0; i < outputs_.size(); ++i) {
      const std::string& variable = step_.outputs[i].variable;
      std::vector<Value> values;
      for (const Held& output : outputs_[i]) {
        const std::string name = outputs_[i].size() == 1
                                     ? variable
                                     : variable + "[" + std::to_string(values.size()) + "]";
        values.push_back(output.Read());
        if (outputs_[i].size() > 1 && step_.outputs[i].like.empty() && !values.back().allocated) {
          throw std::runtime_error(outcome_.kernel + " leaves " + name + " empty");
        }
        CompareWithInferMeta(name, inferred[next++], values.back());
        outcome_.outputs[name] = values.back();
      }
      if (!variable.empty()) scope_[variable] = values;
    }
  }

  const Step& step_;
  const Setting& setting_;
  const AnnounceStep& announce_;
  Scope& scope_;
  StepOutcome& outcome_;
  phi::Kernel kernel_;
  std::vector<std::vector<Held>> inputs_;
  std::vector<phi::Attribute> attributes_;
  std::vector<std::vector<Held>> outputs_;
};

}  // namespace

void InitializeSdk() {
  paddle::framework::InitMemoryMethod();
  paddle::framework::InitDevices();
  Device(false).SetAllocator(&HostMemory());
  Device(false).SetHostAllocator(&HostMemory());
}

std::vector<StepOutcome> Execute(const std::vector<Variable>& variables,
                                 const std::vector<Step>& steps, const Setting& setting,
                                 const Announce& announce) {
  HostMemory().Restart(setting.fill);
  Device(false).GetGenerator()->SetCurrentSeed(setting.kernel_seed);
  Scope scope;
  for (const Variable& variable : variables) {
    std::vector<Value>& values = scope[variable.name];
    for (const Tensor& tensor : variable.tensors) {
      values.push_back(
          MakeValue(tensor, variable.name + std::to_string(values.size()), setting.input_seed));
    }
  }
  std::vector<StepOutcome> outcomes;
  for (const Step& step : steps) {
    StepOutcome& outcome = outcomes.emplace_back();
    try {
      const Call::AnnounceStep announce_step = [&](Code code, const std::string& what) {
        announce(outcomes.size() - 1, code, what);
      };
      Call(step, setting, announce_step, scope, outcome).Run();
    } catch (const Defect& defect) {
      outcome.error = defect.what();
      outcome.defect = true;
    } catch (const std::exception& error) {
      outcome.error = Summary(error.what());
    }
    if (!outcome.error.empty()) break;
  }
  return outcomes;
}

}  // namespace opmigrate::harness
