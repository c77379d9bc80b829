// Departures from a valid use of an operator.

#include <fmt/format.h>

#include <bit>
#include <functional>

#include "support/lists.h"
#include "support/strings.h"
#include "verify/choices.h"
#include "verify/derive.h"
#include "verify/mapping.h"

namespace opmigrate::verify {
namespace {

constexpr size_t kMostCombined = 10;
constexpr size_t kMostSearched = 400;

// One departure, as the ways of making it, likeliest first.
struct Change {
  std::string name;
  std::string target;  // The slot or attribute.
  std::vector<std::function<void(Usage&)>> ways;
  bool incidental = false;
};

class Varier {
 public:
  Varier(const Subject& subject, const Usage& plain, const std::string& dtype)
      : subject_(subject),
        schema_(subject.Reference()[0]),
        plain_(plain),
        dtype_(dtype),
        leading_(LeadingShapes()[0]) {
    for (const Slot& slot : schema_.inputs) {
      if (!plain.inputs.contains(slot.name)) continue;
      leading_ = plain.inputs.at(slot.name).at(0).shape;
      break;
    }
  }

  std::vector<NamedUsage> Run() {
    ChangeValues();
    for (const Attribute& attribute : schema_.attributes) ChangeAttribute(attribute);
    for (const Slot& slot : schema_.inputs) ChangeInput(slot);
    for (const Slot& slot : schema_.outputs) {
      if (!IsTested(subject_, slot.name, "IsSelectedRows")) continue;
      Add(slot.name + " as selected_rows", slot.name).ways.emplace_back([&slot](Usage& usage) {
        usage.selected_rows_outputs.insert(slot.name);
      });
    }
    Route(plain_);
    for (const Change& change : changes_) Emit({&change});
    CombineForBranches();
    SearchForBranches();
    return std::move(usages_);
  }

 private:
  Change& Add(std::string name, std::string target, bool incidental = false) {
    return changes_.emplace_back(Change{std::move(name), std::move(target), {}, incidental});
  }

  void ChangeValues() {
    const auto is_real = [](const auto& input) {
      return !IsWholeNumber(input.second.at(0).dtype) && input.second[0].values.empty();
    };
    if (std::ranges::any_of(plain_.inputs, is_real)) {
      Add("negative values", "", true).ways.emplace_back([is_real](Usage& usage) {
        for (auto& input : usage.inputs) {
          if (!is_real(input)) continue;
          for (harness::Tensor& tensor : input.second) {
            tensor.low = -3;
            tensor.high = 3;
          }
        }
      });
    }
    const auto has_default = [this](const auto& given) {
      const Attribute* attribute = schema_.Attr(given.first);
      return attribute != nullptr && attribute->default_value.has_value();
    };
    if (std::ranges::any_of(plain_.attributes, has_default)) {
      Add("all defaults", "", true).ways.emplace_back([has_default](Usage& usage) {
        std::erase_if(usage.attributes, has_default);
      });
    }
  }

  std::optional<Items> Current(const Attribute& attribute) const {
    if (plain_.attributes.contains(attribute.name)) return plain_.attributes.at(attribute.name);
    if (!attribute.default_value) return std::nullopt;
    return ItemsOf(AsType(*attribute.default_value, attribute.type));
  }

  void ChangeAttribute(const Attribute& attribute) {
    const std::string kernel_type = KernelTypeOf(subject_, attribute.name);
    if (kernel_type.empty() && !IsTested(subject_, attribute.name)) return;
    Change& change = Add("another " + attribute.name, attribute.name, true);
    for (const Items& items : ValuesFor(subject_, attribute, leading_, dtype_)) {
      if (items == Current(attribute)) continue;
      change.ways.emplace_back(
          [&attribute, items](Usage& usage) { usage.attributes[attribute.name] = items; });
    }
    if (attribute.support_tensor && !kernel_type.empty())
      GiveAsTensor(attribute.name, &attribute, false);
  }

  // The tensor's dtype is not the kernel's, so that it shows if it decides which kernel runs.
  void GiveAsTensor(const std::string& name, const Attribute* attribute, bool list) {
    const bool array = KernelTypeOf(subject_, name) == "IntArray";
    const bool whole = array || (attribute != nullptr && attribute->type.starts_with("int"));
    const std::string dtype = whole ? (dtype_ == "int32" ? "int64" : "int32")
                                    : (dtype_ == "float64" ? "float32" : "float64");
    std::vector<Items> choices = {{"2"}};
    if (attribute != nullptr) {
      choices = ValuesFor(subject_, *attribute, leading_, dtype_);
      // A value that the attribute does not hold shows whether the tensor was read at all.
      if (const auto current = Current(*attribute)) {
        std::erase(choices, *current);
        choices.push_back(*current);
      }
    }
    Change& change =
        Add(fmt::format("{} as {} {}", name, dtype, list ? "tensors" : "tensor"), name);
    for (const Items& items : choices) {
      const std::vector<double> numbers =
          Map(items, [](const std::string& item) { return std::strtod(item.c_str(), nullptr); });
      if (numbers.empty()) continue;
      std::vector<harness::Tensor> tensors;
      for (const double number : numbers) {
        if (list || tensors.empty()) tensors.push_back(SeededTensor(dtype, {0}));
        tensors.back().values.push_back(number);
        ++tensors.back().shape[0];
      }
      change.ways.emplace_back([name, tensors](Usage& usage) { usage.inputs[name] = tensors; });
    }
  }

  bool ReachesKernel(const std::string& slot) const {
    return std::ranges::any_of(schema_.signatures, [&](const Signature& signature) {
      return std::ranges::any_of(signature.inputs, [&](const Alternatives& names) {
        return Has(names, slot, &Word::text);
      });
    });
  }

