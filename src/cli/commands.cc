#include "cli/commands.h"

namespace opmigrate {

Workspace& Checkout::Open() const {
  static auto* const kWorkspace = new Workspace(FindRoot(root), !no_cache);
  return *kWorkspace;
}

}  // namespace opmigrate
