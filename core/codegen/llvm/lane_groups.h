// An unrolled loop inside a vector loop gives each lane a group of neighbouring narrow numbers.
#pragma once

#include "core/codegen/llvm/scope.h"

namespace strop {

/// Emits all iterations of such a loop at once, if it sums products that one of the target's
/// instructions can, or stores each lane's group side by side. Otherwise it emits nothing.
bool emit_lane_group(const Scope& scope, const For& loop);

}  // namespace strop
