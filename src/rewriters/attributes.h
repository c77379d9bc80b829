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

// Whether op_compat lets an argument of that name be a tensor, which the attribute never is.
bool WouldGainTensor(const Draft& draft, const Attribute& attribute, std::string_view name);
// Sets the type and default of the forward entry's `argument`, and what op_compat says about it.
void DraftAttribute(Draft& draft, const Attribute& attribute, DraftArgument& argument);
// Once one attribute has a default the generator wants one for all that follow.
void FillDefaults(std::vector<DraftArgument>& attributes, const Definition* base);

}  // namespace opmigrate
