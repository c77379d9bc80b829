#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/schema.h"
#include "verify/usage.h"

// The YAML in which a user gives an operator particular input; see docs/verifying.md.
namespace opmigrate::verify {

// Where an operator's cases are looked for, from the root.
inline std::string CasesPath(const std::string& op) { return ".opmigrate/cases/" + op + ".yaml"; }

// Throws Error, with `path` and a line, at anything that does not suit `schema`.
std::vector<NamedUsage> ReadCases(const std::string& text, const std::string& path,
                                  const OpSchema& schema, const std::string& usual_dtype);

// One item of such a file, on one line.
std::string CaseText(const OpSchema& schema, const Usage& usage);

// A whole file, to start from.
std::string CasesFileText(const OpSchema& schema, const Usage& usage);

}  // namespace opmigrate::verify
