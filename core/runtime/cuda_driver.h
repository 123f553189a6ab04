// The part of CUDA's driver API that Strop calls, declared here so that building needs no toolkit.
// Handles and device pointers are `void*`, and each function returns a `CUresult`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `CUmemPoolProps`.
struct StropCudaPool {
  int allocation_type;
  int handle_types;
  int location_type;
  int device;
  uint64_t unused[9];
};

// clang-format off
#define STROP_CUDA_CONSTANTS(C)                                                                    \
  C(kCudaSuccess, CUDA_SUCCESS, 0)                                                                 \
  C(kCudaOutOfMemory, CUDA_ERROR_OUT_OF_MEMORY, 2)                                                 \
  C(kCudaStubLibrary, CUDA_ERROR_STUB_LIBRARY, 34)                                                 \
  C(kCudaPtxTooNew, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                                       \
  C(kCudaIllegalAddress, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                          \
  C(kCudaLaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, 701)                            \
  C(kCudaMostThreads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                                \
  C(kCudaMostBlockX, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                                       \
  C(kCudaMostBlockY, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                                       \
  C(kCudaMostBlockZ, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                                       \
  C(kCudaMostGridX, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                                         \
  C(kCudaMostGridY, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                                         \
  C(kCudaMostGridZ, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                                         \
  C(kCudaMultiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                            \
  C(kCudaPciBus, CU_DEVICE_ATTRIBUTE_PCI_BUS_ID, 33)                                               \
  C(kCudaPciDevice, CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID, 34)                                         \
  C(kCudaCacheBytes, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 38)                                        \
  C(kCudaResidentThreads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)                  \
  C(kCudaPciDomain, CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID, 50)                                         \
  C(kCudaMajorCapability, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)                        \
  C(kCudaMinorCapability, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)                        \
  C(kCudaRegisters, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR, 82)                      \
  C(kCudaSharedBytesOnRequest, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)          \
  C(kCudaHasPools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, 115)                                \
  C(kCudaMostDynamicSharedBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8)               \
  C(kCudaPinnedAllocation, CU_MEM_ALLOCATION_TYPE_PINNED, 1)                                       \
  C(kCudaDeviceLocation, CU_MEM_LOCATION_TYPE_DEVICE, 1)                                           \
  C(kCudaPoolReleaseThreshold, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, 4)                               \
  C(kCudaNotCapturing, CU_STREAM_CAPTURE_STATUS_NONE, 0)                                           \
  C(kCudaRelaxedCapture, CU_STREAM_CAPTURE_MODE_RELAXED, 2)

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
  F(capture_status, cuStreamIsCapturing, void* stream, int* status)                                \
  F(swap_capture_mode, cuThreadExchangeStreamCaptureMode, int* mode)                               \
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

enum {
#define STROP_DECLARE(name, official_name, value) name = (value),
  STROP_CUDA_CONSTANTS(STROP_DECLARE)
#undef STROP_DECLARE
};

struct StropCudaDriver {
#define STROP_DECLARE(name, symbol, ...) int (*name)(__VA_ARGS__);
  STROP_CUDA_FUNCTIONS(STROP_DECLARE)
#undef STROP_DECLARE

  const char* missing;  ///< The library or a function of it. If not null, call nothing.
  int started;          ///< The result of `cuInit`.
};

/// Opens and starts the driver, the first time.
const struct StropCudaDriver* strop_cuda_driver(void);

/// The CUDA release of the driver, as 12040 for 12.4, or 0 if there is none. It does not start it.
int strop_cuda_release(void);

/// Describes a `CUresult`. It is never null.
const char* strop_cuda_error(int result);

/// The context that work on `stream` runs in, by the rule of `strop_cuda`. Returns a `CUresult`.
int strop_cuda_context(void* stream, void** context);

#ifdef __cplusplus
}
#endif
