#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/compile/device.h"
#include "measure/arguments.h"

namespace strop {

/// How much memory a tensor gets on a device.
enum class Fit : uint8_t {
  Guarded,  ///< Its guards come along, so a stray write shows on any device.
  Exact,    ///< Nothing round it, for a simulator that reports each access outside an allocation.
};

/// A copy on a GPU of what `Arguments` holds. A tensor that is off its cache line there is off it
/// here too, if the device lets a tensor start at such an address.
class DeviceArguments {
 public:
  DeviceArguments(const Arguments& arguments, const Device& device, Fit fit);

  std::span<void* const> pointers() const { return pointers_; }

  /// Adds a call to the device's queue, and returns a StropStatus.
  int launch(const KernelCall& kernel) const;

  /// Queues copies that put back what the outputs that the kernel also reads held at first.
  void restore() const;

  /// Waits, and overwrites the arguments that it was made from: inputs and guards too.
  void copy_to(const Arguments& arguments) const;

 private:
  struct Tensor {
    size_t parameter = 0;
    DeviceBuffer memory;  ///< It ends with `elements` and the guards round them.
    DeviceBuffer elements;
    DeviceBuffer original;  ///< Only for an output that is also read.
  };

  std::span<std::byte> host_bytes(const Arguments& arguments, size_t parameter) const;
  Tensor upload(const Arguments& arguments, size_t parameter, const Device& device) const;

  Fit fit_;
  std::vector<Tensor> tensors_;
  std::vector<std::vector<std::byte>> scalars_;
  std::vector<void*> pointers_;
  std::vector<int64_t> sizes_;
};

}  // namespace strop
