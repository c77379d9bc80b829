#pragma once

#include <optional>

#include "analyzers/cpp/preprocessor.h"
#include "model/cpp_facts.h"

namespace opmigrate {

// The name that one parameter declares, or null.
const Token* ParameterName(Tokens parameter);

// Nothing unless the parameters are those of a kernel or an InferMeta.
std::optional<Prototype> ReadPrototype(const Unit& unit, const Token& name, Tokens parameters,
                                       Tokens body);

}  // namespace opmigrate
