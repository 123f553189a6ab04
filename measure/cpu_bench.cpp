#include <array>
#include <utility>

#include "core/runtime/runtime.h"
#include "measure/bench.h"
#include "measure/pinned_pool.h"
#include "measure/status.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

[[noreturn]] void fail_with_status(int status) {
  throw CandidateFailure(trial_status_for(status),
                         fmt::format("the kernel failed: {}", strop_error_string(status)));
}

/// Returns the seconds that all the calls took.
double repeat(const KernelCall& kernel, const Arguments& arguments, int64_t calls) {
  const Stopwatch stopwatch;
  for (int64_t call = 0; call < calls; ++call) {
    const int status = kernel(arguments.pointers(), arguments.sizes());
    if (status != STROP_OK) fail_with_status(status);
  }
  return stopwatch.seconds();
}

class CpuBench final : public Bench {
 public:
  CpuBench(Checker& checker, int threads, KernelLoader load)
      : checker_(checker), load_(std::move(load)), pool_(threads) {}

  void load(Slot slot, const std::string& object) override { kernel(slot) = load_(object); }

  Verdict check(Slot slot, Rigor rigor, double slow_seconds) override {
    int status = STROP_OK;
    const KernelCall watched = [&](auto pointers, auto sizes) {
      return status = kernel(slot)(pointers, sizes);
    };
    Verdict verdict = checker_.check(watched, rigor, slow_seconds);
    if (status != STROP_OK && status != STROP_OUT_OF_RANGE) fail_with_status(status);
    return verdict;
  }

  double time(Slot slot, Batch batch) override {
    Arguments& arguments = checker_.timing_arguments();
    pool_.wake();
    time_calls(kernel(slot), arguments, batch.untimed_calls);
    return time_calls(kernel(slot), arguments, batch.timed_calls) /
           static_cast<double>(batch.timed_calls);
  }

 private:
  KernelCall& kernel(Slot slot) { return kernels_.at(static_cast<size_t>(slot)); }

  double time_calls(const KernelCall& kernel, Arguments& arguments, int64_t calls) const {
    if (checker_.is_repeatable()) return repeat(kernel, arguments, calls);
    double seconds = 0;
    for (int64_t call = 0; call < calls; ++call) {
      arguments.restore();
      seconds += repeat(kernel, arguments, 1);
    }
    return seconds;
  }

  Checker& checker_;
  KernelLoader load_;
  PinnedPool pool_;
  std::array<KernelCall, 2> kernels_;
};

}  // namespace

std::unique_ptr<Bench> make_cpu_bench(Checker& checker, int threads, KernelLoader load) {
  return std::make_unique<CpuBench>(checker, threads, std::move(load));
}

}  // namespace strop
