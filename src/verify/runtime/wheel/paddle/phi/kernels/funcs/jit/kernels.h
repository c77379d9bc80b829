// Paddle's build generates this header, and the wheel leaves it out. Besides these two includes it
// only makes the linker keep JIT kernels, which the wheel's library already has.

#pragma once

#include "paddle/phi/kernels/funcs/jit/helper.h"
#include "paddle/phi/kernels/funcs/jit/registry.h"
