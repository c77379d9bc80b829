#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// GetKernelTypeForVar as `data_transform`, or as settings of the kernel's registrations.
void DraftPlacement(Draft& draft, Link& link);

}  // namespace opmigrate
