#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>

#include "core/compile/gpus.h"

namespace strop {

class Driver;

/// Memory on a GPU. Copies share it, and it keeps its device open.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;

  /// What a kernel takes: a device pointer, or a `cl_mem`. Null if there are no
  /// bytes.
  void* handle() const { return memory_.get(); }
  int64_t bytes() const { return bytes_; }

  /// Part of the same memory. `offset` is a multiple of
  /// `DeviceInfo::alignment`.
  DeviceBuffer slice(int64_t offset, int64_t bytes) const;

  /// These follow the work in the device's queue, and return once the host's
  /// bytes are done with.
  void write(std::span<const std::byte> from, int64_t offset = 0) const;
  void read(std::span<std::byte> to, int64_t offset = 0) const;

  /// These only join the device's queue.
  void fill(std::byte value) const;
  void copy_from(const DeviceBuffer& source) const;

 private:
  friend class Device;
  DeviceBuffer(std::shared_ptr<Driver> driver, std::shared_ptr<void> memory, int64_t bytes)
      : driver_(std::move(driver)), memory_(std::move(memory)), bytes_(bytes) {}

  std::shared_ptr<Driver> driver_;
  std::shared_ptr<void> memory_;
  int64_t bytes_ = 0;
};

/// A GPU, with one stream or queue that runs work in order. Copies share them.
/// Whatever the driver reports is thrown as Error; after a kernel's fault, only
/// a new process can use a CUDA device.
class Device {
 public:
  /// With a queue of its own, in CUDA's primary context or a new one of
  /// OpenCL's. Throws as `find_gpu` does.
  Device(GpuApi api, int ordinal);

  /// With the caller's `CUstream` or `cl_command_queue`, which must outlive it,
  /// and its context.
  static Device borrow(GpuApi api, void* queue);

  const DeviceInfo& info() const;
  void* queue() const;

  /// Uninitialized.
  DeviceBuffer allocate(int64_t bytes) const;

  /// The caller's device pointer or `cl_mem`, which stays the caller's to free.
  DeviceBuffer wrap(void* handle, int64_t bytes) const;

  /// Waits for the work in the queue.
  void synchronize() const;

  /// Runs `action` with the device's context as this thread's, and returns its result.
  int as_current(const std::function<int()>& action) const;

  /// The seconds, by the device's clock, of the work that `enqueue` adds to the
  /// queue. It waits.
  double time(const std::function<void()>& enqueue) const;

 private:
  friend class GpuKernel;
  explicit Device(std::shared_ptr<Driver> driver) : driver_(std::move(driver)) {}

  std::shared_ptr<Driver> driver_;
};

/// A kernel loaded onto a GPU. Any thread may call it.
class GpuKernel {
 public:
  /// `object` is from `compile_object`. OpenCL builds it now. Throws Error,
  /// with the driver's log, if the device refuses it.
  GpuKernel(const std::string& object, const Device& device);
  GpuKernel(GpuKernel&&) noexcept;
  GpuKernel& operator=(GpuKernel&&) noexcept;
  ~GpuKernel();

  /// Takes a `DeviceBuffer::handle` for each tensor, a host pointer for each
  /// scalar and a value for each size symbol, and returns a StropStatus. It
  /// adds its launches to `queue`, or to the device's if that is null, and
  /// waits only if the kernel checks subscripts as it runs.
  int operator()(std::span<void* const> arguments, std::span<const int64_t> sizes,
                 void* queue = nullptr) const;

 private:
  struct Code;
  std::unique_ptr<Code> code_;
};

/// Describes a StropStatus that a GpuKernel has just returned to this thread,
/// in the driver's own words too if it has any.
std::string describe_gpu_status(int status);

}  // namespace strop
