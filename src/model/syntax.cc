#include "model/syntax.h"

#include "support/strings.h"

namespace opmigrate {
namespace {

// Where the part after the last `::` outside angle brackets starts.
size_t LastPart(std::string_view name) {
  int depth = 0;
  for (size_t i = name.size(); i > 0; --i) {
    if (name[i - 1] == '>') ++depth;
    if (name[i - 1] == '<') --depth;
    if (name[i - 1] == ':' && depth == 0) return i;
  }
  return 0;
}

}  // namespace

std::string_view LastName(std::string_view name) {
  name.remove_prefix(LastPart(name));
  return name.substr(0, name.find('<'));
}

std::string_view Qualifier(std::string_view name) {
  return WithoutSuffix(name.substr(0, LastPart(name)), "::");
}

std::vector<std::string_view> TemplateArguments(std::string_view name) {
  name.remove_prefix(LastPart(name));
  const size_t open = name.find('<');
  if (open == std::string_view::npos) return {};
  return SplitOutside(WithoutSuffix(name.substr(open + 1), ">"), "<>()");
}

}  // namespace opmigrate
