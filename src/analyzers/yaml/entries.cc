#include "analyzers/yaml/entries.h"

#include <fmt/format.h>

#include "analyzers/yaml/grammar.h"
#include "analyzers/yaml/tree.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

const std::vector<YamlNode>& ChildrenOf(const YamlNode* node) {
  static const std::vector<YamlNode> kNone;
  return node != nullptr ? node->children : kNone;
}

// The children that Paddle's loader keeps: the last under each key.
std::vector<const YamlNode*> Mapped(const YamlNode* node) {
  std::vector<const YamlNode*> kept;
  for (const YamlNode& child : ChildrenOf(node)) {
    if (!child.key.empty() && node->Get(child.key.text) == &child) kept.push_back(&child);
  }
  return kept;
}

std::vector<WordPair> Mapping(const YamlNode* node) {
  return Map(Mapped(node), [](const YamlNode* child) {
    return WordPair{child->key, child->value};
  });
}

OpEntry ReadOp(Entry entry, const Grammar& grammar) {
  OpEntry op;
  auto at = [&](std::string_view path) { return entry.NodeAt(path); };
  grammar.Arguments(at("args"), op.interface);
  grammar.Outputs(at("output"), op.interface);
  op.infer_meta = Grammar::Scalar(at("infer_meta.func"));
  if (const YamlNode* list = at("infer_meta.param")) op.infer_meta_parameters = grammar.Names(list);
  op.kernels = grammar.Kernels(at("kernel.func"));
  if (const YamlNode* list = at("kernel.param")) op.kernel_parameters = grammar.Names(list);
  op.data_type = grammar.Names(at("kernel.data_type"), true);
  op.backend = grammar.Names(at("kernel.backend"), true);
  op.layout = grammar.Names(at("kernel.layout"), true);
  op.force_backend = Grammar::Scalar(at("kernel.force_backend"));
  op.optional = grammar.Names(at("optional"));
  op.intermediate = grammar.Names(at("intermediate"));
  op.no_need_buffer = grammar.Names(at("no_need_buffer"));
  op.skip_transform = grammar.Names(at("data_transform.skip_transform"));
  op.support_trans_dtype = grammar.Names(at("data_transform.support_trans_dtype"));
  op.inplace = grammar.Pairs(at("inplace"));
  op.view = grammar.Pairs(at("view"));
  op.backward = Grammar::Scalar(at("backward"));
  op.forward = grammar.Forward(at("forward"), op.forward_interface);
  op.invoke = grammar.Call(at("invoke"));
  op.composite = grammar.Call(at("composite"));
  op.entry = std::move(entry);
  return op;
}

CompatEntry ReadCompat(Entry entry, Word legacy, const Grammar& grammar) {
  CompatEntry compat;
  auto at = [&](std::string_view path) { return entry.NodeAt(path); };
  compat.legacy = std::move(legacy);
  compat.backward = grammar.Aliases(at("backward"));
  // Until August 2022 the legacy names had keys of their own.
  if (const YamlNode* name = at("op_name")) compat.legacy = name->value;
  if (const YamlNode* name = at("grad_op_name")) {
    compat.backward = {{{entry.name.text + "_grad", name->value.where}, name->value}};
  }
  compat.inputs = Mapping(at("inputs"));
  compat.outputs = Mapping(at("outputs"));
  compat.attributes = Mapping(at("attrs"));
  for (const std::string_view section : {"scalar", "int_array"}) {
    for (const YamlNode* item : Mapped(at(section))) {
      const std::string support = Folded(Grammar::Scalar(item->Get("support_tensor")).text);
      compat.tensor_attributes.push_back(
          {item->key, section == "int_array", Grammar::Scalar(item->Get("data_type")),
           Grammar::Scalar(item->Get("tensor_name")), Grammar::Scalar(item->Get("tensors_name")),
           !IsOneOf(support, {"", "false", "no", "off", "0"})});
    }
  }
  compat.extra_attributes = grammar.Extras(at("extra.attrs"));
  compat.extra_inputs = grammar.Names(at("extra.inputs"));
  compat.extra_outputs = grammar.Names(at("extra.outputs"));
  compat.kernel_key_functions = Mapping(at("get_expected_kernel_type"));
  compat.manual_signature = grammar.Names(at("manual_signature"));
  compat.drop_empty_grad = grammar.Names(at("drop_empty_grad"));
  compat.complex_promote = grammar.Names(at("complex_promote"));
  compat.entry = std::move(entry);
  return compat;
}

