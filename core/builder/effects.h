#pragma once

#include "core/builder/assembly.h"

namespace strop::builder {

/// Adds an Effect that runs a statement of the kernel's own body, and makes a new version of each
/// tensor that it writes. Flags take the place of its jumps.
void add_effect_stage(const Statement& statement, Assembly& assembly);

}  // namespace strop::builder