  void ChangeInput(const Slot& slot) {
    if (!plain_.inputs.contains(slot.name)) {
      if (!KernelTypeOf(subject_, slot.name).empty()) {
        GiveAsTensor(slot.name, SuppliedBy(subject_, slot.name), slot.list);
      } else if (ReachesKernel(slot.name) || IsTested(subject_, slot.name)) {
        Change& change = Add("with " + slot.name, slot.name);
        for (const std::string& dtype : DtypesFor(slot.name, dtype_)) {
          for (const Shape& shape : ShapesFor(slot.name, leading_)) {
            change.ways.emplace_back([&slot, tensor = SeededTensor(dtype, shape)](Usage& usage) {
              usage.inputs[slot.name].assign(slot.list ? 2 : 1, tensor);
            });
          }
        }
      }
      return;
    }
    const harness::Tensor& given = plain_.inputs.at(slot.name).at(0);
    if (IsTested(subject_, slot.name, "IsSelectedRows") && !given.shape.empty() &&
        given.shape[0] > 0 && given.values.empty()) {
      Add(slot.name + " as selected_rows", slot.name).ways.emplace_back([&slot](Usage& usage) {
        for (harness::Tensor& tensor : usage.inputs[slot.name]) {
          tensor.height = tensor.shape[0];
          tensor.shape[0] = std::max<int64_t>(tensor.height * 2 / 3, 1);
        }
      });
    }
    // Where a kernel takes mixed dtypes, this shows which input decides.
    if (!subject_.old_chain.empty() && plain_.inputs.size() > 1 && given.dtype == dtype_) {
      const std::string other = dtype_ == "float64" ? "float32" : "float64";
      Add(slot.name + " as " + other, "", true).ways.emplace_back([&slot, other](Usage& usage) {
        for (harness::Tensor& tensor : usage.inputs[slot.name]) tensor.dtype = other;
      });
    }
  }

  // Notes the branches that a usage takes, and says whether any is new.
  bool Route(const Usage& usage) {
    bool added = false;
    for (const Chain* chain : {&subject_.old_chain, &subject_.new_chain}) {
      const std::vector<int> branches = MapUsage(subject_, *chain, usage).branches;
      for (size_t i = 0; i < branches.size(); ++i) {
        if (branches[i] >= 0 && taken_.insert(&(*chain)[i].signatures[branches[i]]).second)
          added = true;
      }
    }
    return added;
  }

  // The changes together: their first ways, then their second ways, and so on.
  std::vector<Usage> Apply(const std::vector<const Change*>& changes) const {
    std::vector<Usage> usages;
    for (size_t way = 0;
         std::ranges::any_of(changes, [&](const Change* c) { return way < c->ways.size(); });
         ++way) {
      Usage& usage = usages.emplace_back(plain_);
      for (const Change* change : changes)
        change->ways[std::min(way, change->ways.size() - 1)](usage);
    }
    return usages;
  }

  void Emit(const std::vector<const Change*>& changes) {
    const std::string name = Join(Map(changes, &Change::name));
    const std::vector<Usage> usages = Apply(changes);
    if (!usages.empty()) Route(usages[0]);
    for (const Usage& usage : usages) {
      usages_.push_back({.name = name,
                         .usage = usage,
                         .incidental = changes.size() == 1 && changes[0]->incidental});
    }
  }

  void CombineForBranches() {
    std::vector<const Change*> tested;
    for (const Change& change : changes_) {
      if (!change.ways.empty() && tested.size() < kMostCombined &&
          IsTested(subject_, change.target)) {
        tested.push_back(&change);
      }
    }
    std::vector<unsigned> subsets;
    for (unsigned subset = 1; subset < 1U << tested.size(); ++subset) {
      if (std::popcount(subset) > 1) subsets.push_back(subset);
    }
    std::ranges::stable_sort(subsets, {}, [](unsigned subset) { return std::popcount(subset); });
    for (const unsigned subset : subsets) {
      std::vector<const Change*> changes;
      Usage usage = plain_;
      for (size_t i = 0; i < tested.size(); ++i) {
        if ((subset >> i & 1) == 0) continue;
        changes.push_back(tested[i]);
        tested[i]->ways[0](usage);
      }
      if (Route(usage)) Emit(changes);
    }
  }

  // Some branches need several attributes to change together, so the first search is resumed.
  void SearchForBranches() {
    const auto missed = [&](const Signature& signature) {
      return !signature.for_infer_meta && !taken_.contains(&signature);
    };
    const auto tested = [&](const Attribute& attribute) {
      return IsTested(subject_, attribute.name);
    };
    if (std::ranges::none_of(schema_.signatures, missed) ||
        std::ranges::none_of(schema_.attributes, tested))
      return;
    const Chain forward = {schema_};
    for (const Usage& usage : PlainUsages(subject_, dtype_, kMostSearched)) {
      const int branch = MapUsage(subject_, forward, usage).branches[0];
      if (branch < 0 || !missed(schema_.signatures[branch])) continue;
      usages_.push_back(
          {.name = fmt::format("branch {}", branch + 1), .usage = usage, .incidental = true});
    }
  }

  const Subject& subject_;
  const OpSchema& schema_;
  const Usage& plain_;
  const std::string& dtype_;
  Shape leading_;
  std::vector<Change> changes_;
  std::set<const Signature*> taken_;
  std::vector<NamedUsage> usages_;
};

}  // namespace

std::vector<NamedUsage> Variations(const Subject& subject, const Usage& plain,
                                   const std::string& dtype) {
  return Varier(subject, plain, dtype).Run();
}

}  // namespace opmigrate::verify
