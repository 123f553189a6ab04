#include "core/target/gpu.h"

#include "core/support/error.h"

namespace strop {
namespace {

struct Family {
  int64_t shared_kib;  ///< The most that a block can ask for.
  int64_t resident_threads;
  int multiprocessors = 48;
};

Family family_of(int architecture) {
  switch (architecture) {
    case 75: return {64, 1024};
    case 80: return {163, 2048, 108};
    case 87: return {163, 1536};
    case 90:
    case 100:
    case 103: return {227, 2048, 108};
    case 107: return {227, 1024, 108};
    case 110: return {227, 1536};
    default: return {99, 1536};
  }
}

}  // namespace

Gpu cuda_gpu(int architecture) {
  constexpr int kOldest = 75;
  if (architecture < kOldest) {
    throw InputError("sm_{} is older than sm_{}, the oldest that Strop compiles for", architecture,
                     kOldest);
  }
  const Family family = family_of(architecture);
  return {.api = GpuApi::Cuda,
          .architecture = architecture,
          .most_threads = 1024,
          .most_block = {1024, 1024, 64},
          .shared_bytes = family.shared_kib << 10,
          .subgroup = 32,
          .async_copies = architecture >= 80,
          .tensor_cores = architecture >= 80,
          .multiprocessors = family.multiprocessors,
          .resident_threads = family.resident_threads};
}

}  // namespace strop
