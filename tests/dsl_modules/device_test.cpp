// What only a GPU has. The rest of the API runs on each of them through STROP_TEST_TARGET.
#include <array>
#include <cstdlib>

#include "tests/dsl_modules/helpers.h"

namespace strop::dsl {
namespace {

const char* const kAdd = "def add(float(M,N) A, float(M,N) B) -> (C) { C(m,n) = A(m,n) + B(m,n) }";

Buffer counting(int64_t count, float first, float step = 1) {
  const Buffer buffer(float32, {count});
  for (int i = 0; float& value : buffer.elements<float>()) {
    value = first + (step * static_cast<float>(i++));
  }
  return buffer;
}

class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  const Target target_ = stand_in_target(GetParam());
};

TEST_P(OnDevice, VectorsAreCopiedInAddedAndCopiedBack) {
  const Kernel add =
      build(def("def add(float(N) A, float(N) B) -> (C) { C(i) = A(i) + B(i) }"), target_);
  for (const int64_t count : {10, 1'000'003, 0}) {
    const DeviceBuffer a(target_, counting(count, 0));
    const DeviceBuffer b(target_, counting(count, 10));
    const DeviceBuffer c = DeviceBuffer::like(a);
    EXPECT_TRUE(c.to_host().to_float64() == std::vector<double>(count, 0));
    c.copy_from(poisoned({count}));
    add({a, b, c});
    EXPECT_TRUE(c.to_host().to_float64() == counting(count, 10, 2).to_float64());
  }
}

TEST(OpenCl, AProgramMayEndWithoutWaitingForALaunch) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto launch = [] {
    setenv("POCL_KERNEL_CACHE", "0", 1);
    const Target target = stand_in_target("opencl");
    const DeviceBuffer a(target, small_integers({3, 5}, 1));
    build(def(kAdd), target)({a, a, DeviceBuffer::like(a)});
  };
  EXPECT_EXIT((launch(), std::exit(0)), testing::ExitedWithCode(0), "");
}

/// Each launch adds to the result of the one before, so none can be lost or out of order.
/// `owner` is the target of the stream.
void expect_chained_sums(const Kernel& add, const Target& target, const Target& owner, void* stream,
                         int64_t rows, int launches) {
  const Buffer a = small_integers({rows, 1024}, 1);
  const Buffer b = small_integers({rows, 1024}, 2);
  const DeviceBuffer first(target, a);
  const DeviceBuffer step(target, b);
  const std::array sums{DeviceBuffer(target, poisoned(a.shape())), DeviceBuffer::like(first)};
  for (int i = 0; i < launches; ++i) {
    void* sum = i == 0 ? first.handle() : sums.at((i - 1) % 2).handle();
    add.call_packed(std::array{sum, step.handle(), sums.at(i % 2).handle()},
                    std::array<int64_t, 2>{rows, 1024}, stream);
  }
  owner.synchronize();

  std::vector<double> expected = a.to_float64();
  for (size_t i = 0; const double value : b.to_float64()) expected[i++] += launches * value;
  EXPECT_TRUE(sums.at((launches - 1) % 2).to_host().to_float64() == expected);
}

Kernel add_bound_by_hand(const Target& target) {
  return build(
      Schedule::naive(def(kAdd), {{"N", 1024}}).bind("m", "blockIdx.x").bind("n", "threadIdx.x"),
      target);
}

TEST(PackedLaunches, RunOnAGivenQueueAndOnTheNullOne) {
  const Target target = stand_in_target("opencl");
  const Kernel add = add_bound_by_hand(target);
  expect_chained_sums(add, target, target, target.stream(), 1024, 1000);
  expect_chained_sums(add, target, target, nullptr, 1024, 1000);
}

// The emulator takes a second for a million threads, so it gets many rows or many launches.
TEST(PackedLaunches, RunOnAnotherStreamAndOnCudasDefaultOne) {
  const int launches = std::getenv("STROP_FULL_TESTS") != nullptr ? 1000 : 20;
  const Target other = stand_in_target("cuda");
  const Target target = Target::on_stream("cuda", nullptr);
  const Kernel add = add_bound_by_hand(target);
  expect_chained_sums(add, target, other, other.stream(), 1024, 1);
  expect_chained_sums(add, target, other, other.stream(), 1, launches);
  expect_chained_sums(add, target, target, nullptr, 1, launches);
}

