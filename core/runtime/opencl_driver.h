// The part of OpenCL 1.2 that Strop calls, declared here so that building needs no headers for it.
// Handles are `void*`.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  kClSuccess = 0,
  kClReadWrite = 1,
  kClBlocking = 1,
  kClQueueContext = 0x1090,
  kClQueueDevice = 0x1091,
};

// clang-format off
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
