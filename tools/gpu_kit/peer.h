#pragma once

#include <cstdint>
#include <functional>
#include <string>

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

// Each loads its library now, and throws Error if that is not there.
Peer cublas_matmul(const Matmul& matmul, const Device& device);
Peer clblast_matmul(const Matmul& matmul, const Device& device);

}  // namespace strop::bench
