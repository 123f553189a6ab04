#include <stdlib.h>

#include "gpu_api.h"
#include "opencl_driver.h"

static struct StropOpenClDriver cl;

static void open_driver(void) {
#define STROP_NAME(Result, name, symbol, ...) #symbol,
  static const char* const symbols[] = {STROP_OPENCL_FUNCTIONS(STROP_NAME) NULL};
#undef STROP_NAME
  cl.missing = strop_open_driver("libOpenCL.so.1", symbols, &cl);
}

const struct StropOpenClDriver* strop_opencl_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_driver);
  return &cl;
}

/// `status` is what a failure means, if it is not for want of memory.
static int check(const struct StropQueue* queue, int error, int status, const char* action) {
  if (error == kClSuccess) return STROP_OK;
  const bool is_memory =
      error == kClAllocationFailure || error == kClOutOfHostMemory || error == kClInvalidBufferSize;
  return strop_complain(queue, is_memory ? STROP_OUT_OF_MEMORY : status,
                        "OpenCL cannot %s: error %d", action, error);
}

/// Makes later commands wait for earlier ones, on a queue that does not by itself.
static int keep_order(const struct StropQueue* queue) {
  if (!queue->out_of_order) return STROP_OK;
  return check(queue, cl.barrier(queue->handle, 0, NULL, NULL), STROP_DEVICE_ERROR,
               "order the queue");
}

static int ask_queue(const struct StropQueue* queue, uint32_t name, void* word) {
  return cl.queue_info(queue->handle, name, sizeof(uint64_t), word, NULL);
}

static int enter(struct StropQueue* queue) {
  if (strop_opencl_driver()->missing != NULL) {
    return strop_complain(queue, STROP_NO_DEVICE, "cannot find %s", cl.missing);
  }
  if (queue->handle == NULL) return strop_complain(queue, STROP_NO_DEVICE, "the queue is null");
  uint64_t properties = 0;
  int error = ask_queue(queue, kClQueueContext, (void*)&queue->context);
  if (error == kClSuccess) error = ask_queue(queue, kClQueueDevice, &queue->identity);
  if (error == kClSuccess) error = ask_queue(queue, kClQueueProperties, &properties);
  if (error != kClSuccess) return check(queue, error, STROP_NO_DEVICE, "use the queue");
  queue->out_of_order = (properties & kClOutOfOrder) != 0;
  return keep_order(queue);
}

static void leave(const struct StropQueue* queue) { (void)queue; }

static const char* build_options(void* device) {
  uint64_t features = 0;
  cl.device_info(device, kClFloat32Features, sizeof features, &features, NULL);
  return (features & kClRoundsDivision) != 0
             ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
             : "-cl-std=CL1.2 -w";
}

static int complain_of_build(const struct StropQueue* queue, void* program, void* device) {
  size_t size = 0;
  cl.build_info(program, device, kClBuildLog, 0, NULL, &size);
  char* log = calloc(size + 1, 1);
  if (log == NULL) return STROP_OUT_OF_MEMORY;
  cl.build_info(program, device, kClBuildLog, size, log, NULL);
  strop_complain(queue, STROP_UNSUPPORTED_GPU, "OpenCL cannot build the kernel: %s", log);
  free(log);
  return STROP_UNSUPPORTED_GPU;
}

/// The program keeps its context alive, so no later context can have that address.
static int load(const struct StropQueue* queue, const struct StropPlan* plan,
                struct StropModule* module) {
  void* device = NULL;
  int error = ask_queue(queue, kClQueueDevice, (void*)&device);
  const char* text = strop_part(plan, plan->source);
  if (error == kClSuccess) module->code = cl.create_program(queue->context, 1, &text, NULL, &error);
  if (error == kClSuccess &&
      cl.build_program(module->code, 1, &device, build_options(device), NULL, NULL) != kClSuccess) {
    return complain_of_build(queue, module->code, device);
  }
  const struct StropLaunch* launches = strop_part(plan, plan->launches);
  for (int64_t i = 0; i < plan->launches.count && error == kClSuccess; ++i) {
    module->functions[i] =
        cl.create_kernel(module->code, strop_part(plan, launches[i].symbol), &error);
  }
  return check(queue, error, STROP_UNSUPPORTED_GPU, "load the kernel");
}

