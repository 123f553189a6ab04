// The part of OpenCL 1.2 that Strop calls, declared here so that building needs no headers for it.
// Handles are `void*`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// clang-format off
#define STROP_OPENCL_CONSTANTS(C)                                                                  \
  C(kClSuccess, CL_SUCCESS, 0)                                                                     \
  C(kClAllocationFailure, CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                    \
  C(kClOutOfResources, CL_OUT_OF_RESOURCES, -5)                                                    \
  C(kClOutOfHostMemory, CL_OUT_OF_HOST_MEMORY, -6)                                                 \
  C(kClInvalidWorkGroupSize, CL_INVALID_WORK_GROUP_SIZE, -54)                                      \
  C(kClInvalidWorkItemSize, CL_INVALID_WORK_ITEM_SIZE, -55)                                        \
  C(kClInvalidBufferSize, CL_INVALID_BUFFER_SIZE, -61)                                             \
  C(kClBlocking, CL_BLOCKING, 1)                                                                   \
  C(kClReadWrite, CL_MEM_READ_WRITE, 1)                                                            \
  C(kClProcessorType, CL_DEVICE_TYPE_CPU, 1 << 1)                                                  \
  C(kClOutOfOrder, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 1)                                      \
  C(kClProfiling, CL_QUEUE_PROFILING_ENABLE, 1 << 1)                                               \
  C(kClRoundsDivision, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 1 << 7)                                \
  C(kClPlatformName, CL_PLATFORM_NAME, 0x0902)                                                     \
  C(kClDeviceType, CL_DEVICE_TYPE, 0x1000)                                                         \
  C(kClComputeUnits, CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)                                          \
  C(kClMostThreads, CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)                                         \
  C(kClMostBlock, CL_DEVICE_MAX_WORK_ITEM_SIZES, 0x1005)                                           \
  C(kClAlignmentBits, CL_DEVICE_MEM_BASE_ADDR_ALIGN, 0x1019)                                       \
  C(kClFloat32Features, CL_DEVICE_SINGLE_FP_CONFIG, 0x101B)                                        \
  C(kClCacheBytes, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, 0x101E)                                        \
  C(kClMemoryBytes, CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F)                                             \
  C(kClSharedBytes, CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)                                              \
  C(kClHasCompiler, CL_DEVICE_COMPILER_AVAILABLE, 0x1028)                                          \
  C(kClDeviceName, CL_DEVICE_NAME, 0x102B)                                                         \
  C(kClDriverVersion, CL_DRIVER_VERSION, 0x102D)                                                   \
  C(kClDeviceVersion, CL_DEVICE_VERSION, 0x102F)                                                   \
  C(kClDevicePlatform, CL_DEVICE_PLATFORM, 0x1031)                                                 \
  C(kClFloat64Features, CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                        \
  C(kClParentDevice, CL_DEVICE_PARENT_DEVICE, 0x1042)                                              \
  C(kClQueueContext, CL_QUEUE_CONTEXT, 0x1090)                                                     \
  C(kClQueueDevice, CL_QUEUE_DEVICE, 0x1091)                                                       \
  C(kClQueueProperties, CL_QUEUE_PROPERTIES, 0x1093)                                               \
  C(kClParentBuffer, CL_MEM_ASSOCIATED_MEMOBJECT, 0x1107)                                          \
  C(kClBufferOffset, CL_MEM_OFFSET, 0x1108)                                                        \
  C(kClBuildLog, CL_PROGRAM_BUILD_LOG, 0x1183)                                                     \
  C(kClRegion, CL_BUFFER_CREATE_TYPE_REGION, 0x1220)                                               \
  C(kClCommandEnd, CL_PROFILING_COMMAND_END, 0x1283)                                               \
  C(kClPciBusInfo, CL_DEVICE_PCI_BUS_INFO_KHR, 0x410F)

/// The end of a command's parameters: the events that it waits for, and its own.
#define STROP_EVENTS uint32_t wait_count, void* const* wait_for, void** event
/// The end of a query's parameters.
#define STROP_QUERY uint32_t name, size_t capacity, void* value, size_t* size

#define STROP_OPENCL_FUNCTIONS(F)                                                                  \
  F(int, get_platforms, clGetPlatformIDs, uint32_t capacity, void** platforms, uint32_t* count)    \
  F(int, platform_info, clGetPlatformInfo, void* platform, STROP_QUERY)                            \
  F(int, get_devices, clGetDeviceIDs, void* platform, uint64_t types, uint32_t capacity,           \
    void** devices, uint32_t* count)                                                               \
  F(int, device_info, clGetDeviceInfo, void* device, STROP_QUERY)                                  \
  F(void*, create_context, clCreateContext, const intptr_t* properties, uint32_t count,            \
    void* const* devices, void* callback, void* data, int* error)                                  \
  F(int, release_context, clReleaseContext, void* context)                                         \
  F(void*, create_queue, clCreateCommandQueue, void* context, void* device, uint64_t properties,   \
    int* error)                                                                                    \
  F(int, queue_info, clGetCommandQueueInfo, void* queue, STROP_QUERY)                              \
  F(int, release_queue, clReleaseCommandQueue, void* queue)                                        \
  F(int, finish, clFinish, void* queue)                                                            \
  F(void*, create_program, clCreateProgramWithSource, void* context, uint32_t count,               \
    const char** texts, const size_t* lengths, int* error)                                         \
  F(int, build_program, clBuildProgram, void* program, uint32_t count, void* const* devices,       \
    const char* options, void* callback, void* data)                                               \
  F(int, build_info, clGetProgramBuildInfo, void* program, void* device, STROP_QUERY)              \
  F(int, release_program, clReleaseProgram, void* program)                                         \
  F(void*, create_kernel, clCreateKernel, void* program, const char* name, int* error)             \
  F(int, set_argument, clSetKernelArg, void* kernel, uint32_t position, size_t width,              \
    const void* value)                                                                             \
  F(int, release_kernel, clReleaseKernel, void* kernel)                                            \
  F(int, launch, clEnqueueNDRangeKernel, void* queue, void* kernel, uint32_t rank,                 \
    const size_t* offset, const size_t* threads, const size_t* block, STROP_EVENTS)                \
  F(void*, create_buffer, clCreateBuffer, void* context, uint64_t flags, size_t bytes, void* host, \
    int* error)                                                                                    \
  F(void*, create_sub_buffer, clCreateSubBuffer, void* buffer, uint64_t flags, uint32_t kind,      \
    const void* region, int* error)                                                                \
  F(int, buffer_info, clGetMemObjectInfo, void* buffer, STROP_QUERY)                               \
  F(int, release_buffer, clReleaseMemObject, void* buffer)                                         \
  F(int, write, clEnqueueWriteBuffer, void* queue, void* buffer, uint32_t blocking, size_t offset, \
    size_t bytes, const void* from, STROP_EVENTS)                                                  \
  F(int, read, clEnqueueReadBuffer, void* queue, void* buffer, uint32_t blocking, size_t offset,   \
    size_t bytes, void* to, STROP_EVENTS)                                                          \
  F(int, copy, clEnqueueCopyBuffer, void* queue, void* from, void* to, size_t from_offset,         \
    size_t to_offset, size_t bytes, STROP_EVENTS)                                                  \
  F(int, fill, clEnqueueFillBuffer, void* queue, void* buffer, const void* pattern,                \
    size_t pattern_bytes, size_t offset, size_t bytes, STROP_EVENTS)                               \
  F(int, barrier, clEnqueueBarrierWithWaitList, void* queue, STROP_EVENTS)                         \
  F(int, marker, clEnqueueMarkerWithWaitList, void* queue, STROP_EVENTS)                           \
  F(int, event_time, clGetEventProfilingInfo, void* event, STROP_QUERY)                            \
  F(int, release_event, clReleaseEvent, void* event)
// clang-format on

enum {
#define STROP_DECLARE(name, official_name, value) name = (value),
  STROP_OPENCL_CONSTANTS(STROP_DECLARE)
#undef STROP_DECLARE
};

struct StropOpenClDriver {
#define STROP_DECLARE(Result, name, symbol, ...) Result (*name)(__VA_ARGS__);
  STROP_OPENCL_FUNCTIONS(STROP_DECLARE)
#undef STROP_DECLARE

  const char* missing;  ///< The ICD loader or a function of it. If not null, call nothing.
};

/// Opens the ICD loader, the first time.
const struct StropOpenClDriver* strop_opencl_driver(void);

#ifdef __cplusplus
}
#endif
