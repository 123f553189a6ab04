#include "cuda_driver.h"
#include "gpu_api.h"

enum {
  kLastDefaultStream = 2,  // After null come the legacy stream and the thread's own.
  kSharedBytesWithoutAsking = 48 << 10,
  kMostDevices = 256,
};

static const char kLibrary[] = "libcuda.so.1";

static struct StropCudaDriver cuda;

static void open_driver(void) {
#define STROP_NAME(name, symbol, ...) #symbol,
  static const char* const symbols[] = {STROP_CUDA_FUNCTIONS(STROP_NAME) NULL};
#undef STROP_NAME
  cuda.missing = strop_open_driver(kLibrary, symbols, &cuda);
  if (cuda.missing == NULL) cuda.started = cuda.init(0);
}

const struct StropCudaDriver* strop_cuda_driver(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_driver);
  return &cuda;
}

int strop_cuda_release(void) {
  static const char* const symbols[] = {"cuDriverGetVersion", NULL};
  int (*version)(int*) = NULL;
  int release = 0;
  if (strop_open_driver(kLibrary, symbols, (void*)&version) != NULL) return 0;
  return version(&release) == kCudaSuccess ? release : 0;
}

const char* strop_cuda_error(int result) {
  // The stub describes no error, not even its own.
  if (result == kCudaStubLibrary)
    return "the libcuda.so.1 on the loader's path is the toolkit's stub";
  if (result == kCudaPtxTooNew) return "the driver is older than the NVRTC that compiled it";
  const char* text = NULL;
  return cuda.error_text(result, &text) == kCudaSuccess && text != NULL ? text : "unknown error";
}

int strop_cuda_context(void* stream, void** context) {
  if ((uintptr_t)stream > kLastDefaultStream) return cuda.stream_context(stream, context);
  int result = cuda.current_context(context);
  if (result != kCudaSuccess || *context != NULL) return result;
  // Like CUDA's own runtime, this never lets the primary context go.
  int device = 0;
  result = cuda.get_device(&device, 0);
  return result != kCudaSuccess ? result : cuda.retain_primary_context(context, device);
}

/// `status` is what a failure means, if it is not for want of memory.
static int check(const struct StropQueue* queue, int result, int status, const char* action) {
  if (result == kCudaSuccess) return STROP_OK;
  return strop_complain(queue, result == kCudaOutOfMemory ? STROP_OUT_OF_MEMORY : status,
                        "CUDA cannot %s: %s", action, strop_cuda_error(result));
}

static void pop_context(void) {
  void* context = NULL;
  cuda.pop_context(&context);
}

static int enter(struct StropQueue* queue) {
  if (strop_cuda_driver()->missing != NULL) {
    return strop_complain(queue, STROP_NO_DEVICE, "cannot find %s", cuda.missing);
  }
  int result = cuda.started;
  if (result == kCudaSuccess) result = strop_cuda_context(queue->handle, &queue->context);
  if (result != kCudaSuccess) return check(queue, result, STROP_NO_DEVICE, "find a context");
  result = cuda.context_number(queue->context, &queue->identity);
  if (result == kCudaSuccess) result = cuda.push_context(queue->context);
  if (result != kCudaSuccess) return check(queue, result, STROP_DEVICE_ERROR, "enter the context");

  int capture = kCudaNotCapturing;
  result = cuda.capture_status(queue->handle, &capture);
  queue->captures = capture != kCudaNotCapturing;
  // In any other mode, making a pool or waiting would spoil a capture, even another thread's.
  queue->capture_mode = kCudaRelaxedCapture;
  if (result == kCudaSuccess) result = cuda.swap_capture_mode(&queue->capture_mode);
  if (result != kCudaSuccess) pop_context();
  return check(queue, result, STROP_DEVICE_ERROR, "use the stream");
}

static void leave(const struct StropQueue* queue) {
  int mode = queue->capture_mode;
  cuda.swap_capture_mode(&mode);
  pop_context();
}

static int load_function(const struct StropPlan* plan, const struct StropLaunch* launch, void* code,
                         void** function) {
  const int result = cuda.get_function(function, code, strop_part(plan, launch->symbol));
  if (result != kCudaSuccess || launch->shared_bytes <= kSharedBytesWithoutAsking) return result;
  return cuda.set_function_attribute(*function, kCudaMostDynamicSharedBytes,
                                     (int)launch->shared_bytes);
}

static int load(const struct StropQueue* queue, const struct StropPlan* plan,
                struct StropModule* module) {
  void* code = NULL;
  int result = cuda.load_module(&code, strop_part(plan, plan->binary));
  if (result != kCudaSuccess) result = cuda.load_module(&code, strop_part(plan, plan->source));
  if (result == kCudaSuccess) module->code = code;

  const struct StropLaunch* launches = strop_part(plan, plan->launches);
  for (int64_t i = 0; i < plan->launches.count && result == kCudaSuccess; ++i) {
    result = load_function(plan, &launches[i], code, &module->functions[i]);
  }
  // From this number on, errors tell of the device's state, such as an earlier kernel's fault.
  const int status = result < kCudaIllegalAddress ? STROP_UNSUPPORTED_GPU : STROP_DEVICE_ERROR;
  return check(queue, result, status, "load the kernel");
}