VersionEntry ReadVersion(Entry entry) {
  VersionEntry version;
  for (const YamlNode& point : ChildrenOf(entry.NodeAt("version"))) {
    Checkpoint checkpoint{Grammar::Scalar(point.Get("checkpoint"))};
    for (const YamlNode& item : ChildrenOf(point.Get("action"))) {
      for (const YamlNode* key : Mapped(&item)) {
        if (!Contains(key->key.text, "_")) continue;  // `comment` and `default`
        // Until early 2023 the subject had a key of its own.
        const Word& subject = item.Get("name") != nullptr ? item.Get("name")->value : key->value;
        checkpoint.actions.push_back({key->key, key->key.text == "fix_bug" ? Word() : subject,
                                      Grammar::Scalar(item.Get("comment")).text,
                                      Grammar::Scalar(item.Get("default"))});
      }
    }
    version.checkpoints.push_back(std::move(checkpoint));
  }
  version.entry = std::move(entry);
  return version;
}

// From the item's `-` through the last line that is indented under it and is no comment.
Location ExtentOf(const YamlNode& item, std::string_view text) {
  Location extent = item.value.where;
  const size_t dash = text.substr(0, extent.begin).find_last_not_of(" \t\r\n");
  if (dash == std::string_view::npos || text[dash] != '-') return extent;
  extent.begin = dash;
  extent.end = PastLine(text, extent.end - 1);
  for (size_t at = extent.end; at < text.size(); at = PastLine(text, at)) {
    const std::string_view line = Trim(text.substr(at, PastLine(text, at) - at));
    if (line.starts_with(']') || line.starts_with('}')) {
      extent.end = PastLine(text, at);
    } else if (!line.empty() && !line.starts_with('#')) {
      break;
    }
  }
  return extent;
}

}  // namespace

void AnalyzeYaml(std::string_view path, std::string_view text, FileRole role, FileFacts& facts,
                 const FileFacts* earlier) {
  std::vector<const Entry*> known;
  if (earlier != nullptr) {
    for (const OpEntry& op : earlier->yaml.ops) known.push_back(&op.entry);
    for (const CompatEntry& compat : earlier->yaml.compat) known.push_back(&compat.entry);
    for (const VersionEntry& version : earlier->yaml.versions) known.push_back(&version.entry);
  }
  YamlDocument document = ParseYaml(path, text, known);
  const bool valid = document.failures.empty();
  facts.broken = std::move(document.failures);
  if (document.root.kind == YamlNode::Kind::kNull) return;
  if (document.root.kind != YamlNode::Kind::kList) {
    return facts.broken.push_back(
        {"it must be a list, with `- ` before each entry", document.root.value.where});
  }
  YamlFacts& yaml = facts.yaml;
  for (YamlNode& item : document.root.children) {
    if (role == FileRole::kExclude && item.kind == YamlNode::Kind::kScalar) {
      yaml.excluded.push_back(item.value);
      continue;
    }
    const bool backward = role == FileRole::kBackward;
    const YamlNode* name = item.Get(backward ? "backward_op" : "op");
    if (name == nullptr) name = item.Get(backward ? "backward_api" : "api");
    const std::vector<std::string_view> words =
        name != nullptr ? Words(name->value.text) : Words("");
    if (words.empty() || role == FileRole::kExclude) {
      facts.broken.push_back({role == FileRole::kExclude
                                  ? "this item is not a plain name"
                                  : fmt::format("this entry has no `{}` key with its name",
                                                backward ? "backward_op" : "op"),
                              item.value.where});
      continue;
    }
    const Grammar grammar(text, std::string(words[0]), yaml.faults);
    const Alias alias = grammar.Aliases(name).front();
    const Location extent = ExtentOf(item, text);
    const size_t digest = valid ? ItemDigest(text, extent) : 0;
    Entry entry{alias.name, extent, std::move(item), digest};
    if (role == FileRole::kCompat) {
      yaml.compat.push_back(ReadCompat(std::move(entry), alias.legacy, grammar));
    } else if (role == FileRole::kVersion) {
      yaml.versions.push_back(ReadVersion(std::move(entry)));
    } else {
      yaml.ops.push_back(ReadOp(std::move(entry), grammar));
    }
  }
}

}  // namespace opmigrate
