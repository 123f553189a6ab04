#pragma once

#include <cstdint>

#include "core/ir/program.h"

namespace strop {

/// A random program of what the notation cannot say: every number type, constants, reducers with
/// several accumulators or with no merge, and statements. It is valid for all sizes and data.
Program random_program(uint64_t seed);

}  // namespace strop
