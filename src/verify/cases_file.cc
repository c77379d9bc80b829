#include "verify/cases_file.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <cmath>

#include "support/error.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate::verify {
namespace {

constexpr int64_t kMostElements = 1 << 22;
constexpr size_t kHighestRank = 9;
constexpr int64_t kLongestList = 1000;

class CasesReader {
 public:
  CasesReader(const std::string& path, const OpSchema& schema, const std::string& usual_dtype)
      : path_(path), schema_(schema), usual_dtype_(usual_dtype) {}

  std::vector<NamedUsage> Read(const std::string& text) const {
    YAML::Node file;
    try {
      file = YAML::Load(text);
    } catch (const YAML::Exception& error) {
      throw Error(fmt::format("{}:{}: {}", path_, error.mark.line + 1, error.msg));
    }
    Require(file.IsSequence() && file.size() > 0, file, "expected a list of cases");
    std::vector<NamedUsage> cases;
    for (const YAML::Node& node : file) {
      CheckKeys(node, {"name", "inputs", "attrs", "outputs"});
      NamedUsage named{.name = fmt::format("case {}", cases.size() + 1),
                       .usage = ReadUsage(node),
                       .must_run = true};
      if (node["name"]) named.name = As<std::string>(node["name"], "a name");
      Require(!Has(cases, named.name, &NamedUsage::name), node, "two cases have this name");
      cases.push_back(std::move(named));
    }
    return cases;
  }

 private:
  void Require(bool condition, const YAML::Node& node, std::string_view message) const {
    if (condition) return;
    throw Error(fmt::format("{}:{}: {}", path_, std::max(node.Mark().line, 0) + 1, message));
  }

  template <typename T>
  T As(const YAML::Node& node, std::string_view what) const {
    try {
      if (!node.IsNull()) return node.as<T>();
    } catch (const YAML::Exception&) {
      // Reported below.
    }
    Require(false, node, fmt::format("expected {}", what));
    return {};
  }

  void CheckKeys(const YAML::Node& node, const std::vector<std::string>& known) const {
    if (!node) return;
    Require(node.IsMap(), node, "expected a map with keys among " + Listed(known));
    std::vector<std::string> seen;
    for (const auto& item : node) {
      const auto key = As<std::string>(item.first, "a name");
      Require(Has(known, key), item.first,
              fmt::format("`{}` is not one of {}", key, Listed(known)));
      Require(!Has(seen, key), item.first, fmt::format("`{}` is given twice", key));
      seen.push_back(key);
    }
  }

  harness::Tensor ReadTensor(const YAML::Node& node) const {
    CheckKeys(node, {"dtype", "shape", "values", "range", "height"});
    const std::string dtype =
        node["dtype"] ? As<std::string>(node["dtype"], "a dtype") : usual_dtype_;
    Require(Has(Dtypes(), dtype), node,
            fmt::format("`{}` is not one of {}", dtype, Listed(Dtypes())));
    Require(node["shape"] || node["values"], node, "a tensor needs `shape` or `values`");
    harness::Tensor tensor = SeededTensor(dtype, {});
    if (node["values"])
      tensor.values = As<std::vector<double>>(node["values"], "a flat list of numbers");
    Require(std::ranges::all_of(tensor.values, [](double v) { return std::isfinite(v); }), node,
            "values must be finite");
    tensor.shape = node["shape"] ? As<std::vector<int64_t>>(node["shape"], "a list of sizes")
                                 : std::vector<int64_t>{std::ssize(tensor.values)};
    int64_t count = 1;
    for (const int64_t size : tensor.shape) {
      Require(size >= 0 && size <= kMostElements && (count *= size) <= kMostElements, node,
              fmt::format("a tensor must have from 0 to {} elements", kMostElements));
    }
    Require(tensor.shape.size() <= kHighestRank, node, "Paddle allows nine dimensions at most");
    Require(
        !node["values"] || count == std::ssize(tensor.values), node,
        fmt::format("the shape holds {} values, but {} are given", count, tensor.values.size()));
    if (node["range"]) {
      const auto range = As<std::vector<double>>(node["range"], "[low, high]");
      Require(range.size() == 2 && range[0] < range[1] && std::isfinite(range[1] - range[0]),
              node["range"], "expected [low, high]");
      tensor.low = range[0];
      tensor.high = range[1];
    }
    if (node["height"]) {
      tensor.height = As<int64_t>(node["height"], "a number of rows");
      Require(!tensor.shape.empty() && tensor.height >= std::max<int64_t>(tensor.shape[0], 1) &&
                  tensor.height <= kMostElements,
              node["height"], "the height must be at least the number of rows stored");
    }
    return tensor;
  }

  std::string ReadItem(const YAML::Node& node, std::string_view type) const {
    if (type == "bool") return As<bool>(node, "true or false") ? "1" : "0";
    if (type == "int" && Has(Dtypes(), node.Scalar())) return CodeOfDtype(node.Scalar());
    if (type == "int") return std::to_string(As<int>(node, "a whole number or a dtype"));
    if (type == "int64_t") return std::to_string(As<int64_t>(node, "a whole number"));
    if (type == "str") return As<std::string>(node, "a string");
    return fmt::format("{}", As<double>(node, "a number"));
  }

