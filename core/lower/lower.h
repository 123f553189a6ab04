#pragma once

#include "core/ir/function.h"
#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// The loops that compute `program` under `steps`. Throws ScheduleError if they are illegal.
/// For a GPU the body holds launches, and a schedule past the device's limits is an InputError.
Function lower(const Program& program, const Steps& steps, const Target& target);

/// Whether the steps are legal, and within the device's limits too.
bool can_lower(const Program& program, const Steps& steps, const Target& target);

/// The loops of `lower` before tails get versions and before unrolling: not to be compiled, but
/// small and quick to make, for judging a schedule. It throws as `lower` does.
Function outline(const Program& program, const Steps& steps, const Target& target);

}  // namespace strop