static void unload(const struct StropPlan* plan, const struct StropModule* module) {
  for (int64_t i = 0; i < plan->operands.count; ++i) {
    if (module->constants[i] != NULL) cl.release_buffer(module->constants[i]);
  }
  for (int64_t i = 0; i < plan->launches.count; ++i) {
    if (module->functions[i] != NULL) cl.release_kernel(module->functions[i]);
  }
  if (module->code != NULL) cl.release_program(module->code);
}

static int allocate(const struct StropQueue* queue, int64_t bytes, void** memory) {
  int error = kClSuccess;
  *memory = cl.create_buffer(queue->context, kClReadWrite, bytes, NULL, &error);
  return check(queue, error, STROP_OUT_OF_MEMORY, "allocate memory");
}

/// OpenCL frees a buffer only once the commands that use it have ended.
static void release(const struct StropQueue* queue, void* memory) {
  (void)queue;
  cl.release_buffer(memory);
}

static int clear(const struct StropQueue* queue, void* memory, int64_t bytes) {
  const char zero = 0;
  const int error = cl.fill(queue->handle, memory, &zero, sizeof zero, 0, bytes, 0, NULL, NULL);
  if (error == kClSuccess) return keep_order(queue);
  return check(queue, error, STROP_DEVICE_ERROR, "clear memory");
}

/// A blocking write may return before the device has the bytes, and other queues will read them.
static int write_memory(const struct StropQueue* queue, void* memory, const void* from,
                        int64_t bytes) {
  int error = cl.write(queue->handle, memory, kClBlocking, 0, bytes, from, 0, NULL, NULL);
  if (error == kClSuccess) error = cl.finish(queue->handle);
  return check(queue, error, STROP_DEVICE_ERROR, "copy to the device");
}

static int read_memory(const struct StropQueue* queue, void* memory, void* to, int64_t bytes) {
  return check(queue, cl.read(queue->handle, memory, kClBlocking, 0, bytes, to, 0, NULL, NULL),
               STROP_DEVICE_ERROR, "copy from the device");
}

static int launch(const struct StropQueue* queue, struct StropModule* module,
                  const struct StropDispatch* dispatch) {
  size_t block[3];
  size_t threads[3];
  for (int axis = 0; axis < 3; ++axis) {
    block[axis] = dispatch->launch->block[axis];
    threads[axis] = block[axis] * dispatch->grid[axis];
  }
  int error = kClSuccess;
  pthread_mutex_lock(&module->launching);
  for (int64_t i = 0; i < dispatch->launch->arguments.count && error == kClSuccess; ++i) {
    error = cl.set_argument(dispatch->function, i, dispatch->widths[i], dispatch->values[i]);
  }
  if (error == kClSuccess) {
    error = cl.launch(queue->handle, dispatch->function, 3, NULL, threads, block, 0, NULL, NULL);
  }
  pthread_mutex_unlock(&module->launching);

  if (error == kClSuccess) return keep_order(queue);
  // The last is how a driver says that a block's registers or local memory do not fit.
  const bool is_too_wide = error == kClInvalidWorkGroupSize || error == kClInvalidWorkItemSize ||
                           error == kClOutOfResources;
  return check(queue, error, is_too_wide ? STROP_UNSUPPORTED_GPU : STROP_DEVICE_ERROR,
               "launch the kernel");
}

const struct StropGpuApi* strop_opencl(void) {
  static const struct StropGpuApi api = {enter,   leave, load,         unload,      allocate,
                                         release, clear, write_memory, read_memory, launch};
  return &api;
}
