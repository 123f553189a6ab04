#pragma once

#include <limits>
#include <map>
#include <string>

#include "measure/pinned_pool.h"
#include "measure/stopwatch.h"

namespace strop {

/// A worker's side of the canary, on a CPU. The kernel is a chain of multiplications on every
/// thread, whose time follows the clock rate. It is too short to meet another process, so the
/// scheduler is also asked how long the threads have waited for their cores.
class CanaryKernel {
 public:
  /// The slowdown since the last call, which is 1 or more.
  double slowdown(const PinnedPool& pool);

 private:
  /// Of the thread that has waited longest, as that one holds up a parallel loop.
  double share_of_time_waited();

  double fastest_seconds_ = std::numeric_limits<double>::infinity();
  std::map<std::string, double> waited_seconds_;  ///< By thread, in all its life.
  Stopwatch since_last_call_;
};

}  // namespace strop