/// Resetting a device frees its modules, and gives the primary context a new number.
static bool is_alive(const struct StropModule* module) {
  uint64_t number = 0;
  return module->code != NULL && cuda.context_number(module->context, &number) == kCudaSuccess &&
         number == module->identity;
}

static void unload(const struct StropPlan* plan, const struct StropModule* module) {
  if (!is_alive(module) || cuda.push_context(module->context) != kCudaSuccess) return;
  cuda.synchronize_context();
  for (int64_t i = 0; i < plan->operands.count; ++i) {
    if (module->constants[i] != NULL) cuda.release(module->constants[i]);
  }
  cuda.unload_module(module->code);
  pop_context();
}

/// The default pool gives all its memory back at each synchronization, and is not ours to change.
static int create_pool(int device, void** pool) {
  const struct StropCudaPool properties = {.allocation_type = kCudaPinnedAllocation,
                                           .location_type = kCudaDeviceLocation,
                                           .device = device};
  uint64_t kept_bytes = UINT64_C(1) << 30;
  void* created = NULL;
  const int result = cuda.create_pool(&created, &properties);
  if (result != kCudaSuccess) return result;
  *pool = created;
  return cuda.set_pool_attribute(created, kCudaPoolReleaseThreshold, &kept_bytes);
}

/// The current device's pool. It is null if the device has none, as many virtual GPUs have not.
static int find_pool(void** pool) {
  static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
  static void* pools[kMostDevices];

  int device = 0;
  int has_pools = 0;
  int result = cuda.current_device(&device);
  if (result == kCudaSuccess) result = cuda.device_attribute(&has_pools, kCudaHasPools, device);
  *pool = NULL;
  if (has_pools == 0 || device < 0 || device >= kMostDevices) return result;
  pthread_mutex_lock(&mutex);
  if (pools[device] == NULL) result = create_pool(device, &pools[device]);
  *pool = pools[device];
  pthread_mutex_unlock(&mutex);
  return result;
}

static int allocate(const struct StropQueue* queue, int64_t bytes, void** memory) {
  void* pool = NULL;
  int result = find_pool(&pool);
  if (result == kCudaSuccess && pool == NULL && queue->captures) {
    return strop_refuse_capture(queue, "it has temporaries, and this device has no memory pools");
  }
  void* taken = NULL;
  if (result == kCudaSuccess) {
    result = pool != NULL ? cuda.allocate_in_order(&taken, bytes, pool, queue->handle)
                          : cuda.allocate(&taken, bytes);
  }
  if (result == kCudaSuccess) *memory = taken;
  return check(queue, result, STROP_DEVICE_ERROR, "allocate memory");
}

static void release(const struct StropQueue* queue, void* memory) {
  void* pool = NULL;
  find_pool(&pool);
  if (pool != NULL) {
    cuda.release_in_order(memory, queue->handle);
  } else {
    cuda.synchronize_stream(queue->handle);
    cuda.release(memory);
  }
}

static int clear(const struct StropQueue* queue, void* memory, int64_t bytes) {
  return check(queue, cuda.fill(memory, 0, bytes, queue->handle), STROP_DEVICE_ERROR,
               "clear memory");
}

static int finish_copy(const struct StropQueue* queue, int result) {
  if (result == kCudaSuccess) result = cuda.synchronize_stream(queue->handle);
  return check(queue, result, STROP_DEVICE_ERROR, "finish the stream's work");
}

static int write_memory(const struct StropQueue* queue, void* memory, const void* from,
                        int64_t bytes) {
  return finish_copy(queue, cuda.write(memory, from, bytes, queue->handle));
}

static int read_memory(const struct StropQueue* queue, void* memory, void* to, int64_t bytes) {
  return finish_copy(queue, cuda.read(to, memory, bytes, queue->handle));
}

static int launch(const struct StropQueue* queue, struct StropModule* module,
                  const struct StropDispatch* dispatch) {
  (void)module;
  const int64_t* grid = dispatch->grid;
  const int64_t* block = dispatch->launch->block;
  const int result =
      cuda.launch(dispatch->function, grid[0], grid[1], grid[2], block[0], block[1], block[2],
                  dispatch->launch->shared_bytes, queue->handle, dispatch->values, NULL);
  return check(queue, result,
               result == kCudaLaunchOutOfResources ? STROP_UNSUPPORTED_GPU : STROP_DEVICE_ERROR,
               "launch the kernel");
}

const struct StropGpuApi* strop_cuda(void) {
  static const struct StropGpuApi api = {enter,   leave, load,         unload,      allocate,
                                         release, clear, write_memory, read_memory, launch};
  return &api;
}
