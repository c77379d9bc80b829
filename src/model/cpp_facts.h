#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/location.h"
#include "model/syntax.h"

// What one C++ file says. A `condition` is the `#if` expression in force, empty where there is
// none. An `extent` covers a whole declaration, or the macro call that made it.
namespace opmigrate {

struct Include {
  Word path;
  std::string condition;
};

// A function that takes part in defining an operator: a Maker's, a grad maker's, a sig function.
struct Function {
  Word name;
  std::string owner;  // The class, for a method.
  std::vector<std::string> template_parameters;
  std::vector<std::string> parameters;
  std::shared_ptr<Body> body;  // Null where the body defines nothing, as with InferShape.
  Location extent;
};

struct Class {
  Word name;
  std::vector<std::string> template_parameters;
  std::vector<Word> bases;
  Location extent;
};

// A named constant or enumerator.
struct Constant {
  Word name;
  std::string owner;
  std::string value;  // C++ text
};

struct Parameter {
  enum class Role : uint8_t { kInput, kAttribute, kOutput };

  Role role = Role::kAttribute;
  Word name;
  std::string type;  // `dense`, `selected_rows`, ... for a tensor; the YAML word for an attribute.
  bool list = false;
  bool optional = false;
  bool has_default = false;

  bool TakesTheSame(const Parameter& other) const {
    return role == other.role && type == other.type && list == other.list &&
           optional == other.optional;
  }
};

// `Alloc<type>(output)` in a kernel.
struct Allocation {
  std::string output;
  Word type;
};

// A kernel or InferMeta function, without its device context or MetaConfig.
struct Prototype {
  Word name;
  std::string scope;  // The namespace, as in `phi::sparse`.
  bool defined = false;
  bool readable = true;  // False where `#if` splits the parameters.
  std::vector<Parameter> parameters;
  std::vector<Allocation> allocations;

  std::vector<const Parameter*> With(Parameter::Role role) const {
    std::vector<const Parameter*> found;
    for (const Parameter& parameter : parameters) {
      if (parameter.role == role) found.push_back(&parameter);
    }
    return found;
  }
};

// A call of one of the macros in yaml/macros.yaml.
struct Registration {
  enum class Kind : uint8_t {
    kOperator,        // name, then classes
    kKernel,          // name, backend, layout, function, then dtypes (none stands for all)
    kStructKernel,    // the same, with a class for the function
    kFluidKernel,     // name, backend: an OpKernel class from before phi
    kMapping,         // operator, sig function
    kBaseKernelName,  // operator, kernel
    kInferShape,      // functor; `body` lists the InferMeta
    kInplace,         // inferer; `body` lists the pairs
    kNoNeedBuffer,    // inferer; `body` lists the slots
    kVersion,         // operator; `body` holds the checkpoints
    kUse,             // the operator that a USE_OP line links in
    kKernelUse,       // the kernel and backend of a PD_DECLARE_KERNEL line
  };

  Kind kind = Kind::kOperator;
  Word macro;
  std::vector<Word> arguments;
  std::shared_ptr<Body> body;  // Null for an empty one.
  Location braces;             // Around a kernel registration's body, where it is spelled.
  std::string condition;
  Location extent;
  bool macro_made = false;

  const Word& Name() const { return arguments.front(); }
};

// Something at namespace scope in an operator's or a sig function's file.
struct Declaration {
  enum class Kind : uint8_t { kClass, kFunction, kRegistration, kMacro, kAlias, kOther };

  Kind kind = Kind::kOther;
  std::string name;      // For a method defined out of line, its class.
  std::string mentions;  // The names that it uses, between spaces; see ContainsWord.
  Location extent;
};

struct CppFacts {
  std::vector<Include> includes;
  bool guards_itself = false;  // All its code stands under some `#if`.
  std::vector<Class> classes;
  std::vector<Function> functions;
  std::vector<Constant> constants;
  std::vector<Prototype> prototypes;
  std::vector<Registration> registrations;
  std::vector<Declaration> declarations;
};

}  // namespace opmigrate