TEST_P(OnDevice, TheCallersStreamAndMemoryServeBesideHostBuffers) {
  const DeviceBuffer owned(target_, counting(3, 1));
  const Target borrowed = Target::on_stream(GetParam(), target_.stream());
  EXPECT_EQ(borrowed.stream(), target_.stream());
  const DeviceBuffer y = DeviceBuffer::view(borrowed, float32, owned.handle(), {3});

  const Kernel axpy =
      build(def("def axpy(float a, float(N) X) -> (float(N) Y) { Y(i) += a * X(i) }"), borrowed);
  EXPECT_THAT(axpy.run({2, counting(3, 10), y})[0].to_float64(), ElementsAre(21, 24, 27));
  EXPECT_THAT(owned.to_host().to_float64(), ElementsAre(21, 24, 27));

  const DeviceBuffer scalar(borrowed, float32, {});
  const DeviceBuffer longer(borrowed, float32, {4});
  EXPECT_THAT(refusal([&] { axpy({2, y, y}); }), HasSubstr("`Y` overlaps `X`"));
  EXPECT_THAT(refusal([&] { axpy({2, owned, y}); }), HasSubstr("of another `Target`"));
  EXPECT_THAT(refusal([&] { axpy({scalar, y, y}); }), HasSubstr("`a` is passed by value"));
  EXPECT_THAT(refusal([&] { axpy({2, longer, y}); }), HasSubstr("(N=4 from `X`)"));
  EXPECT_THAT(refusal([&] { y.copy_to(counting(4, 0)); }), HasSubstr("host's is float32 [4]"));
  EXPECT_THAT(refusal([&] { build(op("relu"), Target()).run({y}); }), HasSubstr("`to_host()`"));
}

TEST_P(OnDevice, SharedTilesByHandGiveTheProduct) {
  const Schedule tiled = Schedule::naive(op("matmul"))
                             .split("m", 8, "mb", "m")
                             .split("n", 8, "nb", "n")
                             .split("k", 4, "ko", "k")
                             .reorder({"mb", "nb", "ko", "m", "n", "k"})
                             .bind("mb", "blockIdx.y")
                             .bind("nb", "blockIdx.x")
                             .bind("m", "threadIdx.y")
                             .bind("n", "threadIdx.x")
                             .share("A", "ko", {.pad = 1, .buffers = 2, .transposed = true})
                             .share("B", "ko", {.buffers = 2});
  EXPECT_THAT(to_string(tiled), HasSubstr("share A at ko pad 1 buffers 2 transposed"));
  const Kernel matmul = build(tiled, target_);
  const Buffer a = small_integers({11, 13}, 1);
  const Buffer b = small_integers({13, 17}, 2);
  EXPECT_EQ(matmul.run({a, b})[0].to_float64(), plain_matmul(a, b));

  const bool is_cuda = GetParam() == "cuda";
  EXPECT_THAT(matmul.source(is_cuda ? Code::Cuda : Code::OpenCl),
              HasSubstr(is_cuda ? "__syncthreads()" : "barrier("));
  EXPECT_THAT(refusal([&] { matmul.source(Code::Asm); }), HasSubstr("for the target `cpu`"));
}

TEST_P(OnDevice, AnAbsentDeviceShowsItsCodeAndSaysWhyItCannotRun) {
  const Target absent(GetParam() + ":9");
  EXPECT_TRUE(target_.is_available());
  EXPECT_FALSE(absent.is_available());
  const Kernel add = build(def(kAdd), absent);
  EXPECT_THAT(add.source(Code::Loops), HasSubstr("blockIdx.x"));

  const auto says_why = HasSubstr("there is no device `" + GetParam() + ":9`");
  const Buffer a(float32, {1, 1});
  EXPECT_THAT(refusal([&] { add.run({a, a}); }), says_why);
  EXPECT_THAT(refusal([&] { DeviceBuffer(absent, a); }), says_why);
  EXPECT_THAT(refusal([&] { tune(def(kAdd), {.target = absent}); }), says_why);
  EXPECT_THAT(refusal([&] { DeviceBuffer(Target(), a); }), HasSubstr("is no GPU"));
}

INSTANTIATE_TEST_SUITE_P(Apis, OnDevice, testing::Values("cuda", "opencl"),
                         [](const auto& info) { return info.param; });

TEST(OnTensorCores, AStepByHandGivesTheProduct) {
  const Function product = def(R"(def product(float16(M,K) A, float16(K,N) B) -> (C) {
    C(m,n) +=! float(A(m,k)) * float(B(k,n))
  })");
  const Schedule schedule = Schedule::naive(product)
                                .split("m", 16, "mb", "m")
                                .split("n", 16, "nb", "n")
                                .split("k", 16, "ko", "k")
                                .reorder({"mb", "nb", "ko", "m", "n", "k"})
                                .bind("mb", "blockIdx.y")
                                .bind("nb", "blockIdx.x")
                                .tensorize("m", "n", "k")
                                .share("A", "ko")
                                .share("B", "ko");
  const Kernel kernel = build(schedule, stand_in_target("cuda:1"));
  EXPECT_THAT(kernel.source(Code::Cuda), HasSubstr("mma.sync"));
  const Buffer a =
      Buffer::from_float64(float16, small_integers({20, 40}, 1).to_float64(), {20, 40});
  const Buffer b =
      Buffer::from_float64(float16, small_integers({40, 24}, 2).to_float64(), {40, 24});
  EXPECT_EQ(kernel.run({a, b})[0].to_float64(), plain_matmul(a, b));
}

}  // namespace
}  // namespace strop::dsl
