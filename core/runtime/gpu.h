// Runs kernels on GPUs, for Strop and for exported libraries alike. It needs libc alone, and opens
// a driver when it first needs one. Any thread may load and run a kernel at any time.
#pragma once

#include "abi.h"
#include "plan.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Its queue is a `CUstream`. A default stream belongs to the thread's current context or, if it
/// has none, to the first device's primary context.
const struct StropGpuApi* strop_cuda(void);

/// Its queue is a `cl_command_queue`.
const struct StropGpuApi* strop_opencl(void);

/// Generated code writes these fields by position.
struct StropGpuKernel {
  const struct StropPlan* plan;
  struct StropModule* modules;  ///< One for each context that it has run in. It starts as null.
};

/// What a driver said of a failure. Wherever one is asked for, it may be null.
struct StropComplaint {
  char text[2048];
};

/// Loads the kernel into the queue's context, unless it is there already. Returns a StropStatus.
int strop_gpu_load(const struct StropGpuApi* api, struct StropGpuKernel* kernel, void* queue,
                   struct StropComplaint* complaint);

/// Loads the kernel if need be, and adds its launches to the queue. `arguments` has the device
/// memory of each tensor and a host pointer to each scalar. It waits only for a kernel that may
/// fault. Returns a StropStatus; if that is about the sizes, nothing was launched.
int strop_gpu_run(const struct StropGpuApi* api, struct StropGpuKernel* kernel, void* queue,
                  void* const* arguments, const int64_t* sizes, struct StropComplaint* complaint);

/// Frees what loading took. The contexts must still exist, and no thread may be in a call.
void strop_gpu_unload(const struct StropGpuApi* api, struct StropGpuKernel* kernel);

#ifdef __cplusplus
}
#endif
