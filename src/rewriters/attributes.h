#pragma once

#include "rewriters/draft.h"

// How a Maker's attribute is said in YAML.
namespace opmigrate {

// As C++ text that may stand in `args` after that type; empty if it is no constant.
std::string DefaultText(const Value& value, std::string_view type);
// The default that says least: 0, false, empty.
std::string NeutralDefault(std::string_view type);
// Whether a static operator can store an attribute of this type just as it is named.
bool IsPlainType(std::string_view type);
// `Scalar`, `Scalar(int)` or `IntArray`: the types that may arrive as tensors.
bool IsTensorAttribute(std::string_view type);

// Sets the type and default of the forward entry's `argument`, and what op_compat says about it.
void DraftAttribute(Draft& draft, const Attribute& attribute, DraftArgument& argument);
// Once one attribute has a default the generator wants one for all that follow.
void FillDefaults(std::vector<DraftArgument>& attributes, const Definition* base);

}  // namespace opmigrate
