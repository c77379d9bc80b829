#include "verify/choices.h"

#include <fmt/format.h>

#include <functional>
#include <numeric>

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::verify {
namespace {

bool Suggests(const std::string& name, std::initializer_list<std::string_view> words) {
  const std::string folded = Folded(name);
  return std::ranges::any_of(words, [&](std::string_view word) { return Contains(folded, word); });
}

template <typename Item>
std::vector<Item> Distinct(const std::vector<Item>& items) {
  std::vector<Item> distinct;
  for (const Item& item : items) AddOnce(distinct, item);
  return distinct;
}

void ForEachSignature(const Subject& subject, const std::function<void(const Signature&)>& visit) {
  for (const Chain* chain : {&subject.old_chain, &subject.new_chain}) {
    for (const OpSchema& schema : *chain) std::ranges::for_each(schema.signatures, visit);
  }
}

bool Mentions(const Value& test, const std::string& name, std::string_view function) {
  return std::ranges::any_of(test.items, [&](const Value& item) {
    const bool named = item.kind == Value::Kind::kString && item.text == name;
    return (named && test.text.starts_with(function)) || Mentions(item, name, function);
  });
}

void CollectStrings(const Value& test, std::vector<Items>& strings) {
  for (const Value& item : test.items) {
    if (item.kind == Value::Kind::kString && IsOneOf(test.text, {"==", "!="}))
      strings.push_back({item.text});
    CollectStrings(item, strings);
  }
}

std::vector<Items> StringsFor(const Subject& subject, const Attribute& attribute) {
  std::vector<Items> strings;
  ForEachSignature(subject, [&](const Signature& signature) {
    for (const Value& test : signature.tests) {
      if (Mentions(test, attribute.name, "")) CollectStrings(test, strings);
    }
  });
  if (KernelTypeOf(subject, attribute.name) == "Scalar") strings.push_back({"2.5"});
  if (Suggests(attribute.name, {"format", "layout"})) {
    for (const char* word : {"NCHW", "NHWC", "NCDHW", "NDHWC"}) strings.push_back({word});
  } else if (Suggests(attribute.name, {"reduc", "pool"})) {
    for (const char* word : {"sum", "mean", "max", "SUM", "MEAN", "avg"}) strings.push_back({word});
  }
  return strings;
}

// Checkers are spelled as calls: `InEnum({"a", "b"})`, `GreaterThan(0)`.
void ApplyCheckers(const Attribute& attribute, std::vector<Items>& values) {
  for (const Word& checker : attribute.checkers) {
    const size_t open = checker.text.find('(');
    if (open == std::string::npos) continue;
    const std::string name = checker.text.substr(0, open);
    std::string arguments = checker.text.substr(open + 1);
    if (name == "InEnum") {
      std::erase_if(arguments, [](char c) { return Contains("{}\")", {&c, 1}); });
      values = Map(Split(arguments, ','),
                   [](std::string_view item) { return Items{std::string(Trim(item))}; });
    } else if (IsOneOf(name, {"GreaterThan", "EqualGreaterThan"})) {
      const double bound = std::strtod(arguments.c_str(), nullptr);
      std::erase_if(values, [&](const Items& items) {
        const double value = std::strtod(items.at(0).c_str(), nullptr);
        return value < bound || (value == bound && name == "GreaterThan");
      });
    }
  }
}

std::vector<Items> ListsFor(const Attribute& attribute, const Shape& leading) {
  const size_t rank = leading.size();
  Shape rotated(rank);
  std::iota(rotated.begin(), rotated.end(), 1);
  if (rank > 0) rotated.back() = 0;
  Shape paddings(2 * rank);
  for (size_t i = 0; i < paddings.size(); ++i) paddings[i] = static_cast<int64_t>((i + 1) % 3);

  std::vector<Shape> lists;
  if (Suggests(attribute.name, {"shape"})) {
    lists = {{leading.rbegin(), leading.rend()}, leading};
  } else if (Suggests(attribute.name, {"start", "offset"})) {
    lists = {{0}, Shape(rank, 0)};
  } else if (Suggests(attribute.name, {"pad"})) {
    lists = {paddings, {1, 1}, {1, 1, 1, 1}, {1, 0, 2, 1, 0, 1}};
  }
  Append(lists,
         std::vector<Shape>{
             {1}, rotated, {2, 2}, {1, 1}, {0}, Shape(rank, 1), Shape(rank, 2), leading, {2}});
  return Map(lists, [](const Shape& list) {
    return Map(list, [](int64_t number) { return std::to_string(number); });
  });
}

}  // namespace

const std::vector<Shape>& LeadingShapes() {
  static const std::vector<Shape> kShapes = {{2, 3, 4}, {3, 4},          {2, 4, 6, 6}, {4, 4},
                                             {6},       {2, 2, 4, 4, 4}, {5, 1},       {1}};
  return kShapes;
}

std::vector<Shape> ShapesFor(const std::string& slot, const Shape& leading) {
  if (leading.empty()) return {{}, {1}};
  const int64_t channels = leading[std::min<size_t>(1, leading.size() - 1)];
  std::vector<Shape> shapes = {
      leading, {leading.back()}, {channels}, {leading.back(), 5}, {leading[0]},
      {1},     {leading[0], 1}};
  if (leading.size() > 1) {
    Shape labels = leading;
    labels.back() = 1;
    Append(shapes, std::vector{Shape(leading.begin(), leading.end() - 1), labels});
  }
  if (leading.size() > 3) {
    Shape filter(leading.size(), 3);
    filter[0] = filter[1] = channels;
    shapes.push_back(filter);
  }
  if (Suggests(slot, {"rate", "pow"})) shapes.insert(shapes.begin(), {1});
  return Distinct(shapes);
}

std::vector<std::string> DtypesFor(const std::string& slot, const std::string& kernel_dtype) {
  std::vector<std::string> dtypes = {kernel_dtype, "int64", "int32", "bool"};
  if (Suggests(slot, {"index", "indices", "ids", "length", "count"}))
    dtypes.insert(dtypes.begin(), "int64");
  if (Suggests(slot, {"cond", "mask", "skip"})) dtypes.insert(dtypes.begin(), "bool");
  return Distinct(dtypes);
}

std::string KernelTypeOf(const Subject& subject, const std::string& name) {
  std::string type;
  ForEachSignature(subject, [&](const Signature& signature) {
    const auto parameters =
        subject.ParametersOf(signature.kernel.text, Parameter::Role::kAttribute);
    for (size_t i = 0; type.empty() && i < signature.attributes.size(); ++i) {
      if (!Has(signature.attributes[i], name, &Word::text)) continue;
      type = i < parameters.size() ? parameters[i]->type : "unknown";
    }
  });
  return type;
}

const Attribute* SuppliedBy(const Subject& subject, const std::string& slot) {
  const OpSchema& schema = subject.Reference()[0];
  for (const Signature& one : schema.signatures) {
    for (size_t i = 0; i < one.attributes.size(); ++i) {
      if (!Has(one.attributes[i], slot, &Word::text)) continue;
      for (const Signature& other : schema.signatures) {
        if (other.kernel.text != one.kernel.text || i >= other.attributes.size()) continue;
        for (const Word& name : other.attributes[i]) {
          const Attribute* attribute = schema.Attr(name.text);
          if (attribute != nullptr && attribute->type != "str") return attribute;
        }
      }
    }
  }
  return nullptr;
}

bool IsTested(const Subject& subject, const std::string& name, std::string_view function) {
  bool tested = false;
  ForEachSignature(subject, [&](const Signature& signature) {
    for (const Value& test : signature.tests) tested = tested || Mentions(test, name, function);
  });
  return tested;
}

std::vector<Items> ValuesFor(const Subject& subject, const Attribute& attribute,
                             const Shape& leading, const std::string& kernel_dtype) {
  const OpSchema& schema = subject.Reference()[0];
  const std::string& type = attribute.type;
  const auto position = std::ranges::find(schema.attributes, attribute.name, &Attribute::name) -
                        schema.attributes.begin();
  const auto real = [&](double base) {
    return fmt::format("{:.4}", base + 0.0313 * static_cast<double>(position));
  };

  std::vector<Items> values;
  if (type == "int" &&
      (KernelTypeOf(subject, attribute.name) == "DataType" ||
       schema.kernel_key.first == attribute.name || attribute.name.ends_with("_dtype"))) {
    values = {{CodeOfDtype(kernel_dtype)}, {CodeOfDtype("int64")}, {CodeOfDtype("float64")}};
  } else if (type == "bool") {
    values = {{"0"}, {"1"}};
  } else if (type == "int" || type == "int64_t") {
    values = {{"1"}, {"2"}, {"0"}, {"-1"}, {"3"}, {"12"}};
    // Two axes must differ, and few operators check that they do.
    std::stable_partition(values.begin(), values.end(), [&](const Items& items) {
      return std::ranges::none_of(schema.attributes, [&](const Attribute& other) {
        return other.name != attribute.name && other.type == type && other.default_value &&
               ItemsOf(*other.default_value) == items;
      });
    });
  } else if (type == "str") {
    values = StringsFor(subject, attribute);
  } else if (type == "int[]" || type == "int64_t[]") {
    values = ListsFor(attribute, leading);
  } else if (type == "bool[]") {
    values = {{"1"}, {"1", "0"}};
  } else if (type == "float[]" || type == "double[]" || type == "Scalar[]") {
    values = {{real(0.3)}, {real(1.7), real(2.3)}, {real(0.1), real(0.2), real(0.3), real(0.4)}};
  } else if (type == "float" || type == "double" || type == "Scalar") {
    values = {{real(0.3)}, {real(1.7)}, {real(-0.7)}};
  }
  ApplyCheckers(attribute, values);
  return Distinct(values);
}

}  // namespace opmigrate::verify
