#include <algorithm>
#include <array>
#include <utility>

#include "core/runtime/runtime.h"
#include "measure/bench.h"
#include "measure/blas_kernel.h"
#include "measure/canary_kernel.h"
#include "measure/cores.h"
#include "measure/evict.h"
#include "measure/pinned_pool.h"
#include "measure/status.h"
#include "measure/stopwatch.h"

namespace strop {
namespace {

/// For the calls of a cold sample with the evictions between them, which can take far longer.
constexpr double kColdSampleSeconds = 1e-3;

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
  CpuBench(Checker& checker, int threads, CacheState cache, KernelLoader load)
      : checker_(checker),
        cache_(cache),
        load_(std::move(load)),
        cores_(std::min(threads, strop_available_cores())),
        pool_(threads) {}

  void load(Slot slot, const std::string& object) override { occupant(slot) = {load_(object)}; }

  LibraryChoice load_library(Slot slot, Vendor vendor, const PlainMatmul& matmul) override {
    configure_blas(cores_.count());
    cores_.unpin_caller();
    const Blas blas(vendor);
    has_foreign_threads_ = true;
    const Arguments& arguments = checker_.timing_arguments();
    const Blas::EntryPoint entry_point =
        fastest_entry_point(blas, matmul.on(arguments.pointers()), cores_,
                            [&](const Blas::Call& call) { cool(arguments, call.packed); });
    occupant(slot) = {.kernel = as_kernel(entry_point, matmul), .uses_pool = false};
    return {blas.version(), entry_point.name};
  }

  Verdict check(Slot slot, Rigor rigor, double slow_seconds) override {
    Occupant& checked = occupant(slot);
    checked.is_packed = false;
    int status = STROP_OK;
    const auto watched = [&](const KernelCall& call) -> KernelCall {
      return [&](auto pointers, auto sizes) { return status = call(pointers, sizes); };
    };
    Verdict verdict = checker_.check(watched(checked.kernel.call), rigor, slow_seconds,
                                     watched(checked.kernel.pack));
    if (status != STROP_OK && status != STROP_OUT_OF_RANGE) fail_with_status(status);
    return verdict;
  }

  double time(Slot slot, Batch batch) override {
    Occupant& timed = occupant(slot);
    Arguments& arguments = checker_.timing_arguments();
    if (!std::exchange(timed.is_packed, true)) repeat(timed.kernel.pack, arguments, 1);
    if (has_foreign_threads_) wait_for_idle_threads();
    if (timed.uses_pool) pool_.wake();
    time_calls(timed.kernel.call, arguments, batch.untimed_calls);
    if (cache_ == CacheState::Cold) return time_cold(timed, arguments, batch.timed_calls);
    return time_calls(timed.kernel.call, arguments, batch.timed_calls) /
           static_cast<double>(batch.timed_calls);
  }

  double slowdown() override {
    if (has_foreign_threads_) wait_for_idle_threads();
    return canary_.slowdown(pool_);
  }

 private:
  struct Occupant {
    LoadedKernel kernel;
    bool uses_pool = true;
    bool is_packed = false;  ///< For the timing data.
  };

  Occupant& occupant(Slot slot) { return occupants_.at(static_cast<size_t>(slot)); }

  double time_calls(const KernelCall& kernel, Arguments& arguments, int64_t calls) const {
    if (checker_.is_repeatable()) return repeat(kernel, arguments, calls);
    double seconds = 0;
    for (int64_t call = 0; call < calls; ++call) {
      arguments.restore();
      seconds += repeat(kernel, arguments, 1);
    }
    return seconds;
  }

  /// Only the data is cold: the code has just run, and the threads are awake.
  double time_cold(const Occupant& timed, Arguments& arguments, int64_t most_calls) const {
    const Stopwatch sample;
    double seconds = 0;
    int64_t calls = 0;
    do {
      if (!checker_.is_repeatable()) arguments.restore();
      cool(arguments, timed.kernel.packed());
      if (timed.uses_pool) pool_.wake();
      seconds += repeat(timed.kernel.call, arguments, 1);
    } while (++calls < most_calls && sample.seconds() < kColdSampleSeconds);
    return seconds / static_cast<double>(calls);
  }

  /// Takes the tensors out of the caches, if the workload's are cold.
  void cool(const Arguments& arguments, std::span<const std::byte> packed) const {
    if (cache_ == CacheState::Warm) return;
    for (size_t position = 0; position < arguments.pointers().size(); ++position) {
      evict(arguments.bytes(position));
    }
    evict(packed);
  }

  Checker& checker_;
  CacheState cache_;
  KernelLoader load_;
  Cores cores_;  ///< For libraries. It is made before the pool narrows this thread to one core.
  PinnedPool pool_;
  CanaryKernel canary_;
  std::array<Occupant, 2> occupants_;
  bool has_foreign_threads_ = false;  ///< Each side's threads would spin through the other's turn.
};

}  // namespace

std::unique_ptr<Bench> make_cpu_bench(Checker& checker, int threads, CacheState cache,
                                      KernelLoader load) {
  return std::make_unique<CpuBench>(checker, threads, cache, std::move(load));
}

}  // namespace strop
