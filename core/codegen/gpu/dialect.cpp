#include "core/codegen/gpu/dialect.h"

namespace strop::gpu_source {
namespace {

Dialect cuda() {
  return {
      .name = "CUDA",
      .helpers = cuda_helpers(),
      .helper_prefix = "static __device__ __forceinline__",
      .kernel = R"(extern "C" __global__ void __launch_bounds__({1}{5}) {0})",
      .block_index = {"blockIdx.x", "blockIdx.y", "blockIdx.z"},
      .thread_index = {"threadIdx.x", "threadIdx.y", "threadIdx.z"},
      .barrier = "__syncthreads();",
      .private_space = "__align__(16) ",
      .restrict = "__restrict__",
      .shared_in_file = "extern __shared__ __align__(16) unsigned char shared_memory[];",
      .shuffle = "__shfl_xor_sync(0xffffffffu, {}, {})",
      .int8 = "signed char",
      .int64 = "long long",
      .int64_suffix = "LL",
      .int128 = "__int128",
      .float32_suffix = "f",
      .to_float32 = "__double2float_rn",
      .float32_to_bits = "__float_as_uint",
      .bits_to_float32 = "__uint_as_float",
      .bits_to_float64 = "__longlong_as_double",
  };
}

Dialect opencl() {
  return {
      .name = "OpenCL",
      .helpers = opencl_helpers(),
      .helper_prefix = "static inline",
      .kernel = "__kernel __attribute__((reqd_work_group_size({2}, {3}, {4}))) void {0}",
      .block_index = {"get_group_id(0)", "get_group_id(1)", "get_group_id(2)"},
      .thread_index = {"get_local_id(0)", "get_local_id(1)", "get_local_id(2)"},
      .barrier = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);",
      .device_space = "__global ",
      .shared_space = "__local ",
      .restrict = "restrict",
      .shared_in_kernel = "__local unsigned char shared_memory[{}] __attribute__((aligned(16)));",
      .unaligned_copy = "vstore{0}(vload{0}(0, {2}), 0, {1});",
      .int8 = "char",
      .int64 = "long",
      .int64_suffix = "L",
      .enable_float64 = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable",
      .to_float32 = "convert_float",
      .float32_to_bits = "as_uint",
      .bits_to_float32 = "as_float",
      .bits_to_float64 = "as_double",
  };
}

}  // namespace

Dialect dialect_of(GpuApi api) { return api == GpuApi::Cuda ? cuda() : opencl(); }

}  // namespace strop::gpu_source
