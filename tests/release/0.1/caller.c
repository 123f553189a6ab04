/* A program written against the libraries that stored/manifest.json and cuda_manifest.json make. */
#include <assert.h>
#include <gpu.h>
#include <math.h>
#include <pin.h>
#include <stddef.h>
#include <string.h>

#define HAS_TYPE(function, result, ...) \
  _Static_assert(_Generic(&(function), result(*)(__VA_ARGS__): 1, default: 0), #function)

/* As <CL/cl.h> has them. */
typedef struct _cl_mem* cl_mem;
typedef struct _cl_command_queue* cl_command_queue;

typedef void (*Share)(void*, int);
typedef void (*Run)(void*, Share, void*, int);

HAS_TYPE(pin_gemm, int, float, const float*, const float*, float*, int64_t, int64_t, int64_t);
HAS_TYPE(pin_gemm_pack, int, const float*, int64_t, int64_t, pin_gemm_weights**);
HAS_TYPE(pin_gemm_packed, int, const pin_gemm_weights*, float, const float*, float*, int64_t,
         int64_t, int64_t);
HAS_TYPE(pin_gemm_free, void, pin_gemm_weights*);
HAS_TYPE(pin_gemm_opencl, int, float, cl_mem, cl_mem, cl_mem, int64_t, int64_t, int64_t,
         cl_command_queue);
HAS_TYPE(gpu_gemm_cuda, int, float, const float*, const float*, float*, int64_t, int64_t, int64_t,
         void*);
HAS_TYPE(pin_tally, int, const float*, const int32_t*, double, double*, float*, int64_t, int64_t);
HAS_TYPE(pin_mixed, int, const bool*, const int8_t*, const uint16_t*, const uint16_t*,
         const uint16_t*, const int32_t*, int64_t, float*, int64_t);
HAS_TYPE(pin_set_threads, void, int);
HAS_TYPE(pin_set_thread_pool, void, Run, void*);
HAS_TYPE(pin_error_string, const char*, int);

_Static_assert(PIN_OK == 0 && PIN_NULL_POINTER == 1 && PIN_BAD_SIZE == 2 &&
                   PIN_SIZE_MISMATCH == 3 && PIN_OUT_OF_MEMORY == 4 && PIN_UNSUPPORTED_CPU == 5 &&
                   PIN_OUT_OF_RANGE == 6 && PIN_NO_DEVICE == 7 && PIN_UNSUPPORTED_GPU == 8 &&
                   PIN_GRID_TOO_LARGE == 9 && PIN_DEVICE_ERROR == 10 && PIN_WRONG_WEIGHTS == 11,
               "the codes");

enum { kMostRows = 600, kDepth = 3, kColumns = 16 };

static float a[kMostRows * kDepth], b[kDepth * kColumns], c[kMostRows * kColumns];

static void expect_product(int code, int rows) {
  assert(code == PIN_OK);
  for (int i = 0; i < rows * kColumns; ++i) {
    float sum = 0;
    for (int k = 0; k < kDepth; ++k) {
      sum += a[(i / kColumns * kDepth) + k] * b[(k * kColumns) + (i % kColumns)];
    }
    assert(c[i] == 2 * sum);
    c[i] = NAN;
  }
}

static void run_in_turn(void* pool, Share share, void* job, int count) {
  assert(pool == a);
  for (int i = 0; i < count; ++i) share(job, i);
}

int main(void) {
  for (int i = 0; i < kMostRows * kDepth; ++i) a[i] = (float)(i % 7) - 2;
  for (int i = 0; i < kDepth * kColumns; ++i) b[i] = (float)(i % 5) - 1;
  expect_product(pin_gemm(2, a, b, c, 8, kDepth, kColumns), 8);
  pin_set_threads(2);
  pin_set_thread_pool(run_in_turn, a);
  expect_product(pin_gemm(2, a, b, c, kMostRows, kDepth, kColumns), kMostRows);
  pin_set_thread_pool(NULL, NULL);

  pin_gemm_weights* weights = NULL;
  assert(pin_gemm_pack(b, kDepth, kColumns, &weights) == PIN_OK);
  expect_product(pin_gemm_packed(weights, 2, a, c, 5, kDepth, kColumns), 5);
  assert(pin_gemm_packed(weights, 2, a, c, 5, 2, kColumns) == PIN_WRONG_WEIGHTS);
  pin_gemm_free(weights);

  const float table[] = {1, 2, 4, 8};
  double total = 100;
  float peak = 100;
  assert(pin_tally(table, (int32_t[]){3, 0, 3}, 0.5, &total, &peak, 4, 3) == PIN_OK);
  assert(total == 108.5 && peak == 8);
  assert(pin_tally(table, (int32_t[]){4}, 0.5, &total, &peak, 4, 1) == PIN_OUT_OF_RANGE);

  /* -3 + 5000 + 1.5 in float16 + 2 in bfloat16 + 0.25 in fixed point. */
  float y[2];
  assert(pin_mixed((bool[]){true, false}, (int8_t[]){-3, 0}, (uint16_t[]){5000, 0},
                   (uint16_t[]){0x3E00, 0}, (uint16_t[]){0x4000, 0}, (int32_t[]){256, 0}, 7, y,
                   2) == PIN_OK);
  assert(y[0] == 5000.75F && y[1] == 7);

  assert(pin_gemm(2, NULL, b, NULL, 0, kDepth, kColumns) == PIN_OK);
  assert(pin_gemm(2, NULL, b, c, 1, kDepth, kColumns) == PIN_NULL_POINTER);
  assert(pin_gemm(2, a, b, c, -1, kDepth, kColumns) == PIN_BAD_SIZE);
  assert(pin_gemm_opencl(2, NULL, NULL, NULL, 1, 1, 1, NULL) == PIN_NULL_POINTER);
  assert(gpu_gemm_cuda(2, NULL, NULL, NULL, 1, 1, 1, NULL) == GPU_NULL_POINTER);
  assert(strcmp(pin_error_string(PIN_BAD_SIZE), pin_error_string(PIN_OK)) != 0);
  return 0;
}