  Usage ReadUsage(const YAML::Node& node) const {
    std::vector<std::string> tensors = Map(schema_.inputs, &Slot::name);
    for (const Attribute& attribute : schema_.attributes) {
      if (attribute.support_tensor) tensors.push_back(attribute.name);
    }
    CheckKeys(node["inputs"], tensors);
    CheckKeys(node["attrs"], Map(schema_.attributes, &Attribute::name));
    CheckKeys(node["outputs"], Map(schema_.outputs, &Slot::name));

    Usage usage;
    for (const auto& item : node["inputs"]) {
      auto& list = usage.inputs[item.first.Scalar()];
      const Slot* slot = schema_.Input(item.first.Scalar());
      if (item.second.IsSequence()) {
        Require((slot == nullptr || slot->list) && item.second.size() > 0, item.first,
                "expected one tensor");
        for (const YAML::Node& tensor : item.second) list.push_back(ReadTensor(tensor));
      } else {
        list.push_back(ReadTensor(item.second));
      }
    }
    for (const Slot& slot : schema_.inputs) {
      Require(slot.optional || usage.inputs.contains(slot.name), node,
              fmt::format("the input `{}` is required", slot.name));
    }
    for (const auto& item : node["attrs"]) {
      const std::string& type = schema_.Attr(item.first.Scalar())->type;
      Items& items = usage.attributes[item.first.Scalar()];
      if (type.ends_with("[]")) {
        Require(item.second.IsSequence(), item.first, "expected a list");
        for (const YAML::Node& value : item.second)
          items.push_back(ReadItem(value, WithoutSuffix(type, "[]")));
      } else {
        items.push_back(ReadItem(item.second, type));
      }
    }
    for (const auto& item : node["outputs"]) {
      const std::string& name = item.first.Scalar();
      if (item.second.Scalar() == "selected_rows") {
        usage.selected_rows_outputs.insert(name);
        continue;
      }
      const auto count = As<int64_t>(item.second, "`selected_rows`, or the length of a list");
      Require(count >= 1 && count <= (schema_.Output(name)->list ? kLongestList : 1), item.second,
              "the output cannot have this length");
      usage.output_counts[name] = count;
    }
    return usage;
  }

  const std::string& path_;
  const OpSchema& schema_;
  const std::string& usual_dtype_;
};

template <typename T>
YAML::Node FlowList(const std::vector<T>& items) {
  YAML::Node list(YAML::NodeType::Sequence);
  for (const T& item : items) list.push_back(fmt::format("{}", item));
  list.SetStyle(YAML::EmitterStyle::Flow);
  return list;
}

YAML::Node TensorNode(const harness::Tensor& tensor) {
  YAML::Node node;
  node["dtype"] = tensor.dtype;
  node["shape"] = FlowList(tensor.shape);
  const harness::Tensor usual = SeededTensor(tensor.dtype, {});
  if (!tensor.values.empty()) {
    node["values"] = FlowList(tensor.values);
  } else if (tensor.low != usual.low || tensor.high != usual.high) {
    node["range"] = FlowList<double>({tensor.low, tensor.high});
  }
  if (tensor.height > 0) node["height"] = tensor.height;
  node.SetStyle(YAML::EmitterStyle::Flow);
  return node;
}

YAML::Node CaseNode(const OpSchema& schema, const Usage& usage) {
  YAML::Node node(YAML::NodeType::Map);
  for (const auto& [name, tensors] : usage.inputs) {
    const Slot* slot = schema.Input(name);
    if (tensors.size() == 1 && (slot == nullptr || !slot->list)) {
      node["inputs"][name] = TensorNode(tensors[0]);
      continue;
    }
    for (const harness::Tensor& tensor : tensors)
      node["inputs"][name].push_back(TensorNode(tensor));
  }
  for (const auto& [name, items] : usage.attributes) {
    const Attribute* attribute = schema.Attr(name);
    if (attribute == nullptr) continue;
    Items shown = items;
    if (attribute->type.starts_with("bool")) {
      for (std::string& item : shown) item = item == "0" ? "false" : "true";
    }
    node["attrs"][name] =
        attribute->type.ends_with("[]") ? FlowList(shown) : YAML::Node(shown.at(0));
  }
  for (const auto& [name, count] : usage.output_counts) node["outputs"][name] = count;
  for (const std::string& name : usage.selected_rows_outputs)
    node["outputs"][name] = "selected_rows";
  return node;
}

}  // namespace

std::vector<NamedUsage> ReadCases(const std::string& text, const std::string& path,
                                  const OpSchema& schema, const std::string& usual_dtype) {
  return CasesReader(path, schema, usual_dtype).Read(text);
}

std::string CaseText(const OpSchema& schema, const Usage& usage) {
  YAML::Node node = CaseNode(schema, usage);
  node.SetStyle(YAML::EmitterStyle::Flow);
  return YAML::Dump(node);
}

std::string CasesFileText(const OpSchema& schema, const Usage& usage) {
  YAML::Node file;
  file.push_back(CaseNode(schema, usage));
  return YAML::Dump(file) + "\n";
}

}  // namespace opmigrate::verify
