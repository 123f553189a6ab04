// Calls an exported library, checks its answers, and times it beside plain C loops.
// `tools/quickstart` runs these steps:
//
//   strop tune examples/matmul.tc --size M=128,N=3072,K=768
//   strop tune examples/layernorm.tc --size R=4096,C=768
//   strop export --out dist --name kernels
//   cc -O2 examples/call_kernels.c -Idist/include dist/lib/libkernels.a -lm && ./a.out

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "kernels.h"

enum { kTimedCalls = 50 };

static double now_seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + (1e-9 * (double)now.tv_nsec);
}

static void require(bool condition, const char* failure) {
  if (condition) return;
  fprintf(stderr, "error: %s\n", failure);
  exit(EXIT_FAILURE);
}

static void require_success(int status) {
  require(status == KERNELS_OK, kernels_error_string(status));
}

static float* random_tensor(int64_t count) {
  float* tensor = malloc(count * sizeof *tensor);
  require(tensor != NULL, "out of memory");
  for (int64_t i = 0; i < count; ++i) tensor[i] = (float)rand() / (float)RAND_MAX;
  return tensor;
}

static void require_close(const float* got, const float* expected, int64_t count) {
  for (int64_t i = 0; i < count; ++i) {
    require(fabsf(got[i] - expected[i]) <= 1e-4F * (1 + fabsf(expected[i])), "a wrong answer");
  }
}

static void report(double plain_seconds, double strop_seconds) {
  printf("right answer in %.3g ms, %.1f times as fast as plain C loops\n", 1e3 * strop_seconds,
         plain_seconds / strop_seconds);
}

static void plain_matmul(const float* a, const float* b, float* c, int64_t m, int64_t k,
                         int64_t n) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) c[(i * n) + j] = 0;
    for (int64_t p = 0; p < k; ++p) {
      for (int64_t j = 0; j < n; ++j) c[(i * n) + j] += a[(i * k) + p] * b[(p * n) + j];
    }
  }
}

static void plain_layernorm(const float* x, const float* scale, const float* shift, float* y,
                            int64_t rows, int64_t columns) {
  for (int64_t r = 0; r < rows; ++r, x += columns, y += columns) {
    float sum = 0;
    for (int64_t c = 0; c < columns; ++c) sum += x[c];
    const float mean = sum / (float)columns;
    float squares = 0;
    for (int64_t c = 0; c < columns; ++c) squares += (x[c] - mean) * (x[c] - mean);
    const float rstd = 1 / sqrtf((squares / (float)columns) + 1e-5F);
    for (int64_t c = 0; c < columns; ++c) y[c] = ((x[c] - mean) * rstd * scale[c]) + shift[c];
  }
}

static void try_matmul(int m, int k, int n, const char* note) {
  printf("matmul M=%d N=%d K=%d (%s): ", m, n, k, note);
  float* a = random_tensor(m * k);
  float* b = random_tensor(k * n);
  float* c = random_tensor(m * n);
  float* expected = random_tensor(m * n);

  const double start = now_seconds();
  plain_matmul(a, b, expected, m, k, n);
  const double middle = now_seconds();
  // Tensors come first, then the sizes in the order in which the kernel's signature names them.
  for (int i = 0; i < kTimedCalls; ++i) require_success(kernels_matmul(a, b, c, m, k, n));
  const double end = now_seconds();

  require_close(c, expected, m * n);
  report(middle - start, (end - middle) / kTimedCalls);
  free(a);
  free(b);
  free(c);
  free(expected);
}

static void try_layernorm(int rows, int columns, const char* note) {
  printf("layernorm R=%d C=%d (%s): ", rows, columns, note);
  float* x = random_tensor(rows * columns);
  float* scale = random_tensor(columns);
  float* shift = random_tensor(columns);
  float* y = random_tensor(rows * columns);
  float* expected = random_tensor(rows * columns);

  const double start = now_seconds();
  plain_layernorm(x, scale, shift, expected, rows, columns);
  const double middle = now_seconds();
  for (int i = 0; i < kTimedCalls; ++i) {
    require_success(kernels_layernorm(x, scale, shift, y, rows, columns));
  }
  const double end = now_seconds();

  require_close(y, expected, rows * columns);
  report(middle - start, (end - middle) / kTimedCalls);
  free(x);
  free(scale);
  free(shift);
  free(y);
  free(expected);
}

int main(void) {
  try_matmul(128, 768, 3072, "tuned");
  try_matmul(101, 259, 333, "not tuned");
  try_layernorm(4096, 768, "tuned");
  try_layernorm(1001, 257, "not tuned");
  return EXIT_SUCCESS;
}
