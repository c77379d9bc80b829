#include "analyzers/yaml/grammar.h"

#include <fmt/format.h>

#include "analyzers/yaml/tree.h"
#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {
namespace {

constexpr size_t kNone = std::string_view::npos;

bool IsScalar(const YamlNode* node) {
  return node != nullptr && node->kind == YamlNode::Kind::kScalar;
}

// Removes and returns what lies between `open` and `close` at the front of `text`.
std::string_view TakeBracketed(std::string_view& text, char open, char close) {
  const size_t end = text.find(close);
  if (!text.starts_with(open) || end == kNone) return {};
  const std::string_view inside = Trim(text.substr(1, end - 1));
  text = Trim(text.substr(end + 1));
  return inside;
}

}  // namespace

Word Grammar::Part(const YamlNode& node, std::string_view part) const {
  return WordIn(node.value, part, text_);
}

void Grammar::Fault(std::string problem, Location where) const {
  faults_.push_back({op_, {std::move(problem), where}});
}

Word Grammar::Scalar(const YamlNode* node) { return IsScalar(node) ? node->value : Word(); }

std::vector<Word> Grammar::Names(const YamlNode* node, bool ordered) const {
  if (node == nullptr) return {};
  if (!IsScalar(node)) {
    return Filter(Map(node->children, &YamlNode::value),
                  [](const Word& word) { return !word.empty(); });
  }
  std::vector<Word> names;
  const std::string_view text = node->value.text;
  for (std::string_view part :
       ordered&& Contains(text, ">") ? Split(text, '>') : SplitOutside(text, "{}")) {
    if (!Trim(part).empty()) names.push_back(Part(*node, Trim(part)));
  }
  return names;
}

bool Grammar::OneArgument(const YamlNode& node, std::string_view text, Argument& argument) const {
  const size_t equals = text.find('=');
  const std::string_view declared = Trim(text.substr(0, equals));
  const size_t space = std::min(declared.find(' '), declared.size());
  argument.type = Part(node, declared.substr(0, space));
  argument.name = Part(node, Trim(declared.substr(space)));
  if (equals != kNone) argument.default_value = Part(node, Trim(text.substr(equals + 1)));
  const Location where = Part(node, text).where;
  if (!IsIdentifier(argument.name.text)) {
    Fault(text.empty()
              ? "a comma has no argument after it"
              : fmt::format("`{}` is not of the form `type name` or `type name = default`", text),
          where);
  } else if (equals != kNone && (argument.default_value.empty() || text.rfind('=') != equals)) {
    Fault(fmt::format("`{}` needs exactly one default after its `=`", argument.name.text), where);
  } else {
    return true;
  }
  return false;
}

void Grammar::ArgumentsIn(const YamlNode& node, std::string_view text, Interface& interface) const {
  text = Trim(text);
  if (!text.starts_with('(') || !text.ends_with(')')) {
    interface.readable = false;
    return Fault("the arguments must stand between `(` and `)`", node.value.where);
  }
  for (std::string_view part : SplitOutside(text.substr(1, text.size() - 2), "{}")) {
    Argument argument;
    if (!OneArgument(node, part, argument)) {
      interface.readable = false;
      continue;
    }
    if (argument.IsTensor() && !interface.attributes.empty()) {
      Fault(fmt::format("the tensor `{}` comes after the attribute `{}`", argument.name.text,
                        interface.attributes.back().name.text),
            argument.name.where);
    }
    (argument.IsTensor() ? interface.inputs : interface.attributes).push_back(std::move(argument));
  }
}

void Grammar::OutputsIn(const YamlNode& node, std::string_view text, Interface& interface) const {
  for (const std::string_view part : SplitOutside(text, "{}")) {
    const size_t type_end = std::min(part.find_first_of("({ "), part.size());
    std::string_view rest = Trim(part.substr(type_end));
    const std::string_view named = TakeBracketed(rest, '(', ')');
    Argument output{Part(node, part.substr(0, type_end)),
                    Part(node, named.substr(0, named.find('@'))),
                    Part(node, TakeBracketed(rest, '{', '}'))};
    if (named.empty()) output.name = {"out", output.type.where};
    if (!rest.empty() || !output.IsTensor() || !IsIdentifier(output.name.text)) {
      interface.readable = false;
      Fault(part.empty()
                ? "a comma has no output after it"
                : fmt::format("`{}` is not of the form `Tensor(name)` or `Tensor[](name){{size}}`",
                              part),
            Part(node, part).where);
      continue;
    }
    if (!output.IsList() && !output.default_value.empty()) {
      Fault(fmt::format("`{}` has a size but is no `Tensor[]`", output.name.text),
            output.default_value.where);
    }
    interface.outputs.push_back(std::move(output));
  }
}

