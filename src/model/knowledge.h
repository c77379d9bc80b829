#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/cpp_facts.h"
#include "support/strings.h"

// What is known about Paddle: the tables under yaml/, each parsed on first use.
namespace opmigrate {

template <typename Mapped>
using Table = std::map<std::string, Mapped, std::less<>>;

// The generators that read a file, as bits.
enum Feed : uint8_t { kStatic = 1, kDygraph = 2, kPir = 4 };

struct Family {
  std::string name;
  uint8_t feeds = 0;
  std::string space;  // `sparse` or `strings`; empty for the common namespace.
  bool overrides = false;
  std::string_view forward_file;
  std::string_view backward_file;  // Empty where the family has no twin.
};

struct Layout {
  std::string name;
  std::vector<std::string_view> markers;
  std::string_view compat;
  std::string_view version;
  std::vector<std::string_view> exclude;  // Forward, then backward; none before 2024.
  std::vector<Family> families;
};

const std::vector<Layout>& Layouts();

enum class FileRole : uint8_t {
  kNone,
  kSettings,
  kPackaging,
  kGenerator,
  kCMake,
  kTest,
  kOperator,
  kKernel,
  kOtherCpp,
  kForward,
  kBackward,
  kCompat,
  kVersion,
  kExclude,
};

inline bool IsCpp(FileRole role) { return role >= FileRole::kTest && role <= FileRole::kOtherCpp; }
inline bool IsYaml(FileRole role) { return role >= FileRole::kForward; }

// The files and folders, relative to the root, outside which nothing is read.
const std::vector<std::string>& SourceRoots();
FileRole RoleOf(std::string_view path);
// By name: a generator's file, then the texts that one of its lines holds.
const Table<std::vector<std::string>>& GeneratorFeatures();

struct RegistrationMacro {
  Registration::Kind kind;
  std::string insert;
};

struct MacroTable {
  Table<RegistrationMacro> registrations;
  std::vector<Pattern> unrelated;
  std::vector<std::string> attributes;

  bool IsUnrelated(std::string_view name) const;
};

const MacroTable& Macros();

struct Dtype {
  std::string name;   // FLOAT32
  std::string proto;  // FP32
  int code = 0;
  std::string cpp;  // float
};

struct TypeTable {
  Table<std::string> attributes;
  Table<std::string> synonyms;
  Table<std::string> tensors;
  std::vector<Dtype> dtypes;
  std::vector<std::string> framework_attributes;
};

const TypeTable& Types();

// Without namespaces, `const` and `&`: `const std::vector<phi::Scalar>&` is `vector<Scalar>`.
std::string BareType(std::string_view cpp_type);
// In YAML's words: `std::vector<std::string>` is `str[]`. Other types stay as BareType gives them.
std::string YamlType(std::string_view cpp_type);
// Null for a C++ type that is no dtype.
const Dtype* DtypeOf(std::string_view cpp_type);

}  // namespace opmigrate
