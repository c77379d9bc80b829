#pragma once

#include <stdexcept>
#include <string>
#include <utility>

namespace opmigrate {

// The job cannot be done (exit status 2). Faults in the checkout are findings, never errors.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& cause, std::string remedy = "")
      : std::runtime_error(cause), remedy_(std::move(remedy)) {}

  const std::string& Remedy() const { return remedy_; }

 private:
  std::string remedy_;
};

}  // namespace opmigrate
