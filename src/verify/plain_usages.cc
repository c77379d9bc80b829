// The search for a first valid use of an operator.

#include <functional>

#include "support/lists.h"
#include "verify/choices.h"
#include "verify/derive.h"

namespace opmigrate::verify {
namespace {

// One thing to decide, as the ways of deciding it, likeliest first.
using Decision = std::vector<std::function<void(Usage&)>>;

void AddInputDecisions(const OpSchema& schema, const Shape& leading, const std::string& dtype,
                       std::vector<Decision>& decisions) {
  bool first = true;
  for (const Slot& slot : schema.inputs) {
    if (slot.optional) continue;
    Decision dtypes;
    for (const std::string& choice : DtypesFor(slot.name, dtype)) {
      dtypes.emplace_back([&slot, choice, dtype](Usage& usage) {
        harness::Tensor tensor = SeededTensor(choice, {});
        // Whole numbers that are computed with, not indices: varied, and safe to divide by.
        if (choice == dtype && IsWholeNumber(dtype) && dtype != "bool") {
          tensor.low = 1;
          tensor.high = 10;
        }
        usage.inputs[slot.name].assign(slot.list ? 2 : 1, tensor);
      });
    }
    Decision shapes;
    for (const Shape& shape :
         first ? std::vector<Shape>(1, leading) : ShapesFor(slot.name, leading)) {
      shapes.emplace_back([&slot, shape](Usage& usage) {
        for (harness::Tensor& tensor : usage.inputs[slot.name]) tensor.shape = shape;
      });
    }
    decisions.push_back(dtypes);
    decisions.push_back(shapes);
    first = false;
  }
}

std::vector<Decision> Decisions(const Subject& subject, const Shape& leading,
                                const std::string& dtype) {
  const OpSchema& schema = subject.Reference()[0];
  std::vector<Decision> decisions;
  AddInputDecisions(schema, leading, dtype, decisions);
  const bool has_input = !decisions.empty();
  for (const Attribute& attribute : schema.attributes) {
    const std::string kernel_type = KernelTypeOf(subject, attribute.name);
    const bool chooses_dtype = schema.kernel_key.first == attribute.name;
    if (attribute.default_value && kernel_type.empty() && !chooses_dtype &&
        !IsTested(subject, attribute.name))
      continue;
    Decision values;
    for (const Items& items : ValuesFor(subject, attribute, leading, dtype)) {
      values.emplace_back(
          [&attribute, items](Usage& usage) { usage.attributes[attribute.name] = items; });
    }
    const auto usual = attribute.default_value
                           ? ItemsOf(AsType(*attribute.default_value, attribute.type))
                           : std::nullopt;
    if (usual) {
      // Flags and real numbers seldom decide what is valid.
      if (IsOneOf(attribute.type, {"bool", "float", "double"})) continue;
      // Without an input, these defaults would give a single number, or another dtype.
      const bool poor =
          !has_input && (usual->empty() || kernel_type == "DataType" || chooses_dtype);
      values.insert(poor ? values.end() : values.begin(), [](Usage&) {});
    }
    if (!values.empty()) decisions.push_back(values);
  }
  for (const Slot& slot : schema.outputs) {
    if (!slot.list) continue;
    Decision counts;
    for (const int64_t count : {2, 1, 3, 4}) {
      counts.emplace_back([&slot, count](Usage& usage) { usage.output_counts[slot.name] = count; });
    }
    decisions.push_back(counts);
  }
  return decisions;
}

// Adds every usage whose choices' ranks add up to `cost`.
void Enumerate(const std::vector<Decision>& decisions, std::vector<size_t>& chosen, size_t cost,
               size_t most, std::vector<Usage>& usages) {
  if (usages.size() >= most) return;
  if (chosen.size() == decisions.size()) {
    if (cost > 0) return;
    Usage& usage = usages.emplace_back();
    for (size_t i = 0; i < chosen.size(); ++i) decisions[i][chosen[i]](usage);
    return;
  }
  for (size_t rank = 0; rank <= cost && rank < decisions[chosen.size()].size(); ++rank) {
    chosen.push_back(rank);
    Enumerate(decisions, chosen, cost - rank, most, usages);
    chosen.pop_back();
  }
}

}  // namespace

std::vector<Usage> PlainUsages(const Subject& subject, const std::string& dtype, size_t most) {
  constexpr size_t kHighestCost = 12;
  const auto by_shape = Map(
      LeadingShapes(), [&](const Shape& leading) { return Decisions(subject, leading, dtype); });
  std::vector<Usage> usages;
  for (size_t cost = 0; cost <= kHighestCost; ++cost) {
    for (size_t i = 0; i < by_shape.size(); ++i) {
      // Many operators accept vectors all alike, but such input shows little.
      const size_t penalty = LeadingShapes()[i].size() == 1 ? 2 : 0;
      std::vector<size_t> chosen;
      if (cost >= penalty) Enumerate(by_shape[i], chosen, cost - penalty, most, usages);
    }
  }
  return usages;
}

}  // namespace opmigrate::verify
