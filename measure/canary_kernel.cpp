#include "measure/canary_kernel.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <utility>

#include "core/runtime/runtime.h"

namespace strop {
namespace {

/// Each link waits for the one before, so a busy sibling thread hardly slows it. That one slows
/// both kernels of a round alike.
int run_chains(void* /*closure*/, int64_t begin, int64_t end) {
  constexpr int64_t kLinks = 8000;
  auto value = static_cast<uint64_t>(end);
  for (int64_t link = begin * kLinks; link < end * kLinks; ++link) {
    value = (value ^ (value >> 29U)) * 0xBF58476D1CE4E5B9U;
  }
  asm volatile("" : : "r"(value));
  return STROP_OK;
}

/// The least of a few tries, so that one interrupt is no alarm.
double time_chains(const PinnedPool& pool) {
  double least = std::numeric_limits<double>::infinity();
  for (int tries = 0; tries < 3; ++tries) {
    pool.wake();
    const Stopwatch stopwatch;
    strop_runtime()->parallel_for(run_chains, nullptr, strop_threads());
    least = std::min(least, stopwatch.seconds());
  }
  return std::max(least, 1e-9);
}

}  // namespace

double CanaryKernel::slowdown(const PinnedPool& pool) {
  const double seconds = time_chains(pool);
  fastest_seconds_ = std::min(fastest_seconds_, seconds);
  return seconds / fastest_seconds_ / (1 - std::min(share_of_time_waited(), 0.99));
}

double CanaryKernel::share_of_time_waited() {
  double longest = 0;
  std::error_code no_proc;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", no_proc)) {
    double ran_nanoseconds = 0;
    double waited_nanoseconds = 0;
    std::ifstream(thread.path() / "schedstat") >> ran_nanoseconds >> waited_nanoseconds;
    const double waited = 1e-9 * waited_nanoseconds;
    longest = std::max(longest, waited - std::exchange(waited_seconds_[thread.path()], waited));
  }
  return longest / std::exchange(since_last_call_, Stopwatch()).seconds();
}

}  // namespace strop
