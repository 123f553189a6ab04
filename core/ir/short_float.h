#pragma once

#include "core/ir/type.h"

namespace strop {

/// float16 or bfloat16. Machines store them, and compute with them as float32.
inline bool is_short_float(Type type) { return type.is_float() && type.bits == 16; }

}  // namespace strop
