#include <array>

#include "core/codegen/gpu/helpers.h"

namespace strop::gpu_source {
namespace {

constexpr auto kCuda = std::to_array<Helper>({
    {"Vector", R"(template <typename T, int N>
struct __align__(sizeof(T) * N) Vector {
  T elements[N];
};)"},
    {"is_aligned", R"(template <int N, typename T>
$define bool $self(const T* tensor, long long offset) {
  return (($ulong)tensor + offset * sizeof(T)) % (N * sizeof(T)) == 0;
})"},
    {"copy_vector", R"(template <int N, typename T>
$define void $self(T* to, const T* from, bool aligned = true) {
  if (aligned) {
    *($Vector<T, N>*)to = *(const $Vector<T, N>*)from;
  } else {
    #pragma unroll
    for (int i = 0; i < N; ++i) to[i] = from[i];
  }
})"},
    {"copy_async", R"(template <int N, typename T>
$define void $self(T* to, const T* from, bool aligned = true) {
  if (aligned) {
    $ptx_copy_async(to, from);
  } else if constexpr (sizeof(T) >= 4) {
    #pragma unroll
    for (int i = 0; i < 4; ++i) $ptx_copy_word_async((int*)to + i, (const int*)from + i);
  } else {
    #pragma unroll
    for (int i = 0; i < N; ++i) to[i] = from[i];
  }
})"},
    {"load_matrices",
     R"(template <typename T>
$define void $self(T* to, const T* row, bool transposed) {
  unsigned words[4];
  if (transposed) {
    $ptx_load_matrices_transposed(words, row);
  } else {
    $ptx_load_matrices(words, row);
  }
  memcpy(to, words, sizeof words);
})"},
    {"multiply_matrices", R"($define void $self(float* sums, const $T* a, const $T* b) {
  unsigned a_words[4], b_words[2];
  memcpy(a_words, a, sizeof a_words);
  memcpy(b_words, b, sizeof b_words);
  $ptx_multiply(sums, a_words, b_words);
})"},

    {"widen_float16", R"ptx($define float $self(unsigned short bits) {
  float x;
  asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
  return x;
})ptx"},
    {"round_to_float16", R"ptx($define unsigned short $self(float x) {
  unsigned short bits;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
  return bits;
})ptx"},
    {"ptx_copy_async", R"ptx($define void $self(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
               :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from))
               : "memory");
})ptx"},
    {"ptx_copy_word_async", R"ptx($define void $self(void* to, const void* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"
               :: "r"((unsigned)__cvta_generic_to_shared(to)), "l"(__cvta_generic_to_global(from))
               : "memory");
})ptx"},
    {"commit_copies", R"ptx($define void $self() {
  asm volatile("cp.async.commit_group;" ::: "memory");
})ptx"},
    {"await_copies", R"ptx(template <int N>
$define void $self() {
  asm volatile("cp.async.wait_group %0;" :: "n"(N) : "memory");
})ptx"},
    {"ptx_load_matrices", R"ptx($define void $self(unsigned* to, const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"((unsigned)__cvta_generic_to_shared(row)) : "memory");
})ptx"},
    {"ptx_load_matrices_transposed", R"ptx($define void $self(unsigned* to, const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"((unsigned)__cvta_generic_to_shared(row)) : "memory");
})ptx"},
    {"ptx_multiply", R"ptx($define void $self(float* sums, const unsigned* a, const unsigned* b) {
  asm volatile("$mma "
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
})ptx"},
});

}  // namespace

std::span<const Helper> cuda_helpers() { return kCuda; }

}  // namespace strop::gpu_source
