#include <gmock/gmock.h>

#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "tests/kernels.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::Not;

/// The loops, or why there are none.
std::string lowered(const Program& program, const std::string& schedule,
                    const char* target = "cuda") {
  try {
    return to_string(lower(program, parse_steps({"schedule", schedule}), parse_target(target, 1)));
  } catch (const InputError& error) {
    return error.what();
  }
}

std::string matmul(const std::string& more, const char* target = "cuda") {
  const Program program =
      kernel("def f(half(M,K) A, half(K,N) B) -> (C) { C(m,n) +=! float(A(m,k)) * float(B(k,n)) }",
             {{"M", 256}, {"N", 256}, {"K", 4096}});
  return lowered(program, R"(
    C: split m by 32 into mb m
    C: split n by 32 into nb n
    C: split k by 32 into ko k
    C: reorder mb nb ko m n k
    C: bind mb to blockIdx.y
    C: bind nb to blockIdx.x
  )" + more,
                 target);
}

Program row_sums(int64_t rows) {
  return kernel("def f(float(R,C) X) -> (Y) { Y(r) +=! X(r,c) }", {{"R", rows}, {"C", 4096}});
}

TEST(GpuLowering, MergesAWarpByShufflesAndABlockThroughSharedMemory) {
  const auto with_threads = [](const std::string& count, const char* target) {
    return lowered(
        row_sums(8),
        "Y: bind r to blockIdx.x\nY: split c by " + count + " into co c\nY: bind c to threadIdx.x",
        target);
  };
  EXPECT_THAT(with_threads("32", "cuda"), AllOf(HasSubstr("shuffle("), Not(HasSubstr("barrier"))));
  EXPECT_THAT(with_threads("128", "cuda"),
              AllOf(HasSubstr("shuffle("), HasSubstr("shared float32 partial[4]")));
  EXPECT_THAT(with_threads("32", "opencl"),
              AllOf(Not(HasSubstr("shuffle(")), HasSubstr("barrier")));
}

TEST(GpuLowering, MovesAFullVectorAsOneWord) {
  EXPECT_EQ(lowered(kernel("def twice(float(N) X) -> (Y) { Y(i) = X(i) * 2 }", {{"N", 1024}}),
                    "Y: split i by 4 into t i\nY: bind t to threadIdx.x\nY: vectorize i"),
            R"(twice(float32 X[1024], float32 Y[1024]):
  launch Y: (1, 1, 1) blocks of (256, 1, 1) threads, 0 shared bytes
    threadIdx.x t in 0:256
      local float32 Y.word[4]
      local float32 X.word[4]
      copy(X.word[0], X[4*t], 4)
      vector<4> i in 0:4
        Y.word[i] = X.word[i] * 2.0
      copy(Y[4*t], Y.word[0], 4)
)");
}

TEST(GpuLowering, CopiesAheadOnlyAsTheDeviceCan) {
  const std::string pipeline = "C: bind n to threadIdx.x\nC: share A at ko buffers 3";
  EXPECT_THAT(matmul(pipeline), AllOf(HasSubstr("async_copy("), HasSubstr("await_copies(1)")));
  EXPECT_THAT(matmul(pipeline, "cuda:sm_75"), AllOf(Not(HasSubstr("async")), HasSubstr("copy(")));
}

TEST(GpuLimits, AreCheckedBeforeAnyLaunch) {
  EXPECT_THAT(matmul("C: bind m to threadIdx.y\nC: bind n to threadIdx.x", "opencl"),
              HasSubstr("needs blocks of 32×32×1 threads, and the device allows 256"));
  EXPECT_THAT(matmul("C: share A at nb"), HasSubstr("needs 262144 bytes of shared memory"));
  EXPECT_THAT(lowered(row_sums(70000), "Y: bind r to blockIdx.y"),
              HasSubstr("needs 70000 blocks along y, and the device allows 65535"));
}

TEST(GpuSteps, NeedATargetThatHasTheMeans) {
  EXPECT_THAT(matmul("", "cpu"), HasSubstr("is no GPU: use `parallel`"));
  EXPECT_THAT(lowered(row_sums(8), "Y: parallel r"), HasSubstr("is a GPU: use `bind`"));
  EXPECT_THAT(matmul("C: tensorize m n k", "opencl"), HasSubstr("`opencl` has no tensor cores"));
}

TEST(GpuSteps, KeepBarriersOutsideThreadLoops) {
  const std::string threads = "C: bind m to threadIdx.y\nC: bind n to threadIdx.x\n";
  EXPECT_THAT(matmul(threads + "C: share A at m"),
              HasSubstr("`m` is not outside all thread loops"));
  EXPECT_THAT(matmul(threads + "C: share A at mb"), HasSubstr("`nb`, which is bound to blocks"));
  EXPECT_THAT(matmul(threads + "C: pack A at m"), HasSubstr("`n`, which is bound to threads"));
  EXPECT_THAT(matmul("C: bind m to threadIdx.y\nC: bind k to threadIdx.x\nC: accumulate_at n"),
              HasSubstr("the accumulator must be outside them all"));
}

TEST(GpuSteps, BindEachIndexOnceAndNoReducedLoopToBlocks) {
  EXPECT_THAT(matmul("C: bind m to blockIdx.x"),
              HasSubstr("`nb` is already bound to `blockIdx.x`"));
  EXPECT_THAT(matmul("C: bind ko to blockIdx.z"), HasSubstr("`rfactor`"));
  EXPECT_THAT(matmul("C: bind m to blockIdx.z"), HasSubstr("block loops must be the outermost"));
  EXPECT_THAT(matmul("C: bind m to warp"), HasSubstr("the choices are `blockIdx.x`"));
}

TEST(TensorCores, NeedSharedAlignedSixteenBitOperands) {
  const std::string tensorize = "C: tensorize m n k\nC: share A at ko\n";
  EXPECT_THAT(matmul(tensorize + "C: share B at ko pad 8"), HasSubstr("multiply_matrices("));
  EXPECT_THAT(matmul(tensorize), HasSubstr("`B` has to be shared"));
  EXPECT_THAT(matmul(tensorize + "C: share B at ko pad 4"), HasSubstr("pad by multiples of 8"));
  EXPECT_THAT(lowered(example("matmul", {{"M", 16}, {"N", 16}, {"K", 16}}), "C: tensorize m n k"),
              HasSubstr("no sum of products of two float16 or bfloat16"));
}

}  // namespace
}  // namespace strop
