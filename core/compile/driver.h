// What `Device` needs of CUDA or of OpenCL.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>

#include "core/compile/gpus.h"

namespace strop {

/// Something of a driver's, which is released with its last copy.
using Handle = std::shared_ptr<void>;

inline Handle unowned(void* handle) { return {Handle(), handle}; }

/// One device and a queue on it. No range is empty or out of bounds. Failures
/// are thrown as Error.
class Driver {
 public:
  Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;
  virtual ~Driver() = default;

  virtual const DeviceInfo& info() const = 0;
  virtual void* queue() const = 0;

  /// Makes this device the one that the thread's default queues belong to,
  /// while `action` runs.
  virtual int as_current(const std::function<int()>& action) const = 0;

  virtual Handle allocate(size_t bytes) const = 0;
  virtual Handle slice(const Handle& memory, size_t offset, size_t bytes) const = 0;
  virtual void write(void* memory, size_t offset, std::span<const std::byte> from) const = 0;
  virtual void read(void* memory, size_t offset, std::span<std::byte> to) const = 0;
  virtual void fill(void* memory, size_t bytes, std::byte value) const = 0;
  virtual void copy(void* to, void* from, size_t bytes) const = 0;
  virtual void synchronize() const = 0;

  /// Comes before a kernel is unloaded. It ignores faults.
  virtual void settle() const noexcept {}

  /// An event that notes when the queue gets this far.
  virtual Handle mark() const = 0;

  /// Waits for both events.
  virtual double seconds_between(void* start, void* end) const = 0;
};

/// One API's ways to reach its devices.
struct Platform {
  GpuSurvey (*survey)();
  std::shared_ptr<Driver> (*open)(const DeviceInfo& device);
  std::shared_ptr<Driver> (*borrow)(void* queue);
};

Platform cuda_platform();
Platform opencl_platform();

inline Platform platform_of(GpuApi api) {
  return api == GpuApi::Cuda ? cuda_platform() : opencl_platform();
}

}  // namespace strop
