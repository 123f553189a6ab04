#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "core/compile/device.h"
#include "core/ir/program.h"

namespace strop {

/// One call on a GPU whose arguments may be in host memory. They are added in the kernel's order.
class StagedCall {
 public:
  explicit StagedCall(Device device) : device_(std::move(device)) {}

  /// A tensor gets memory on the device, and is copied there if it is read. The bytes must live
  /// until the call is over.
  void add_host(const Parameter& parameter, std::span<std::byte> bytes);

  /// A tensor that is on the device already.
  void add_handle(void* handle) { arguments_.push_back(handle); }

  /// Returns a StropStatus. If a tensor was in host memory it waits, and copies the outputs back;
  /// `queue` must then be null, for the device's own.
  int run(const GpuKernel& kernel, std::span<const int64_t> sizes, void* queue = nullptr) const;

  /// The same for any code that takes the arguments, and returns a StropStatus.
  int run(const std::function<int(std::span<void* const>)>& launch) const;

 private:
  struct Staged {
    DeviceBuffer memory;
    std::span<std::byte> result;  ///< Empty unless it is written.
  };

  Device device_;
  std::vector<void*> arguments_;
  std::vector<Staged> staged_;
};

}  // namespace strop
