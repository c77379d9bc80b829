#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/facts.h"
#include "project/snapshot.h"
#include "support/hash_map.h"

namespace opmigrate {

struct SourceFile {
  std::string_view path;
  FileRole role = FileRole::kNone;
  const FileFacts* facts = nullptr;
};

// A class with what its template parameters stand for, as C++ text.
struct Instance {
  const Class* type = nullptr;
  std::map<std::string, std::string, std::less<>> arguments;
};

// A class and its bases, most derived first.
struct Hierarchy {
  std::vector<Instance> classes;
  std::vector<Word> foreign_bases;  // Not among the operators' files: the framework's, or missing.

  bool DerivesFrom(std::string_view base) const;
};

// `text` with each template parameter replaced by what it stands for.
std::string Substituted(std::string_view text, const Instance& instance);

// Finds C++ declarations by name. Namespaces are aliased too freely to go by, so a name means the
// declaration nearest to the file `from`: in it, else in what it includes, else anywhere.
class CppIndex {
 public:
  explicit CppIndex(const std::vector<SourceFile>& files);

  const SourceFile* File(std::string_view path) const;
  // The file that an `#include` of `from` names, or null.
  const SourceFile* Included(std::string_view from, const Include& include) const;

  const Class* FindClass(std::string_view name, std::string_view from) const;
  // Empty if there is no such class. `name` may have template arguments.
  Hierarchy Instantiate(std::string_view name, std::string_view from) const;
  const Function* FindMethod(const Class& owner, std::string_view name) const;
  const Function* FindFunction(std::string_view name, std::string_view from) const;
  const Constant* FindConstant(std::string_view name, std::string_view from) const;
  // Null if there is none, or if the nearest ones disagree.
  const Prototype* FindPrototype(std::string_view name, std::string_view from) const;
  const std::vector<const Prototype*>& Prototypes(std::string_view name) const;

  // Registrations in operators' and kernels' files, in path order.
  const std::vector<const Registration*>& All(Registration::Kind kind) const;
  const std::vector<const Registration*>& Named(Registration::Kind kind,
                                                std::string_view name) const;
  const Registration* Nearest(Registration::Kind kind, std::string_view name,
                              std::string_view from) const;

 private:
  template <typename Item>
  using ByName = HashMap<std::string_view, std::vector<const Item*>>;

  template <typename Item, typename PathOf>
  std::vector<const Item*> Closest(std::vector<const Item*> items, std::string_view from,
                                   PathOf path_of) const;
  void AddBases(std::string_view name, const Word& spelled, Hierarchy& hierarchy) const;

  HashMap<std::string_view, const SourceFile*> files_;
  ByName<Class> classes_;
  ByName<Function> functions_;  // Methods under their class, other functions under their name.
  ByName<Constant> constants_;
  ByName<Prototype> prototypes_;
  std::map<Registration::Kind, std::vector<const Registration*>> registrations_;
  std::map<Registration::Kind, ByName<Registration>> named_;
};

}  // namespace opmigrate
