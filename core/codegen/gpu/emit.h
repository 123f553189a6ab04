#pragma once

#include <string>
#include <vector>

#include "core/ir/function.h"
#include "core/target/gpu.h"

namespace strop {

/// How to call the kernel of one launch. Its arguments are `buffers`, then an int64 for each of the
/// function's sizes, and then, if it may fault, a pointer to an int32 in device memory that it sets
/// to STROP_OUT_OF_RANGE. CUDA's shared memory is dynamic, and OpenCL's is declared in the source.
struct GpuEntry {
  std::string symbol;
  std::vector<TensorId> buffers;  ///< Pointers, but for scalars, whose bytes in memory are passed.
  bool may_fault = false;
};

struct GpuSource {
  std::string text;  ///< CUDA C or OpenCL C 1.2, which includes nothing.
  std::vector<GpuEntry>
      entries;  ///< One for each launch, in the order in which `visit` meets them.
};

/// Throws InputError for what the device cannot do, such as float64.
GpuSource emit_gpu_source(const Function& function, const Gpu& gpu);

}  // namespace strop
