#pragma once

#include <string>
#include <vector>

#include "project/places.h"
#include "project/project.h"
#include "report/terminal.h"
#include "support/json.h"

// What `show` prints. The first of `meanings` is shown, and the others are named.
namespace opmigrate {

std::string OperatorAsText(const Project& project, const std::vector<const Operator*>& meanings,
                           Places& places, const Painter& paint);
Json OperatorAsJson(const Project& project, const std::vector<const Operator*>& meanings,
                    Places& places);

// One line for each name, backend and layout.
std::vector<std::string> KernelsAsLines(const std::vector<const Kernel*>& kernels);
Json KernelsAsJson(const std::vector<const Kernel*>& kernels, Places& places);

// `hand-written`, `generated`, or for no static operator `yaml-only`.
std::string_view OriginOf(const Operator& op);
// The graphs that are built from the entry: `static`, `dygraph`, `pir`.
std::vector<std::string> GraphsOf(const Project& project, const Definition& definition);
// All that the operator's signatures and entries name, and its OpKernel classes.
std::vector<const Kernel*> KernelsOf(const Project& project, const Operator& op);
// `float16`, `complex<float>`; for a function kernel of every dtype, `all`.
std::vector<std::string> DtypesOf(const Kernel& kernel);

}  // namespace opmigrate
