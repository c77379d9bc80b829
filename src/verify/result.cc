#include "verify/result.h"

#include <algorithm>
#include <array>

namespace opmigrate::verify {

std::string_view NameOf(Status status) {
  static constexpr std::array kNames = {
      "passed", "failed", "skipped", "undecided", "built but not run", "not built"};
  return kNames.at(static_cast<size_t>(status));
}

int ExitStatus(const std::vector<Result>& results, bool needs_gpu) {
  int status = 0;
  for (const Result& result : results) {
    if (result.generate.status == Status::kFailed) return 1;
    if (result.cpu.status == Status::kFailed || result.gpu.status == Status::kFailed) return 1;
    if (result.cpu.status != Status::kPassed || result.generate.status == Status::kUndecided)
      status = 2;
  }
  if (status != 0) return status;
  const bool all_on_gpu = std::ranges::all_of(
      results, [](const Result& result) { return result.gpu.status == Status::kPassed; });
  return needs_gpu && !all_on_gpu ? 1 : 0;
}

}  // namespace opmigrate::verify
