#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "measure/checker.h"
#include "measure/protocol.h"
#include "measure/vendor/gemm.h"
#include "measure/vendor/vendor.h"
#include "measure/worker_task.h"

namespace strop {

/// What a slot got of a vendor's library.
struct LibraryChoice {
  std::string version;
  std::string entry_point;
};

/// Where a worker runs its two kernels. The methods throw CandidateFailure.
class Bench {
 public:
  virtual ~Bench() = default;

  /// Afterwards a call of the kernel does no more building.
  virtual void load(Slot slot, const std::string& object) = 0;

  /// Puts the library's fastest entry point in a kernel's place, under the same conditions.
  /// Throws InputError if it is not installed, and Error if it does not load.
  virtual LibraryChoice load_library(Slot slot, Vendor vendor, const PlainMatmul& matmul) = 0;

  virtual Verdict check(Slot slot, Rigor rigor, double slow_seconds) = 0;

  /// The seconds of one call.
  virtual double time(Slot slot, Batch batch) = 0;

  /// By a canary: how many times slower than at its best the machine was since the last call.
  virtual double slowdown() = 0;
};

/// Code for a CPU.
struct LoadedKernel {
  KernelCall call;
  KernelCall pack;  ///< Runs, untimed, before the calls on some arguments.
  std::function<std::span<const std::byte>()> packed;  ///< What that left for the calls to read.
};

using KernelLoader = std::function<LoadedKernel(const std::string& object)>;

// The checker must outlive a bench.

/// Threads that keep to their cores, and the host's clock.
std::unique_ptr<Bench> make_cpu_bench(Checker& checker, int threads, CacheState cache,
                                      KernelLoader load);

/// A context on the device, and the device's clock. Throws InputError if there is no such device.
std::unique_ptr<Bench> make_gpu_bench(Checker& checker, const Gpu& gpu, CacheState cache);

}  // namespace strop
