#include "rewriters/dialect.h"

#include "support/lists.h"
#include "support/strings.h"

namespace opmigrate {

Dialect::Dialect(const Project& project) : project_(project) {
  for (const SourceFile& file : project.Files()) {
    if (file.path.ends_with("/get_expected_kernel_func.cc")) key_function_file_ = file.path;
    if (file.role == FileRole::kGenerator &&
        (file.path.ends_with("/generate_op.py") || file.path.ends_with("/operator_utils.c.j2")))
      code_.push_back(project.Text(file.path));
  }
}

const Family* Dialect::FamilyWith(std::string_view name, bool with_gradient) const {
  const Snapshot& snapshot = project_.GetSnapshot();
  for (const Family& family : project_.GetLayout().families) {
    if (family.name == name && snapshot.Find(family.forward_file) != nullptr &&
        (!with_gradient || snapshot.Find(family.backward_file) != nullptr))
      return &family;
  }
  return nullptr;
}

bool Dialect::Reads(std::string_view key) const {
  return code_.empty() ||
         std::ranges::any_of(code_, [&](std::string_view code) { return Contains(code, key); });
}

}  // namespace opmigrate
