#pragma once

#include <string_view>

#include "model/syntax.h"

namespace opmigrate {

// Parses an expression that stands outside any function: a default in YAML, a constant, a template
// argument, an `#if` test. These are too many and too small to be worth a call to libclang. The
// result is opaque if the text is anything more than literals, names, calls, lists and operators.
Syntax ParseExpression(std::string_view text);

}  // namespace opmigrate
