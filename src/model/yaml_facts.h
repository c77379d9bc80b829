#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/location.h"

// What one YAML file says.
namespace opmigrate {

// YAML as written: in order, and with repeated keys.
struct YamlNode {
  enum class Kind : uint8_t { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  bool flow = false;  // In brackets or braces, or for a scalar in quotes.
  Word key;           // For the child of a map.
  Word value;         // `where` runs to the end of the last scalar inside.
  std::vector<YamlNode> children;

  // The last child under `name`, which is the one that Paddle's loader keeps; or null.
  const YamlNode* Get(std::string_view name) const {
    for (size_t i = children.size(); i > 0; --i) {
      if (children[i - 1].key.text == name) return &children[i - 1];
    }
    return nullptr;
  }
};

struct Argument {
  Word type;
  Word name;
  Word default_value;  // For an output, its `{size}` expression.

  bool IsTensor() const { return type.text == "Tensor" || type.text == "Tensor[]"; }
  bool IsList() const { return type.text == "Tensor[]"; }
};

struct Interface {
  std::vector<Argument> inputs;
  std::vector<Argument> attributes;
  std::vector<Argument> outputs;
  bool readable = true;  // False after a fault in the grammar: arguments may be missing.
};

// `name(arguments)`
struct Invocation {
  Word name;
  std::vector<Word> arguments;
};

// `scale_sr {selected_rows -> selected_rows}`
struct Dispatch {
  Word kernel;
  std::vector<Word> inputs;
  std::vector<Word> outputs;
};

// What every top-level item has.
struct Entry {
  Word name;
  Location extent;  // From its `-` to the end of its last line.
  YamlNode node;
  size_t digest = 0;  // Of its text; zero where that alone does not say what it holds.

  // The key at a path such as "kernel.func", or the entry's name if there is none.
  Location KeyAt(std::string_view path) const;
  const YamlNode* NodeAt(std::string_view path) const;
};

struct OpEntry {
  Entry entry;
  Interface interface;
  Word infer_meta;
  std::optional<std::vector<Word>> infer_meta_parameters;
  std::vector<Dispatch> kernels;
  std::optional<std::vector<Word>> kernel_parameters;
  std::vector<Word> data_type;  // Candidates as written, such as `complex(x)`.
  std::vector<Word> backend;
  std::vector<Word> layout;
  Word force_backend;
  std::vector<Word> optional;
  std::vector<Word> intermediate;
  std::vector<Word> no_need_buffer;
  std::vector<Word> skip_transform;
  std::vector<Word> support_trans_dtype;
  std::vector<WordPair> inplace;
  std::vector<WordPair> view;
  Word backward;
  Word forward;
  Interface forward_interface;
  Invocation invoke;
  Invocation composite;
};

// `new (old)`; with no parentheses both are the same.
struct Alias {
  Word name;
  Word legacy;
};

// An entry under `scalar` or `int_array`.
struct TensorAttribute {
  Word name;
  bool int_array = false;
  Word data_type;
  Word tensor_name;
  Word tensors_name;
  bool support_tensor = false;
};

struct CompatEntry {
  Entry entry;
  Word legacy;
  std::vector<Alias> backward;
  std::vector<WordPair> inputs;
  std::vector<WordPair> outputs;
  std::vector<WordPair> attributes;
  std::vector<TensorAttribute> tensor_attributes;
  std::vector<Argument> extra_attributes;
  std::vector<Word> extra_inputs;
  std::vector<Word> extra_outputs;
  std::vector<WordPair> kernel_key_functions;
  std::vector<Word> manual_signature;
  std::vector<Word> drop_empty_grad;
  std::vector<Word> complex_promote;
};

struct VersionAction {
  Word action;  // `add_attr`, `fix_bug`, ...
  Word subject;
  std::string comment;
  Word default_value;  // C++ text
};

struct Checkpoint {
  Word note;
  std::vector<VersionAction> actions;
};

struct VersionEntry {
  Entry entry;
  std::vector<Checkpoint> checkpoints;
};

// A value that Paddle's grammar rejects.
struct GrammarFault {
  std::string op;
  Word problem;
};

struct YamlFacts {
  std::vector<OpEntry> ops;
  std::vector<CompatEntry> compat;
  std::vector<VersionEntry> versions;
  std::vector<Word> excluded;
  std::vector<GrammarFault> faults;
};

}  // namespace opmigrate
