// What `sketch` and `default_schedule` do for a target that has a GPU.
#pragma once

#include "search/space/sketch.h"

namespace strop {

Steps gpu_sketch(const Program& program, const Target& target, Chooser& chooser);
Steps default_gpu_schedule(const Program& program, const Target& target);

}  // namespace strop
