#include "project/signatures.h"

#include <fmt/format.h>

#include "model/knowledge.h"
#include "support/lists.h"

namespace opmigrate {
namespace {

bool ReadNames(const Value& list, std::vector<Alternatives>& arguments) {
  if (list.kind != Value::Kind::kList) return false;
  for (const Value& item : list.items) {
    Alternatives& names = arguments.emplace_back();
    for (const Return& outcome : Outcomes(item)) {
      if (outcome.value.kind != Value::Kind::kString) return false;
      if (!Has(names, outcome.value.text, &Word::text))
        names.push_back({outcome.value.text, outcome.value.where});
    }
  }
  return true;
}

// A choice of kernel or of a whole list makes a branch; a choice of one name does not.
bool AddBranches(const Value& call, std::vector<Value> tests, std::vector<Signature>& branches) {
  constexpr size_t kMostBranches = 1000;
  if (call.items.size() == 1 && call.items[0].kind == Value::Kind::kList)
    return AddBranches(call.items[0], std::move(tests), branches);
  if (call.items.size() != 4 || branches.size() > kMostBranches) return false;
  if (const Value* choice = Find(call.items, Value::Kind::kChoice, &Value::kind)) {
    return std::ranges::all_of(Outcomes(*choice), [&](const Return& outcome) {
      Value chosen = call;
      chosen.items[choice - call.items.data()] = outcome.value;
      std::vector<Value> all = tests;
      Append(all, outcome.tests);
      return AddBranches(chosen, std::move(all), branches);
    });
  }
  const Value& kernel = call.items[0];
  if (kernel.kind != Value::Kind::kString) return false;
  if (kernel.text == "unregistered") return true;
  Signature branch{.kernel = {kernel.text, kernel.where},
                   .tests = std::move(tests),
                   .call = call,
                   .where = call.where};
  branch.for_infer_meta = Has(branch.tests, "IsForInferShape", &Value::text);
  const bool read = ReadNames(call.items[1], branch.inputs) &&
                    ReadNames(call.items[2], branch.attributes) &&
                    ReadNames(call.items[3], branch.outputs);
  if (read) branches.push_back(std::move(branch));
  return read;
}

}  // namespace

void ReadSigFunction(const CppIndex& index, const Registration& mapping, OpSchema& schema) {
  schema.signature_source = SignatureSource::kFunction;
  const Word& name = mapping.arguments[1];
  const Function* function = index.FindFunction(name.text, mapping.extent.path);
  const Trace trace =
      function != nullptr
          ? TraceFunction(index, *function)
          : Trace{.failure = {fmt::format("`{}` is not defined", name.text), name.where}};
  if (!trace.failure.empty()) schema.unknown.push_back({Part::kSignatures, trace.failure});
  for (const Return& exit : trace.returns) {
    for (const Return& outcome : Outcomes(exit.value)) {
      std::vector<Value> tests = exit.tests;
      Append(tests, outcome.tests);
      if (!AddBranches(outcome.value, std::move(tests), schema.signatures)) {
        schema.unknown.push_back(
            {Part::kSignatures,
             {"this signature is not made of constants", outcome.value.where.Or(name.where)}});
      }
    }
  }
}

void AddDefaultSignature(const Word& kernel, OpSchema& schema) {
  schema.signature_source = SignatureSource::kMaker;
  if (const Unknown* unknown = Find(schema.unknown, Part::kInterface, &Unknown::part)) {
    return schema.unknown.push_back({Part::kSignatures, unknown->reason});
  }
  Signature signature{.kernel = kernel, .where = schema.where};
  for (const Slot& slot : schema.inputs) {
    if (!slot.extra && !slot.optional) signature.inputs.push_back({{slot.name, slot.where}});
  }
  for (const Attribute& attribute : schema.attributes) {
    if (!attribute.extra && !Has(Types().framework_attributes, attribute.name)) {
      signature.attributes.push_back({{attribute.name, attribute.where}});
    }
  }
  for (const Slot& slot : schema.outputs) {
    if (!slot.extra) signature.outputs.push_back({{slot.name, slot.where}});
  }
  schema.signatures.push_back(std::move(signature));
}

}  // namespace opmigrate
