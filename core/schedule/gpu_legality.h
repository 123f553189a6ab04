#pragma once

#include "core/schedule/regions.h"

namespace strop {

/// The rules for blocks, threads and shared memory that hold on every GPU. Throws ScheduleError.
/// Before: the rest of `check_legality` has passed.
void check_gpu_steps(const Schedule& schedule, const Placements& placements, const Steps& steps);

}  // namespace strop
