#include "rewriters/losses.h"

#include <fmt/format.h>

#include <set>

#include "model/compare.h"
#include "rewriters/sharing.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

using Renames = Table<std::string>;

constexpr const char* kByHand = "migrate this operator by hand, and please report this";

void Rename(std::string& name, const Renames& renames) {
  if (const auto found = renames.find(name); found != renames.end()) name = found->second;
}

void RenameSlots(OpSchema& schema, const Renames& renames) {
  for (auto* slots : {&schema.inputs, &schema.outputs}) {
    for (Slot& slot : *slots) Rename(slot.name, renames);
  }
  for (Signature& branch : schema.signatures) {
    for (auto* list : {&branch.inputs, &branch.outputs}) {
      for (Alternatives& names : *list) Rename(names[0].text, renames);
    }
  }
  for (WordPair& pair : schema.inplace) {
    Rename(pair.from.text, renames);
    Rename(pair.to.text, renames);
  }
  for (Word& slot : schema.no_need_buffer) Rename(slot.text, renames);
  KernelKey& key = schema.kernel_key;
  for (std::string* slot : {&key.first, &key.second, &key.backend_source}) Rename(*slot, renames);
  if (!schema.gradient) return;
  for (auto* bindings : {&schema.gradient->inputs, &schema.gradient->outputs}) {
    for (Binding& binding : *bindings) Rename(binding.forward_slot, renames);
  }
}

// Gives the old gradient's slots the names of the new ones that hold the same, and returns those.
Renames AlignGradient(Gradient& old, const Gradient& now) {
  Renames renames;
  for (const auto side : {&Gradient::inputs, &Gradient::outputs}) {
    for (Binding& binding : old.*side) {
      for (const Binding& other : now.*side) {
        if (binding.source != other.source || binding.forward_slot != other.forward_slot ||
            binding.slot == other.slot)
          continue;
        renames[binding.slot] = other.slot;
        binding.slot = other.slot;
      }
    }
  }
  return renames;
}

// Spelled out, so that renamed slots cannot change which one decides.
void FixDefaultDtype(OpSchema& schema) {
  const Strings deciders = schema.DefaultDeciders();
  if (schema.kernel_key.dtype != KernelKey::Dtype::kDefault || deciders.size() != 1) return;
  schema.kernel_key.dtype = KernelKey::Dtype::kInput;
  schema.kernel_key.first = deciders[0];
}

std::string LabelOf(Aspect aspect) {
  // Each label holds from its aspect up to the next one's.
  static const std::map<Aspect, std::string, std::greater<>> kLabels = {
      {Aspect::kSlotRemoved, "slot"},
      {Aspect::kAttributeRemoved, "attribute"},
      {Aspect::kDefault, "default"},
      {Aspect::kSupportTensor, "attribute"},
      {Aspect::kChecker, "value check"},
      {Aspect::kKernelDtype, "kernel choice"},
      {Aspect::kPlacement, "input placement"},
      {Aspect::kSignature, "kernel call"},
      {Aspect::kInferShape, "InferShape"},
      {Aspect::kVarType, "VarTypeInference"},
      {Aspect::kInplace, "inplace"},
      {Aspect::kNoNeedBuffer, "no_need_buffer"},
      {Aspect::kGradient, "gradient"},
      {Aspect::kVersion, "version"},
      {Aspect::kUnknown, "unknown"}};
  return kLabels.lower_bound(aspect)->second;
}

std::string Message(const Difference& difference) {
  const std::string& old = difference.first.text;
  const std::string& now = difference.second.text;
  if (difference.aspect == Aspect::kInferShape && !old.starts_with('`') && !difference.IsGain())
    return fmt::format("{} replaces the hand-written InferShape, and may check or infer otherwise",
                       now);
  if (old == "present") return difference.what + " is dropped";
  if (now == "present") return difference.what + " is added";
  if (difference.IsLoss()) return fmt::format("{}, {}, is dropped", difference.what, old);
  if (difference.IsGain()) return fmt::format("{}, {}, is added", difference.what, now);
  return fmt::format("{} is {} and will be {}", difference.what, old, now);
}

