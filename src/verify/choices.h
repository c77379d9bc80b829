#pragma once

#include <string>
#include <vector>

#include "verify/subject.h"
#include "verify/usage.h"

// The values that are worth trying for each part of an operator's input, likeliest first. They
// are guesses from types and names: the harness finds out which are valid.
namespace opmigrate::verify {

using Shape = std::vector<int64_t>;

// For an operator's first input.
const std::vector<Shape>& LeadingShapes();

// For any other, given the first one's.
std::vector<Shape> ShapesFor(const std::string& slot, const Shape& leading);
std::vector<std::string> DtypesFor(const std::string& slot, const std::string& kernel_dtype);

// What the kernel takes an attribute or companion input as: `Scalar`, `IntArray`, `DataType`, ...
// Empty if no kernel takes it as an attribute.
std::string KernelTypeOf(const Subject& subject, const std::string& name);

// The attribute that a companion input stands in for, or null.
const Attribute* SuppliedBy(const Subject& subject, const std::string& slot);

// Whether the choice of a signature depends on this slot or attribute, through `function` if one
// is named.
bool IsTested(const Subject& subject, const std::string& name, std::string_view function = "");

// Numbers differ from attribute to attribute, so that a swap shows.
std::vector<Items> ValuesFor(const Subject& subject, const Attribute& attribute,
                             const Shape& leading, const std::string& kernel_dtype);

}  // namespace opmigrate::verify
