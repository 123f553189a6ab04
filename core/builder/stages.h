#pragma once

#include "core/builder/assembly.h"

namespace strop::builder {

/// Adds the stages for one statement of the kernel's own body, in the form that leaves schedules
/// the most freedom: maps and reductions where those do the same, and else an effect.
void add_stages(const Statement& statement, Assembly& assembly);

}  // namespace strop::builder
