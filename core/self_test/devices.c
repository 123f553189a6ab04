// The first GPU of each API, through a driver that is opened when it is needed.

#include <dlfcn.h>
#include <string.h>

#include "core/runtime/cuda_driver.h"
#include "core/runtime/opencl_driver.h"
#include "self_test.h"

static bool bind_function(void* library, const char* symbol, void* function) {
  void* address = library ? dlsym(library, symbol) : NULL;
  memcpy(function, (const void*)&address, sizeof address);
  return address != NULL;
}

static struct StropCudaDriver cuda;

static bool start_cuda(void) {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
#define STROP_BIND(name, symbol, ...) bind_function(library, #symbol, (void*)&cuda.name)&&
  const bool bound = STROP_CUDA_FUNCTIONS(STROP_BIND) true;
#undef STROP_BIND
  int device = 0;
  void* context = NULL;
  return bound && cuda.init(0) == kCudaSuccess && cuda.get_device(&device, 0) == kCudaSuccess &&
         cuda.retain_primary_context(&context, device) == kCudaSuccess &&
         cuda.push_context(context) == kCudaSuccess;
}

/// All runs on the default stream.
static bool open_cuda(void** queue) {
  static bool started;
  *queue = NULL;
  if (!started) started = start_cuda();
  return started;
}

static bool finish_on_cuda(void) { return cuda.synchronize_stream(NULL) == kCudaSuccess; }

static void* allocate_on_cuda(size_t bytes) {
  void* memory = NULL;
  return cuda.allocate(&memory, bytes) == kCudaSuccess ? memory : NULL;
}

static void release_on_cuda(void* memory) { cuda.release(memory); }

static bool write_to_cuda(void* memory, const void* from, size_t bytes) {
  return cuda.write(memory, from, bytes, NULL) == kCudaSuccess && finish_on_cuda();
}

static bool read_from_cuda(void* memory, void* to, size_t bytes) {
  return cuda.read(to, memory, bytes, NULL) == kCudaSuccess && finish_on_cuda();
}

const struct TestDevice kTestCuda = {open_cuda,     allocate_on_cuda, release_on_cuda,
                                     write_to_cuda, read_from_cuda,   finish_on_cuda};

static struct StropOpenClDriver opencl;
static void* opencl_context;
static void* opencl_queue;

static void* find_opencl_device(uint64_t types) {
  enum { kMostPlatforms = 16 };
  void* platforms[kMostPlatforms];
  uint32_t count = 0;
  if (opencl.get_platforms(kMostPlatforms, platforms, &count) != kClSuccess) return NULL;
  for (uint32_t i = 0; i < count && i < kMostPlatforms; ++i) {
    void* device = NULL;
    if (opencl.get_devices(platforms[i], types, 1, &device, NULL) == kClSuccess) return device;
  }
  return NULL;
}

static void start_opencl(void) {
  const uint64_t kGpus = 4;
  const uint64_t kAllDevices = 0xFFFFFFFF;
  void* library = dlopen("libOpenCL.so.1", RTLD_NOW);
#define STROP_BIND(Result, name, symbol, ...) bind_function(library, #symbol, (void*)&opencl.name)&&
  const bool bound = STROP_OPENCL_FUNCTIONS(STROP_BIND) true;
#undef STROP_BIND
  if (!bound) return;
  void* device = find_opencl_device(kGpus);
  if (!device) device = find_opencl_device(kAllDevices);
  if (device) opencl_context = opencl.create_context(NULL, 1, &device, NULL, NULL, NULL);
  if (opencl_context) opencl_queue = opencl.create_queue(opencl_context, device, 0, NULL);
}

static bool open_opencl(void** queue) {
  if (!opencl_context) start_opencl();
  *queue = opencl_queue;
  return opencl_queue != NULL;
}

static bool finish_on_opencl(void) { return opencl.finish(opencl_queue) == kClSuccess; }

static void* allocate_on_opencl(size_t bytes) {
  return opencl.create_buffer(opencl_context, kClReadWrite, bytes, NULL, NULL);
}

static void release_on_opencl(void* memory) { opencl.release_buffer(memory); }

static bool write_to_opencl(void* memory, const void* from, size_t bytes) {
  return opencl.write(opencl_queue, memory, kClBlocking, 0, bytes, from, 0, NULL, NULL) ==
         kClSuccess;
}

static bool read_from_opencl(void* memory, void* to, size_t bytes) {
  return opencl.read(opencl_queue, memory, kClBlocking, 0, bytes, to, 0, NULL, NULL) == kClSuccess;
}

const struct TestDevice kTestOpenCl = {open_opencl,     allocate_on_opencl, release_on_opencl,
                                       write_to_opencl, read_from_opencl,   finish_on_opencl};
