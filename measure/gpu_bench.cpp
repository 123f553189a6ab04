#include <algorithm>
#include <array>
#include <limits>
#include <memory>
#include <optional>

#include "core/runtime/abi.h"
#include "measure/bench.h"
#include "measure/device_check.h"
#include "measure/vendor/cublas.h"

namespace strop {
namespace {

/// What comes between calls that are timed one by one can take far longer than they do.
constexpr int64_t kMostSeparateCalls = 4;

/// Writing this much leaves nothing else in the cache. OpenCL may report a nearer level's size.
int64_t flush_bytes(const DeviceInfo& device) {
  constexpr int64_t kLeast = int64_t{64} << 20;
  return std::min(std::max(2 * device.cache_bytes, kLeast), device.memory_bytes / 4);
}

class GpuBench final : public Bench {
 public:
  GpuBench(Checker& checker, const Gpu& gpu, CacheState cache)
      : checker_(checker),
        device_(gpu.api, gpu.ordinal),
        arguments_(checker.timing_arguments(), device_, Fit::Guarded) {
    if (cache == CacheState::Cold) flush_ = device_.allocate(flush_bytes(device_.info()));
  }

  void load(Slot slot, const std::string& object) override {
    pace(slot) = {};
    kernel(slot) = [loaded = std::make_shared<GpuKernel>(object, device_)](
                       auto pointers, auto sizes) { return (*loaded)(pointers, sizes); };
    if (device_.info().gpu.api != GpuApi::OpenCl) return;
    // A driver may put off most of the build until the first launch, as PoCL does.
    arguments_.restore();
    launch(slot, 1);
    await_kernels(device_);
  }

  LibraryChoice load_library(Slot slot, Vendor /*vendor*/, const PlainMatmul& matmul) override {
    const Cublas cublas(device_);
    kernel(slot) = [=](auto pointers, auto /*sizes*/) {
      cublas.enqueue(matmul.on(pointers));
      return STROP_OK;
    };
    launch(slot, 1);  // It loads its kernels on first use.
    await_kernels(device_);
    return {cublas.version(), "GemmEx"};
  }

  /// A check's time is mostly that of its copies, so it cannot tell that a kernel is slow.
  Verdict check(Slot slot, Rigor rigor, double /*slow_seconds*/) override {
    return check_on_device(checker_, kernel(slot), device_, rigor);
  }

  double time(Slot slot, Batch batch) override {
    const double seconds = time_batch(slot, batch);
    Pace& timed = pace(slot);
    timed.fastest_seconds = std::min(timed.fastest_seconds, seconds);
    if (timed.fastest_seconds > 0) timed.slowdown = seconds / timed.fastest_seconds;
    return seconds;
  }

  /// The kernels are their own canaries, as the device has nothing else to keep it as busy.
  double slowdown() override { return std::max(paces_[0].slowdown, paces_[1].slowdown); }

 private:
  struct Pace {
    double fastest_seconds = std::numeric_limits<double>::infinity();
    double slowdown = 1;  ///< Of the last sample.
  };

  KernelCall& kernel(Slot slot) { return kernels_.at(static_cast<size_t>(slot)); }
  Pace& pace(Slot slot) { return paces_.at(static_cast<size_t>(slot)); }

  double time_batch(Slot slot, Batch batch) {
    if (flush_ || !checker_.is_repeatable()) {
      return time_separately(slot, std::min(batch.timed_calls, kMostSeparateCalls));
    }
    arguments_.restore();
    launch(slot, batch.untimed_calls);
    return device_.time([&] { launch(slot, batch.timed_calls); }) /
           static_cast<double>(batch.timed_calls);
  }

  void launch(Slot slot, int64_t calls) {
    for (int64_t call = 0; call < calls; ++call) {
      const int status = arguments_.launch(kernel(slot));
      if (status != STROP_OK) fail_on_device(status);
    }
  }

  double time_separately(Slot slot, int64_t calls) {
    double seconds = 0;
    for (int64_t call = 0; call < calls; ++call) {
      arguments_.restore();
      if (flush_) flush_->fill(static_cast<std::byte>(call + 1));
      seconds += device_.time([&] { launch(slot, 1); });
    }
    return seconds / static_cast<double>(calls);
  }

  Checker& checker_;
  Device device_;
  DeviceArguments arguments_;  ///< For timing. Each check has its own.
  std::optional<DeviceBuffer> flush_;
  std::array<KernelCall, 2> kernels_;
  std::array<Pace, 2> paces_;
};

}  // namespace

std::unique_ptr<Bench> make_gpu_bench(Checker& checker, const Gpu& gpu, CacheState cache) {
  return std::make_unique<GpuBench>(checker, gpu, cache);
}

}  // namespace strop
