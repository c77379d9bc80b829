// Included first when the wheel has oneDNN: gives DenseTensor the wheel's
// layout, and leaves the oneDNN branches of all other code switched off.

#pragma once

#define PADDLE_WITH_DNNL
#include "paddle/phi/core/dense_tensor.h"
#undef PADDLE_WITH_DNNL
