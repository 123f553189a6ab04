#pragma once

#include <cstdint>

#include "core/ir/program.h"
#include "core/target/target.h"
#include "measure/arguments.h"
#include "measure/cache_state.h"

namespace strop {

/// All that a worker needs to know to check and time schedules.
struct WorkerTask {
  Program program;  ///< With symbolic sizes.
  Sizes sizes;
  Target target;
  Inputs inputs;      ///< Real data for some parameters, or none.
  uint64_t seed = 0;  ///< Of the data that is made up.
  CacheState cache = CacheState::Warm;
};

}  // namespace strop
