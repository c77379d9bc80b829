#pragma once

#include <string_view>
#include <vector>

#include "project/project.h"

namespace opmigrate {

// What a tree's static generator can be told. Paddle added its files and keys over two years.
class Dialect {
 public:
  explicit Dialect(const Project& project);

  // The files that feed every generator. Null before there was a static one.
  const Family* Shared() const { return FamilyWith("main", false); }
  // The files that feed the static generator alone, or null.
  const Family* StaticOnly(bool with_gradient) const { return FamilyWith("static", with_gradient); }
  // Whether the generator's code mentions a key. A tree without that code gets the newest dialect.
  bool Reads(std::string_view key) const;
  // The same for a feature in yaml/sources.yaml.
  bool Lacks(std::string_view feature) const {
    return !code_.empty() && !project_.GeneratorHas(feature);
  }
  // Until August 2022 op_compat had `op_name` and `grad_op_name` in place of `new (old)`.
  bool HasNameKeys() const { return !code_.empty() && Reads("'grad_op_name'"); }
  // get_expected_kernel_func.cc; empty where there is none.
  std::string_view KeyFunctionFile() const { return key_function_file_; }

 private:
  const Family* FamilyWith(std::string_view name, bool with_gradient) const;

  const Project& project_;
  std::vector<std::string_view> code_;
  std::string_view key_function_file_;
};

}  // namespace opmigrate
