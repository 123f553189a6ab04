#pragma once

#include <cstdint>

#include "core/ir/program.h"
#include "core/schedule/step.h"
#include "core/target/target.h"

namespace strop {

/// A schedule that lowers, for finding faults, not speed: a random point of the sketch, arbitrary
/// steps with awkward factors, or both. The same seed gives the same schedule.
Steps random_schedule(const Program& program, const Target& target, uint64_t seed);

}  // namespace strop
