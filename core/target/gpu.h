#pragma once

#include <array>
#include <cstdint>

namespace strop {

enum class GpuApi : uint8_t { Cuda, OpenCl };

/// What a GPU can do, as data. Scheduling and lowering ask for capabilities, never for the API.
/// The defaults are what any OpenCL 1.2 device of note offers.
struct Gpu {
  GpuApi api = GpuApi::OpenCl;
  int ordinal = 0;       ///< Among the API's devices.
  int architecture = 0;  ///< CUDA's compute capability, as 80 or 90.

  int64_t most_threads = 256;  ///< In a block.
  std::array<int64_t, 3> most_block{256, 256, 64};
  std::array<int64_t, 3> most_grid{INT32_MAX, 65535, 65535};
  int64_t shared_bytes = 32 << 10;  ///< For one block.

  int subgroup = 1;  ///< The threads that can shuffle values among themselves.
  bool async_copies = false;
  bool tensor_cores = false;  ///< For float16 and bfloat16, with a subgroup of 32.
  bool float64 = true;

  // For the search to guess occupancy by.
  int multiprocessors = 1;
  int64_t registers = 64 << 10;  ///< Of 32 bits, in a multiprocessor.
  int64_t resident_threads = 1024;
  bool is_processor = false;  ///< OpenCL on a CPU, where threads are loops and caches do the rest.
};

/// A typical device of that compute capability. Throws InputError if it is older than sm_75.
Gpu cuda_gpu(int architecture);

}  // namespace strop
