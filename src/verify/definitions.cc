#include "verify/definitions.h"

#include <fmt/format.h>

#include "model/compare.h"
#include "project/workspace.h"
#include "support/lists.h"
#include "support/strings.h"
#include "verify/generator.h"

namespace opmigrate::verify {
namespace {

// Whether a program that ran before may now compute something else, or fail to load. The other
// differences are what `migrate --accept-losses` is for.
bool ChangesPrograms(const Difference& difference) {
  switch (difference.aspect) {
    case Aspect::kOptional:
      return difference.second.text == "required";
    case Aspect::kDefault:
      return !difference.IsGain();
    case Aspect::kSlotRemoved:
    case Aspect::kList:
    case Aspect::kAttributeRemoved:
    case Aspect::kType:
    case Aspect::kKernelDtype:
    case Aspect::kKernelBackend:
    case Aspect::kPlacement:
    case Aspect::kSignature:
    case Aspect::kGradient:
    case Aspect::kVersion:
      return true;
    case Aspect::kSupportTensor:
      return difference.second.text == "never a tensor";
    default:
      return false;
  }
}

// A gradient may gain an input for its InferMeta to take a shape from. The run compares the shapes.
bool AddsOnlyAShape(const Difference& difference, const Chain& chain, size_t step) {
  return difference.aspect == Aspect::kGradient && difference.IsGain() && step + 1 < chain.size() &&
         std::ranges::any_of(chain[step + 1].no_need_buffer, [&](const Word& slot) {
           return difference.what.ends_with(fmt::format("input `{}`", slot.text));
         });
}

void AddDifferences(const Chain& first, std::string_view first_side, const Chain& second,
                    std::string_view second_side, GenerateResult& result) {
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    // The gradient's name has been compared already, and an invoked operator is not this one's.
    if (i > 0 && (first[i].name != second[i].name || !first[i].is_gradient)) break;
    for (const Difference& difference : Compare(first[i], second[i])) {
      const bool changes = ChangesPrograms(difference) && !AddsOnlyAShape(difference, second, i);
      auto& list = difference.aspect == Aspect::kUnknown ? result.unknown
                   : changes                             ? result.differences
                                                         : result.notes;
      AddOnce(list,
              fmt::format("{}: {}", first[i].name, difference.Describe(first_side, second_side)));
    }
  }
}

// The generator's output as an operator of the project; empty if it registers none.
Chain ReadEmitted(const Project& project, const Generated& generated, const std::string& name) {
  Workspace& workspace = project.GetWorkspace();
  const Project emitted(
      workspace,
      workspace.Edited(
          project.GetSnapshot(),
          {{{"paddle/fluid/operators/opmigrate_emitted_op.cc"}, generated.operators},
           {{"paddle/fluid/operators/opmigrate_emitted_sig.cc"}, generated.signatures}}));
  const Operator* op = emitted.OperatorNamed(name);
  if (op == nullptr || op->hand_written == nullptr) return {};
  Chain chain = ChainOf(emitted, name);
  // For `invoke`, the generator passes on companion inputs "if present" that never can be.
  for (OpSchema& schema : chain) {
    if (!schema.gradient) continue;
    std::erase_if(schema.gradient->inputs, [&](const Binding& binding) {
      return binding.conditional && binding.source == Binding::Source::kInput &&
             schema.Input(binding.forward_slot) == nullptr;
    });
  }
  return chain;
}

}  // namespace

bool SameDefinition(const Chain& first, const Chain& second) {
  GenerateResult result;
  AddDifferences(first, "", second, "", result);
  const auto routes = [](const OpSchema& schema) {
    return Map(schema.signatures, [](const Signature& signature) {
      return signature.kernel.text +
             Join(Map(signature.tests, [](const Value& test) { return ToString(test); }));
    });
  };
  return result.differences.empty() && result.notes.empty() &&
         Map(first, routes) == Map(second, routes);
}

GenerateResult CompareDefinitions(const Project& project, const Chain& old_chain, Chain& new_chain,
                                  const std::vector<std::string>& pythons, const Options& options) {
  GenerateResult result;
  const std::string name = new_chain[0].name;
  const Operator& op = *project.OperatorNamed(name);
  std::string_view new_side = op.hand_written != nullptr ? "now" : "in the YAML";
  bool compared = !old_chain.empty();
  if (op.hand_written != nullptr) {
    result.summary = "the operator is hand-written";
  } else if (!HasGenerator(project)) {
    result.summary = "this tree has no generator";
  } else {
    const Generated generated = RunGenerator(project, *op.generated, pythons, options);
    const Chain emitted =
        generated.operators.empty() ? Chain{} : ReadEmitted(project, generated, name);
    if (!generated.cannot_run.empty()) {
      result.summary = "Paddle's generator was not run";
      result.unknown.push_back(generated.cannot_run);
    } else if (emitted.empty()) {
      result.summary = "Paddle's generator does not produce the operator";
      result.differences.push_back(generated.error.empty() ? "its output does not register " + name
                                                           : generated.error);
    } else {
      result.summary = "Paddle's generator accepts the YAML";
      new_side = "in the generated C++";
      new_chain = emitted;
      compared = true;
    }
  }
  if (!old_chain.empty()) {
    AddDifferences(old_chain, "before", new_chain, new_side, result);
    result.summary += fmt::format("; the old definition was compared with the one {}", new_side);
  }
  result.status = !result.differences.empty() ? Status::kFailed
                  : !result.unknown.empty()   ? Status::kUndecided
                  : compared                  ? Status::kPassed
                                              : Status::kSkipped;
  return result;
}

}  // namespace opmigrate::verify
