#pragma once

#include <functional>
#include <map>
#include <string>

#include "model/compare.h"
#include "project/project.h"
#include "rules/rule.h"

namespace opmigrate::rules {

// A hand-written operator beside one of its YAML entries.
struct Pairing {
  const Operator* op = nullptr;
  const Definition* definition = nullptr;
  // The entry's schema, with the Maker's name on each argument that has a counterpart there. An
  // entry for the dynamic graph needs no op_compat names, so spelling and the sig function help.
  OpSchema yaml;
  // By the Maker's name: what op_compat makes of the argument, where that is something else.
  std::map<std::string, std::string> unmapped;
  std::vector<Difference> differences;  // The Maker first.

  const OpSchema& Maker() const { return op->hand_written->schema; }
  const std::string& Name() const { return definition->Name(); }
};

Pairing Pair(const Project& project, const Operator& op, const Definition& definition);
const std::vector<Pairing>& Pairings(const Project& project);

// A difference between the two, with the YAML's name for its subject where that is another.
std::string Worded(const Difference& difference, const std::string& yaml_name);

// A difference in a slot or attribute. It is certain where the entry generates the operator.
void ReportArgument(const Pairing& pairing, const Difference& difference,
                    const std::string& yaml_name, bool probable, Report& report);

}  // namespace opmigrate::rules
