#include "rewriters/reflow.h"

#include "support/strings.h"

namespace opmigrate {

std::string Reflow(std::string_view body, const std::vector<Edit>& edits, size_t indent) {
  const std::string edited = ApplyEdits(body, edits);
  std::string result;
  for (std::string_view line : Split(Trim(edited), '\n')) {
    line.remove_prefix(std::min(indent, std::min(line.find_first_not_of(' '), line.size())));
    result.append(result.empty() && !line.starts_with('#') ? "  " : "").append(line).append("\n");
  }
  return result;
}

std::string ReflowHead(const std::string& function, size_t) { return function; }

}  // namespace opmigrate
