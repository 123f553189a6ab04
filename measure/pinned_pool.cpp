#include "measure/pinned_pool.h"

#include <atomic>
#include <cstdint>
#include <vector>

#include "core/runtime/runtime.h"
#include "core/target/host.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

/// A thread that shares its core may not turn up at all.
constexpr double kLongestRollCall = 1e-3;

struct RollCall {
  std::atomic<int64_t> absent;
  Stopwatch stopwatch;
};

/// Holds each thread until the rest are there, as otherwise the first could answer for them all.
int answer_roll_call(void* closure, int64_t begin, int64_t end) {
  auto& call = *static_cast<RollCall*>(closure);
  call.absent -= end - begin;
  while (call.absent > 0 && call.stopwatch.seconds() < kLongestRollCall) {
  }
  return STROP_OK;
}

}  // namespace

PinnedPool::PinnedPool(int threads) : threads_(threads), former_threads_(strop_threads()) {
  const std::vector<int> cores = host_cores();
  strop_set_threads(threads);
  // Where pinning is forbidden the timings are noisier, which the pairing allows for.
  strop_pin_threads(cores.data(), static_cast<int>(cores.size()));
}

PinnedPool::~PinnedPool() {
  strop_pin_threads(nullptr, 0);
  strop_set_threads(former_threads_);
}

void PinnedPool::wake() const {
  if (threads_ == 1) return;
  RollCall call{.absent = threads_};
  strop_runtime()->parallel_for(answer_roll_call, &call, threads_);
}

}  // namespace strop