void CompareLink(Draft& draft, const Link& link, const OpSchema& old, const OpSchema& now) {
  Strings seen;
  for (const Difference& difference : Compare(old, now)) {
    if (difference.aspect == Aspect::kKernelDtype && link.has_one_dtype) continue;
    // One line for each input, not one for each backend.
    if (difference.aspect == Aspect::kPlacement) {
      if (Has(seen, difference.subject)) continue;
      seen.push_back(difference.subject);
    }
    draft.Lose(LabelOf(difference.aspect), old.name, Message(difference), difference.first.where);
  }
  auto unconditional = [&](const auto& items) {
    for (const auto& item : items) {
      if (!item.condition.empty() && !old.is_gradient)
        draft.Lose("#if", old.name,
                   fmt::format("`{}` is declared only if `{}`, and will be declared always",
                               item.name, item.condition),
                   item.where);
    }
  };
  unconditional(old.inputs);
  unconditional(old.outputs);
  unconditional(old.attributes);
}

}  // namespace

void FindLosses(Draft& draft, const Project& after) {
  Renames renames;
  for (const Link& link : draft.links) {
    if (link.op == nullptr) break;
    OpSchema old = link.op->schema;
    const Operator* op = after.OperatorNamed(old.name);
    if (op == nullptr || op->generated == nullptr)
      return draft.Block("no read-back",
                         fmt::format("the patched YAML does not generate `{}`", old.name),
                         old.where, kByHand);
    const OpSchema& now = op->generated->schema;
    if (const Unknown* unknown = now.unknown.empty() ? nullptr : now.unknown.data())
      return draft.Block("no read-back",
                         fmt::format("the {} of the patched `{}` could not be read: {}",
                                     NameOf(unknown->part), old.name, unknown->reason.text),
                         old.where, kByHand);
    const Strings names = NamesOf(op->generated->op->interface);
    if (std::set(names.begin(), names.end()).size() != names.size())
      return draft.Block("no read-back",
                         fmt::format("the patched `{}` has two arguments of one name", old.name),
                         old.where, kByHand);
    InspectSharedEntry(draft, link, after, *op->generated);
    if (!renames.empty()) {
      if (link.manual_signature || !link.key_function.empty()) {
        draft.Block("gradient",
                    fmt::format("the generator gives the slots of `{}` other names than the C++ "
                                "that it keeps asks for",
                                old.name),
                    old.where, "name those slots after the forward operator's");
      }
      Strings pairs;
      for (const auto& [from, to] : renames) pairs.push_back(fmt::format("`{}` to `{}`", from, to));
      draft.Lose("gradient", old.name, "its slots are renamed: " + Join(pairs), old.where);
      FixDefaultDtype(old);
      RenameSlots(old, renames);
    }
    renames = old.gradient && now.gradient && old.gradient->op.text == now.gradient->op.text &&
                      &link != &draft.links.back() && !(&link)[1].invokes
                  ? AlignGradient(*old.gradient, *now.gradient)
                  : Renames();
    CompareLink(draft, link, old, now);
  }
}

void InspectBystanders(Draft& draft, const Strings& migrated, const Project& after) {
  const Project& before = draft.project;
  const Location own = draft.links[0].op->schema.where;
  for (const SourceFile& file : after.Files()) {
    const FileFacts& old = before.Facts(file.path);
    const FileFacts& now = *file.facts;
    if (now.broken.size() > old.broken.size() || now.yaml.faults.size() > old.yaml.faults.size()) {
      draft.Block("no read-back",
                  fmt::format("the patched {} does not parse: {}", file.path,
                              now.broken.empty() ? now.yaml.faults.back().problem.text
                                                 : now.broken.back().text),
                  own, kByHand);
    }
  }
  for (const HandWritten& old : before.HandWrittenOperators()) {
    const std::string& name = old.schema.name;
    const Operator* op = after.OperatorNamed(name);
    const HandWritten* now = op != nullptr ? op->hand_written : nullptr;
    if (Has(migrated, name) != (now == nullptr)) {
      draft.Block("no read-back",
                  fmt::format("the patch {} `{}`",
                              now == nullptr ? "also removes" : "does not remove", name),
                  old.schema.where, kByHand);
    } else if (now != nullptr && before.OperatorNamed(name)->hand_written == &old) {
      for (const Difference& difference : Compare(old.schema, now->schema)) {
        if (difference.aspect != Aspect::kUnknown ||
            difference.first.text != difference.second.text)
          draft.Block("no read-back",
                      fmt::format("the patch changes `{}` too: {}", name, Message(difference)),
                      difference.first.where, kByHand);
      }
    }
  }
}

}  // namespace opmigrate
