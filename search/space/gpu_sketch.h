// What `sketch` and `default_schedule` do for a target that has a GPU.
#pragma once

#include "search/space/sketch.h"

namespace strop {

Steps gpu_sketch(const Program& program, const Target& target, Chooser& chooser);
Steps default_gpu_schedule(const Program& program, const Target& target);

/// Whether the steps are legal, and within the device's limits too.
bool can_lower(const Program& program, const Steps& steps, const Target& target);

}  // namespace strop
