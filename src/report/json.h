#pragma once

#include "support/json.h"
