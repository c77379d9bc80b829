#pragma once

#include "rewriters/draft.h"

namespace opmigrate {

// The forward entry's arguments and their flags, and what op_compat says about them.
void DraftForward(Draft& draft);

// Puts arguments that all stand in the base entry in its order, if those that `passed` names by
// their legacy names stay in theirs.
void OrderLikeBase(std::vector<DraftArgument>& arguments, const std::vector<Argument>& base,
                   const Strings& passed);

}  // namespace opmigrate
