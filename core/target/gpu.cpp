#include "core/target/gpu.h"

#include "core/support/error.h"

namespace strop {

Gpu cuda_gpu(int architecture) {
  constexpr int kOldest = 75;
  if (architecture < kOldest) {
    throw InputError("sm_{} is older than sm_{}, the oldest that Strop compiles for", architecture,
                     kOldest);
  }
  const bool is_large = architecture == 80 || architecture == 90 || architecture == 100;
  const int64_t shared_kib = architecture < 80    ? 64
                             : !is_large          ? 99
                             : architecture == 80 ? 163
                                                  : 227;
  return {.api = GpuApi::Cuda,
          .architecture = architecture,
          .most_threads = 1024,
          .most_block = {1024, 1024, 64},
          .shared_bytes = shared_kib << 10,
          .subgroup = 32,
          .async_copies = architecture >= 80,
          .tensor_cores = architecture >= 80,
          .multiprocessors = is_large ? 108 : 48,
          .resident_threads = is_large            ? 2048
                              : architecture < 80 ? 1024
                                                  : 1536};
}

}  // namespace strop
