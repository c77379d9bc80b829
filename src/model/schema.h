#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/location.h"
#include "model/value.h"
#include "model/yaml_facts.h"

// A static operator's interface in legacy names, whether C++ or YAML defines it. Gradients are
// spelled `X@GRAD`.
namespace opmigrate {

// What happens to an input on its way to the kernel, as GetKernelTypeForVar decides.
enum class Transform : uint8_t { kMove, kSkip, kCast, kCastIfComplex, kCustom };

struct Slot {
  std::string name;
  Location where;
  bool list = false;
  bool optional = false;
  bool intermediate = false;
  bool extra = false;
  std::string condition;  // Of the `#if` around it.
  std::string yaml_name;  // Empty for C++ and for a companion.
  std::string supplies;   // For a companion input: the attribute that it stands in for.
  Transform transform = Transform::kMove;
  // For an input of the kernel: the registrations that do and do not set it to ALL_BACKEND, each
  // by its backend.
  std::vector<Word> left_by;
  std::vector<Word> moved_by;
};

struct Attribute {
  std::string name;
  Location where;
  std::string type;  // As stored, in YAML's words: `int`, `float[]`, `str`.
  std::optional<Value> default_value;
  bool support_tensor = false;
  bool extra = false;
  std::vector<Word> checkers;  // InEnum, GreaterThan, AddCustomChecker, ...
  std::string condition;
  std::string yaml_name;
  std::string yaml_type;  // `Scalar`, `IntArray`, `DataType`, ...; empty for C++.
};

// What GetExpectedKernelType selects.
struct KernelKey {
  enum class Dtype : uint8_t {
    kDefault,
    kInput,             // first
    kComplexInput,      // first
    kAttribute,         // first
    kAttributeOrInput,  // first, or second when it is -1
    kConstant,          // first, as in `FLOAT32`
    kPromoted,          // first and second
    kCustom,            // first spells the expression
  };
  enum class Backend : uint8_t {
    kCurrent,
    kInput,   // backend_source
    kFixed,   // backend_source, as in `CPU`
    kCustom,  // backend_source spells the expression
  };

  Dtype dtype = Dtype::kDefault;
  std::string first;
  std::string second;
  Backend backend = Backend::kCurrent;
  std::string backend_source;
  bool force_cpu = false;
  // What else it does, which no YAML key can say: a layout, a library, a check that throws.
  std::vector<Word> details;
  std::string function;  // The one that op_compat names under get_expected_kernel_type.
  Location where;        // Unknown where nothing overrides the default.
};

// The names that may feed one kernel parameter: `ShapeTensor`, else `shape`.
using Alternatives = std::vector<Word>;

struct Signature {
  Word kernel;
  std::vector<Alternatives> inputs;
  std::vector<Alternatives> attributes;
  std::vector<Alternatives> outputs;
  // The first branch whose tests all hold is taken. They are terms such as HasInput("X").
  std::vector<Value> tests;
  // For C++, the KernelSignature term, whose choices say which alternative is taken when. The
  // generator takes the first that is present.
  Value call;
  bool for_infer_meta = false;  // Under IsForInferShape(): it feeds no kernel.
  Location where;
};

// One SetInput or SetOutput of a grad maker.
struct Binding {
  enum class Source : uint8_t { kInput, kOutput, kOutputGrad, kInputGrad, kUnknown };

  std::string slot;
  Location where;
  Source source = Source::kUnknown;
  std::string forward_slot;
  bool conditional = false;
  bool keeps_empty = false;  // InputGrad(name, false)
};

struct AttributeBinding {
  std::string name;
  Value value;  // A constant, or the term GetAttr("name").
};

struct Gradient {
  Word op;  // Another forward operator, where the gradient invokes one.
  std::vector<Binding> inputs;
  std::vector<Binding> outputs;
  bool all_attributes = false;
  std::vector<AttributeBinding> attributes;
};

// The parts of a schema that can be unknown, which is not the same as absent.
enum class Part : uint8_t {
  kInterface,  // Slots and attributes: those listed exist, but there may be more.
  kKernelKey,
  kTransforms,
  kSignatures,
  kInferShape,
  kInferers,  // In-place and no-need-buffer.
  kGradient,
  kVersions,
};

struct Unknown {
  Part part;
  Word reason;
};

enum class SignatureSource : uint8_t { kNone, kFunction, kMaker, kYaml };

struct OpSchema {
  std::string name;
  Location where;
  bool is_gradient = false;  // It has no Maker: slots are those that a grad maker sets.
  bool runs_itself = false;  // An OperatorBase, which has no kernel.
  std::vector<Slot> inputs;
  std::vector<Slot> outputs;
  std::vector<Attribute> attributes;
  std::vector<Attribute> extra_attributes;  // From op_compat; not in the Maker.
  KernelKey kernel_key;
  Location transforms_where;
  SignatureSource signature_source = SignatureSource::kNone;
  std::vector<Signature> signatures;
  Word infer_meta;
  Location infer_shape;  // A hand-written InferShape.
  Word var_type_inference;
  std::vector<WordPair> inplace;
  std::vector<Word> no_need_buffer;
  std::optional<Gradient> gradient;
  Word composite;  // The prim function.
  std::vector<Checkpoint> versions;
  std::vector<Unknown> unknown;

  bool Knows(Part part) const;
  const Slot* Input(std::string_view slot) const;
  const Slot* Output(std::string_view slot) const;
  const Attribute* Attr(std::string_view attribute) const;

  // With no override, the inputs and tensor attributes that can decide the kernel's dtype: the
  // last in byte order first, down to the first one that is always present.
  std::vector<std::string> DefaultDeciders() const;
};

std::string_view NameOf(Part part);
std::string_view NameOf(Transform transform);
// "the dtype of `X`", "the current place"
std::string DescribeDtype(const OpSchema& schema);
std::string DescribeBackend(const KernelKey& key);
// `pad(X; paddings, PadValue|pad_value) -> Out`
std::string ToString(const Signature& signature);
// `OutputGrad("Out")`
std::string ToString(const Binding& binding);

}  // namespace opmigrate
