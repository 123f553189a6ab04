// The part of CUDA's driver API that Strop calls, declared here so that building needs no toolkit.
// Handles and device pointers are `void*`, and each function returns a `CUresult`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kCudaSuccess = 0, kCudaOutOfMemory = 2, kCudaLaunchOutOfResources = 701 };

/// `CUmemPoolProps`.
struct StropCudaPool {
  int allocation_type;
  int handle_types;
  int location_type;
  int device;
  uint64_t unused[9];
};

// clang-format off
#define STROP_CUDA_FUNCTIONS(F)                                                                    \
  F(init, cuInit, unsigned flags)                                                                  \
  F(version, cuDriverGetVersion, int* version)                                                     \
  F(error_text, cuGetErrorString, int result, const char** text)                                   \
  F(count_devices, cuDeviceGetCount, int* count)                                                   \
  F(get_device, cuDeviceGet, int* device, int ordinal)                                             \
  F(device_name, cuDeviceGetName, char* name, int capacity, int device)                            \
  F(device_attribute, cuDeviceGetAttribute, int* value, int attribute, int device)                 \
  F(device_memory, cuDeviceTotalMem_v2, size_t* bytes, int device)                                 \
  F(retain_primary_context, cuDevicePrimaryCtxRetain, void** context, int device)                  \
  F(current_context, cuCtxGetCurrent, void** context)                                              \
  F(push_context, cuCtxPushCurrent_v2, void* context)                                              \
  F(pop_context, cuCtxPopCurrent_v2, void** context)                                               \
  F(current_device, cuCtxGetDevice, int* device)                                                   \
  F(context_number, cuCtxGetId, void* context, uint64_t* number)                                   \
  F(synchronize_context, cuCtxSynchronize, void)                                                   \
  F(create_stream, cuStreamCreate, void** stream, unsigned flags)                                  \
  F(destroy_stream, cuStreamDestroy_v2, void* stream)                                              \
  F(stream_context, cuStreamGetCtx, void* stream, void** context)                                  \
  F(synchronize_stream, cuStreamSynchronize, void* stream)                                         \
  F(load_module, cuModuleLoadData, void** module, const void* image)                               \
  F(unload_module, cuModuleUnload, void* module)                                                   \
  F(get_function, cuModuleGetFunction, void** function, void* module, const char* name)            \
  F(set_function_attribute, cuFuncSetAttribute, void* function, int attribute, int value)          \
  F(launch, cuLaunchKernel, void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,     \
    unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes, void* stream,     \
    void** arguments, void** extra)                                                                \
  F(allocate, cuMemAlloc_v2, void** memory, size_t bytes)                                          \
  F(release, cuMemFree_v2, void* memory)                                                           \
  F(write, cuMemcpyHtoDAsync_v2, void* to, const void* from, size_t bytes, void* stream)           \
  F(read, cuMemcpyDtoHAsync_v2, void* to, void* from, size_t bytes, void* stream)                  \
  F(copy, cuMemcpyDtoDAsync_v2, void* to, void* from, size_t bytes, void* stream)                  \
  F(fill, cuMemsetD8Async, void* memory, unsigned char value, size_t bytes, void* stream)          \
  F(create_pool, cuMemPoolCreate, void** pool, const struct StropCudaPool* properties)             \
  F(set_pool_attribute, cuMemPoolSetAttribute, void* pool, int attribute, void* value)             \
  F(allocate_in_order, cuMemAllocFromPoolAsync, void** memory, size_t bytes, void* pool,           \
    void* stream)                                                                                  \
  F(release_in_order, cuMemFreeAsync, void* memory, void* stream)                                  \
  F(create_event, cuEventCreate, void** event, unsigned flags)                                     \
  F(record_event, cuEventRecord, void* event, void* stream)                                        \
  F(synchronize_event, cuEventSynchronize, void* event)                                            \
  F(elapsed_time, cuEventElapsedTime, float* milliseconds, void* start, void* end)                 \
  F(destroy_event, cuEventDestroy_v2, void* event)
// clang-format on

struct StropCudaDriver {
#define STROP_DECLARE(name, symbol, ...) int (*name)(__VA_ARGS__);
  STROP_CUDA_FUNCTIONS(STROP_DECLARE)
#undef STROP_DECLARE

  const char* missing;  ///< The library or a function of it. If not null, call nothing.
  int started;          ///< The result of `cuInit`.
};

/// Opens and starts the driver, the first time.
const struct StropCudaDriver* strop_cuda_driver(void);

/// Describes a `CUresult`. It is never null.
const char* strop_cuda_error(int result);

/// The context that work on `stream` runs in, by the rule of `strop_cuda`. Returns a `CUresult`.
int strop_cuda_context(void* stream, void** context);

#ifdef __cplusplus
}
#endif
