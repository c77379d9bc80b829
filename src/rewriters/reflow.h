#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/edit.h"

// Keeps moved C++ as clang-format would leave it in Paddle's style.
namespace opmigrate {

// `T* a` for `T *a`: clang-format goes by the majority in each file, and the generator's have this.
std::string WithStarsOnTypes(std::string code);

// The statements of a method's `body`, edited and with `indent` columns less, as whole lines.
std::string Reflow(std::string_view body, const std::vector<Edit>& edits, size_t indent);

}  // namespace opmigrate