void Grammar::Arguments(const YamlNode* node, Interface& interface) const {
  if (IsScalar(node)) return ArgumentsIn(*node, node->value.text, interface);
  interface.readable = false;
}

void Grammar::Outputs(const YamlNode* node, Interface& interface) const {
  if (IsScalar(node)) return OutputsIn(*node, node->value.text, interface);
  if (node == nullptr || node->kind != YamlNode::Kind::kNull) interface.readable = false;
}

Word Grammar::Forward(const YamlNode* node, Interface& interface) const {
  const std::string_view text = IsScalar(node) ? std::string_view(node->value.text) : "";
  const size_t open = text.find('(');
  const size_t arrow = text.find("->");
  if (arrow == kNone || open > arrow || !IsIdentifier(Trim(text.substr(0, open)))) {
    interface.readable = false;
    if (IsScalar(node))
      Fault("`forward` is not of the form `op (arguments) -> outputs`", node->value.where);
    return {};
  }
  ArgumentsIn(*node, text.substr(open, arrow - open), interface);
  OutputsIn(*node, text.substr(arrow + 2), interface);
  return Part(*node, Trim(text.substr(0, open)));
}

std::vector<Argument> Grammar::Extras(const YamlNode* node) const {
  std::vector<Argument> extras;
  if (node == nullptr) return extras;
  for (const YamlNode& item : node->children) {
    Argument extra;
    if (IsScalar(&item) && OneArgument(item, Trim(item.value.text), extra))
      extras.push_back(std::move(extra));
  }
  return extras;
}

std::vector<WordPair> Grammar::Pairs(const YamlNode* node) const {
  std::vector<WordPair> pairs;
  if (!IsScalar(node)) return pairs;
  for (const std::string_view part : SplitOutside(node->value.text, "")) {
    const std::vector<std::string_view> names = Words(part);
    if (names.size() == 2 && Contains(part, "->")) {
      pairs.push_back({Part(*node, names[0]), Part(*node, names[1])});
    } else {
      Fault(fmt::format("`{}` is not of the form `(input -> output)`", part),
            Part(*node, part).where);
    }
  }
  return pairs;
}

std::vector<Dispatch> Grammar::Kernels(const YamlNode* node) const {
  std::vector<Dispatch> kernels;
  if (!IsScalar(node)) return kernels;
  auto words = [&](std::string_view text) {
    return Map(Words(text), [&](std::string_view word) { return Part(*node, word); });
  };
  // As in Paddle's generator, the commas between kernels are optional.
  std::string_view rest = node->value.text;
  for (const std::string_view name : Words(rest)) {
    if (name.data() < rest.data()) continue;  // Among the last kernel's kinds.
    rest = Trim(rest.substr(name.data() + name.size() - rest.data()));
    Dispatch& dispatch = kernels.emplace_back(Dispatch{Part(*node, name)});
    if (!rest.starts_with('{')) continue;
    const std::string_view kinds = TakeBracketed(rest, '{', '}');
    const size_t arrow = kinds.find("->");
    if (arrow == kNone) {
      Fault(fmt::format("the kinds of `{}` are not of the form `{{inputs -> outputs}}`", name),
            dispatch.kernel.where);
      break;
    }
    dispatch.inputs = words(kinds.substr(0, arrow));
    dispatch.outputs = words(kinds.substr(arrow));
  }
  return kernels;
}

Invocation Grammar::Call(const YamlNode* node) const {
  if (!IsScalar(node)) return {};
  const std::string_view text = Trim(node->value.text);
  const size_t open = text.find('(');
  if (open == kNone || !text.ends_with(')')) {
    Fault(fmt::format("`{}` is not of the form `function(arguments)`", text), node->value.where);
    return {node->value};
  }
  return {Part(*node, Trim(text.substr(0, open))),
          Map(SplitOutside(text.substr(open + 1, text.size() - open - 2), "{}()"),
              [&](std::string_view argument) { return Part(*node, argument); })};
}

std::vector<Alias> Grammar::Aliases(const YamlNode* node) const {
  std::vector<Alias> aliases;
  if (!IsScalar(node)) return aliases;
  for (const std::string_view part : SplitOutside(node->value.text, "")) {
    const std::vector<std::string_view> names = Words(part);
    if (names.size() != (Contains(part, "(") ? 2 : 1) ||
        Contains(part, "(") != part.ends_with(')')) {
      Fault(fmt::format("`{}` is not of the form `name` or `name (legacy_name)`", part),
            Part(*node, part).where);
    }
    if (!names.empty()) aliases.push_back({Part(*node, names.front()), Part(*node, names.back())});
  }
  return aliases;
}

}  // namespace opmigrate
