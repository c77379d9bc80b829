#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "project/project.h"

namespace opmigrate {

// What nothing uses once some registrations are gone.
struct DeadCode {
  std::map<std::string_view, std::vector<Location>> declarations;  // By file.
  std::set<std::string_view> files;
  std::map<std::string, Word> users;  // For a name that lives on: one declaration that uses it.
  // Registrations that cannot go, each with another that the same macro call makes.
  std::vector<std::pair<const Registration*, const Registration*>> entangled;

  bool Holds(const Location& where) const;
};

// Follows names, not types, so it errs towards keeping code. Safe to share between threads.
class DeadCodeFinder {
 public:
  explicit DeadCodeFinder(const Project& project);

  DeadCode Find(const std::vector<const Registration*>& gone) const;
  const std::vector<const SourceFile*>& Includers(std::string_view header) const;

 private:
  const Project& project_;
  std::unordered_map<std::string_view, std::vector<const SourceFile*>> includers_;
};

}  // namespace opmigrate
