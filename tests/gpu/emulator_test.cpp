// The emulator itself, on CUDA that is written by hand.

#include <gmock/gmock.h>

#include <numeric>

#include "tests/emulator/fault.h"
#include "tests/emulator/grid.h"

namespace strop::emulator {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kPreamble = R"(
extern __shared__ __align__(16) unsigned char bytes[];
struct __align__(16) Four { int lanes[4]; };
__device__ unsigned in_shared(const void* address) { return __cvta_generic_to_shared(address); }
__device__ void copy(void* to, const void* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(in_shared(to)), "l"(from) : "memory");
}
__device__ void commit() { asm volatile("cp.async.commit_group;"); }
template <int N> __device__ void wait() { asm volatile("cp.async.wait_group %0;" ::"n"(N)); }
extern "C" __global__ void kernel(int* data) {
  int* shared = (int*)bytes;
  const int t = threadIdx.x;
)";

/// Runs the body of a kernel, with 1 KiB of shared memory, on `data` = 0, 1, ..., 255.
std::vector<int> run(const std::string& body, unsigned threads = 64, unsigned blocks = 1) {
  const Module module(kPreamble + body + "}");
  std::vector<int> data(256);
  std::iota(data.begin(), data.end(), 0);
  int* pointer = data.data();
  void* parameter = &pointer;
  run_grid(*module.find("kernel"), {{blocks}, {threads}, 1024}, &parameter,
           {std::as_writable_bytes(std::span(data))});
  return data;
}

std::vector<int> first(size_t count, std::vector<int> data) {
  data.resize(count);
  return data;
}

std::string fault_of(const std::string& body, unsigned threads = 64, unsigned blocks = 1) {
  try {
    run(body, threads, blocks);
  } catch (const Fault& fault) {
    return fault.what();
  }
  return "no fault";
}

TEST(Emulator, ABarrierOrdersSharedMemory) {
  EXPECT_THAT(first(5, run("shared[t] = data[t]; __syncthreads(); data[t] = shared[3 - t];", 4)),
              ElementsAre(3, 2, 1, 0, 4));
}

TEST(Emulator, FindsEachKindOfRace) {
  EXPECT_THAT(fault_of("shared[t] = 1; data[t] = shared[t ^ 1];"), HasSubstr("a race"));
  EXPECT_THAT(fault_of("shared[0] = t;"), HasSubstr("writes byte 0 of shared memory"));
  EXPECT_THAT(
      fault_of("data[t] = shared[0]; __shfl_xor_sync(~0u, t, 1); if (!t) shared[0] = 1;", 32),
      HasSubstr("another thread read with no barrier between"));
  EXPECT_THAT(fault_of("data[t] = 1;", 64, 2), HasSubstr("which another block wrote"));
}

TEST(Emulator, FindsABarrierThatNotAllReach) {
  EXPECT_THAT(fault_of("if (t < 63) __syncthreads();"), HasSubstr("thread (63, 0, 0) has ended"));
  EXPECT_THAT(fault_of("if (t < 32) __syncthreads();\n else __syncthreads();"),
              HasSubstr("a divergent barrier"));
  EXPECT_THAT(fault_of("if (t != 5) __shfl_xor_sync(~0u, t, 1);"),
              HasSubstr("not all of its warp"));
}

TEST(Emulator, FindsStrayAndMisalignedAccesses) {
  EXPECT_THAT(fault_of("shared[t + 193] = 1;"), HasSubstr("writes at byte 1024 of shared memory"));
  EXPECT_THAT(fault_of("shared[t] = data[t - 1];"), HasSubstr("reads 4 bytes outside"));
  EXPECT_THAT(fault_of("*(Four*)(data + 256) = *(Four*)data;", 1), HasSubstr("writes 16 bytes"));
  EXPECT_THAT(fault_of("int own[63]; own[t] = 1;"), HasSubstr("outside its array"));
  EXPECT_THAT(fault_of("*(Four*)shared = *(Four*)(data + 2);", 1), HasSubstr("misaligned"));
  EXPECT_THAT(fault_of("copy(shared, data + 2);", 1), HasSubstr("not aligned to 16"));
  EXPECT_THAT(fault_of("data[t] = t * 100000000;"), HasSubstr("a signed overflow"));
}

TEST(Emulator, ShufflesWithinEachWarp) {
  const std::vector<int> data = run("data[t] = __shfl_xor_sync(~0u, (long long)t << 40, 5) >> 40;");
  for (int t = 0; t < 64; ++t) EXPECT_EQ(data[t], t ^ 5);
}

TEST(Emulator, ACopyLandsOnlyOnceItsGroupIsAwaited) {
  EXPECT_THAT(first(4, run(R"(
      data[0] = shared[4];
      copy(shared, data + 100); commit(); copy(shared + 4, data + 200); commit();
      wait<1>(); data[1] = shared[0]; data[2] = shared[4];
      wait<0>(); data[3] = shared[4];)",
                           1)),
              ElementsAre(-1, 100, -1, 200));
  EXPECT_THAT(fault_of(R"(
      copy(shared + 4 * t, data + 4 * t); commit(); __syncthreads(); wait<0>();
      int other = shared[4 * (t ^ 1)];)"),
              HasSubstr("a race"));
}

/// Row-major A and B, loaded the way NVIDIA's own kernels do: lane l points at row l % 16 and
/// column 8 * (l / 16) of a 16 x 16 tile. The elements are bfloat16, the upper half of a small
/// float.
TEST(Emulator, MultipliesMatricesThatItLoads) {
  const std::vector<int> product = run(R"(
      unsigned short* tiles = (unsigned short*)bytes;
      for (int i = t; i < 256; i += 32) {
        tiles[i] = __float_as_uint(i % 19) >> 16;
        tiles[256 + i] = __float_as_uint(i % 23) >> 16;
      }
      __syncthreads();
      const unsigned row = in_shared(tiles + t % 16 * 16 + t / 16 * 8);
      unsigned a[4], b[4];
      asm("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(a[0]), "=r"(a[1]), "=r"(a[2]), "=r"(a[3]) : "r"(row));
      asm("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
          : "=r"(b[0]), "=r"(b[1]), "=r"(b[2]), "=r"(b[3]) : "r"(row + 512));
      for (int half = 0; half < 2; ++half) {
        float c[4] = {1, 1, 1, 1};
        asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
            "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3])
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[2 * half]), "r"(b[2 * half + 1]));
        for (int i = 0; i < 4; ++i) data[(t / 4 + i / 2 * 8) * 16 + half * 8 + t % 4 * 2 + i % 2] = c[i];
      })",
                                       32);
  for (int i = 0; i < 256; ++i) {
    int expected = 1;
    for (int k = 0; k < 16; ++k) expected += ((i / 16 * 16 + k) % 19) * ((k * 16 + i % 16) % 23);
    ASSERT_EQ(product[i], expected) << "at " << i;
  }
}

}  // namespace
}  // namespace strop::emulator
