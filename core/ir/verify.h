#pragma once

#include "core/ir/program.h"

namespace strop {

/// Checks what `program.h` promises about ids, scopes, types, shapes and the order of stages, and
/// throws InternalError naming the first thing that is broken. It does not prove loads in bounds.
void verify(const Program& program);

}  // namespace strop
