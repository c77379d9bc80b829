#include "model/yaml_facts.h"

#include "support/strings.h"

namespace opmigrate {

const YamlNode* Entry::NodeAt(std::string_view path) const {
  const YamlNode* found = &node;
  for (std::string_view key : Split(path, '.')) {
    if (found != nullptr) found = found->Get(key);
  }
  return found;
}

Location Entry::KeyAt(std::string_view path) const {
  const YamlNode* found = NodeAt(path);
  return found != nullptr ? found->key.where : name.where;
}

}  // namespace opmigrate
