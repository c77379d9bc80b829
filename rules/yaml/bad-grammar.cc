#include "rules/rule.h"

namespace opmigrate::rules {

void BadGrammar(const Project& project, Report& report) {
  for (const SourceFile& file : project.Files()) {
    for (const GrammarFault& fault : file.facts->yaml.faults)
      report.Add(kError, fault.op, fault.problem.where, "{}", fault.problem.text);
  }
}

}  // namespace opmigrate::rules
