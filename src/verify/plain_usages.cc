// The search for a first valid use of an operator.

#include <functional>

#include "support/lists.h"
#include "support/strings.h"
#include "verify/choices.h"
#include "verify/derive.h"

namespace opmigrate::verify {
namespace {

// One thing to decide, as the ways of deciding it, likeliest first.
using Decision = std::vector<std::function<void(Usage&)>>;

// Some Makers call an input dispensable that their kernel cannot do without.
bool KernelRequires(const Subject& subject, const Slot& slot) {
  const std::vector<Signature>& signatures = subject.Reference()[0].signatures;
  return !signatures.empty() && std::ranges::all_of(signatures, [&](const Signature& signature) {
    const auto inputs = subject.ParametersOf(signature.kernel.text, Parameter::Role::kInput);
    for (size_t i = 0; i < std::min(inputs.size(), signature.inputs.size()); ++i) {
      if (Has(signature.inputs[i], slot.name, &Word::text)) return !inputs[i]->optional;
    }
    return false;
  });
}

void AddInputDecisions(const Subject& subject, const Shape& leading, const std::string& dtype,
                       std::vector<Decision>& decisions) {
  bool first = true;
  for (const Slot& slot : subject.Reference()[0].inputs) {
    if (slot.optional && !KernelRequires(subject, slot)) continue;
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
  AddInputDecisions(subject, leading, dtype, decisions);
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

// The index of a leading shape, then the rank of the choice made in each decision.
using Guess = std::vector<size_t>;

class Guesser {
 public:
  Guesser(const Subject& subject, const std::string& dtype)
      : by_shape_(Map(LeadingShapes(),
                      [&](const Shape& leading) { return Decisions(subject, leading, dtype); })) {}

  std::vector<Guess> Likeliest(size_t most) const {
    constexpr size_t kHighestCost = 12;
    std::vector<Guess> guesses;
    for (size_t cost = 0; cost <= kHighestCost; ++cost) {
      for (size_t i = 0; i < by_shape_.size(); ++i) {
        // Many operators accept vectors all alike, but such input shows little.
        const size_t penalty = Has(LeadingShapes()[i], 1) || LeadingShapes()[i].size() == 1 ? 2 : 0;
        Guess guess = {i};
        if (cost >= penalty) Enumerate(guess, cost - penalty, most, guesses);
      }
    }
    return guesses;
  }

  std::vector<Guess> Neighbours(const Guess& guess) const {
    std::vector<Guess> guesses;
    for (size_t i = 1; i < guess.size(); ++i) {
      for (size_t rank = 0; rank < by_shape_[guess[0]][i - 1].size(); ++rank) {
        guesses.emplace_back(guess)[i] = rank;
      }
    }
    return guesses;
  }

  std::vector<Usage> Usages(const std::vector<Guess>& guesses) const {
    return Map(guesses, [this](const Guess& guess) {
      Usage usage;
      for (size_t i = 1; i < guess.size(); ++i) by_shape_[guess[0]][i - 1][guess[i]](usage);
      return usage;
    });
  }

 private:
  // Adds every completion of `guess` whose further ranks add up to `cost`.
  void Enumerate(Guess& guess, size_t cost, size_t most, std::vector<Guess>& guesses) const {
    const std::vector<Decision>& decisions = by_shape_[guess[0]];
    if (guesses.size() >= most) return;
    if (guess.size() > decisions.size()) {
      if (cost == 0) guesses.push_back(guess);
      return;
    }
    for (size_t rank = 0; rank <= cost && rank < decisions[guess.size() - 1].size(); ++rank) {
      guess.push_back(rank);
      Enumerate(guess, cost - rank, most, guesses);
      guess.pop_back();
    }
  }

  std::vector<std::vector<Decision>> by_shape_;
};

}  // namespace

std::vector<Usage> PlainUsages(const Subject& subject, const std::string& dtype, size_t most) {
  const Guesser guesser(subject, dtype);
  return guesser.Usages(guesser.Likeliest(most));
}

void SearchPlainUsage(const Subject& subject, const std::string& dtype, const Referee& referee) {
  constexpr size_t kFirstGuesses = 40;
  constexpr size_t kLaterGuesses = 2000;
  constexpr size_t kBatch = 300;
  constexpr int kMostBatches = 25;
  const Guesser guesser(subject, dtype);
  std::vector<Guess> waiting = guesser.Likeliest(kFirstGuesses);
  std::set<Guess> tried;
  std::set<std::pair<size_t, std::string>> heard;
  for (int round = 0; round < kMostBatches; ++round) {
    const auto is_tried = [&](const Guess& guess) { return tried.contains(guess); };
    if (std::ranges::all_of(waiting, is_tried)) waiting = guesser.Likeliest(kLaterGuesses);
    std::vector<Guess> batch;
    for (const Guess& guess : waiting) {
      if (batch.size() < kBatch && tried.insert(guess).second) batch.push_back(guess);
    }
    const auto reasons = batch.empty() ? std::nullopt : referee(guesser.Usages(batch));
    if (!reasons) return;
    std::vector<Guess> promising;
    for (size_t i = 0; i < batch.size(); ++i) {
      // Reasons quote the shapes and values that were given.
      std::string check = (*reasons)[i];
      std::erase_if(check, [](char c) { return IsDigit(c) || !IsWordChar(c); });
      if (heard.emplace(batch[i][0], check).second) Append(promising, guesser.Neighbours(batch[i]));
    }
    waiting.insert(waiting.begin(), promising.begin(), promising.end());
  }
}

}  // namespace opmigrate::verify
