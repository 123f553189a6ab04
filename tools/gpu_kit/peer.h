#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "core/compile/device.h"
#include "core/ir/type.h"

namespace strop::bench {

/// Row-major: C(m,n) is the sum over k of A(m,k) * B(k,n). C is float32.
struct Matmul {
  Type operand_type;
  int64_t m = 0;
  int64_t n = 0;
  int64_t k = 0;
  DeviceBuffer a;
  DeviceBuffer b;
  DeviceBuffer c;
};

/// What a kernel is timed against.
struct Peer {
  std::string name;
  std::function<void()> enqueue;  ///< Adds one call to the device's queue.
};

/// Makes that many calls back to back, and returns the seconds that they took on the device.
using Turn = std::function<double(int64_t calls)>;

struct TimedPeer {
  std::string name;
  Turn turn;
};

/// The cubin of a kernel of one launch, with nothing between the caller and `cuLaunchKernel`.
Peer launch_by_hand(const std::string& object, std::span<void* const> tensors,
                    std::span<const int64_t> sizes, const Device& device);

/// A program that speaks as time_pytorch.py does. Throws Error if it does not start.
TimedPeer other_process(std::vector<std::string> command);

// Each loads its library now, and throws Error if that is not there.
Peer cublas_matmul(const Matmul& matmul, const Device& device);
Peer clblast_matmul(const Matmul& matmul, const Device& device);

}  // namespace strop::bench
