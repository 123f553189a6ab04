// A user of the exported library `k`, built with -DCUDA or -DOPENCL. For each M, K and N on its
// command line it prints whether k_matmul agrees with plain loops, or else the error.

#include <stdio.h>
#include <stdlib.h>

#include "k.h"

#ifdef OPENCL
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define MATMUL k_matmul_opencl

static cl_context context;
static cl_command_queue queue;

static void open_device(void) {
  cl_platform_id platform;
  cl_device_id device;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
}

static cl_mem upload(float* values, size_t bytes) {
  return bytes == 0 ? NULL : clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, values, NULL);
}

static void download(cl_mem memory, float* values, size_t bytes) {
  clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, values, 0, NULL, NULL);
}
#else
#define MATMUL k_matmul_cuda

int cuInit(unsigned);
int cuDevicePrimaryCtxRetain(void**, int);
int cuCtxPushCurrent_v2(void*);
int cuStreamCreate(void**, unsigned);
int cuStreamSynchronize(void*);
int cuMemAlloc_v2(void**, size_t);
int cuMemcpyHtoDAsync_v2(void*, const void*, size_t, void*);
int cuMemcpyDtoHAsync_v2(void*, void*, size_t, void*);

static void* queue;

static void open_device(void) {
  void* context = NULL;
  cuInit(0);
  cuDevicePrimaryCtxRetain(&context, atoi(getenv("DEVICE")));
  cuCtxPushCurrent_v2(context);
  if (getenv("DEFAULT_STREAM") == NULL) cuStreamCreate(&queue, 0);
}

static void* upload(float* values, size_t bytes) {
  void* memory = NULL;
  if (bytes == 0) return NULL;
  cuMemAlloc_v2(&memory, bytes);
  cuMemcpyHtoDAsync_v2(memory, values, bytes, queue);
  return memory;
}

static void download(void* memory, float* values, size_t bytes) {
  cuMemcpyDtoHAsync_v2(values, memory, bytes, queue);
  cuStreamSynchronize(queue);
}
#endif

enum { kMostElements = 4096 };

static const char* try_matmul(int rows, int depth, int columns) {
  float a[kMostElements];
  float b[kMostElements];
  float c[kMostElements];
  for (int i = 0; i < kMostElements; ++i) {
    a[i] = (float)(i % 7 - 3);
    b[i] = (float)(i % 5 + 1);
    c[i] = 0.5F;
  }
  const size_t result_bytes = sizeof(float) * rows * columns;
  void* result = upload(c, result_bytes);
  const int status =
      MATMUL(upload(a, sizeof(float) * rows * depth), upload(b, sizeof(float) * depth * columns),
             result, rows, depth, columns, queue);
  if (status != K_OK) return k_error_string(status);
  if (result != NULL) download(result, c, result_bytes);

  for (int i = 0; i < rows * columns; ++i) {
    float sum = 0;
    for (int k = 0; k < depth; ++k)
      sum += a[(i / columns * depth) + k] * b[(k * columns) + (i % columns)];
    if (c[i] != sum) return "wrong";
  }
  return "right";
}

int main(int count, char** words) {
  open_device();
  for (int i = 1; i + 2 < count; i += 3) {
    puts(try_matmul(atoi(words[i]), atoi(words[i + 1]), atoi(words[i + 2])));
  }
  return 0;
}
