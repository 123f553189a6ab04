#include <array>
#include <atomic>
#include <cmath>
#include <filesystem>
#include <thread>

#include "tests/dsl_modules/helpers.h"

namespace strop::dsl {
namespace {

const char* const kAdd = "def add(float(M,N) A, float(M,N) B) -> (C) { C(m,n) = A(m,n) + B(m,n) }";

std::vector<double> plain_sum(const Buffer& a, const Buffer& b) {
  std::vector<double> sum = a.to_float64();
  for (size_t i = 0; const float value : b.elements<float>()) sum[i++] += value;
  return sum;
}

TEST(Module, AddsThroughPackedArguments) {
  const Buffer a = small_integers({1024, 1024}, 1);
  const Buffer b = small_integers({1024, 1024}, 2);
  const std::array<int64_t, 2> sizes{1024, 1024};
  const Schedule fixed = Schedule::default_for(def(kAdd), {}, {{"M", 1024}, {"N", 1024}});
  for (const Kernel& add : {build(def(kAdd)), build(fixed)}) {
    const Buffer c = poisoned({1024, 1024});
    const std::array arguments{a.mutable_data(), b.mutable_data(), c.mutable_data()};
    add.call_packed(arguments, sizes, nullptr);
    EXPECT_TRUE(c.to_float64() == plain_sum(a, b));
  }
}

constexpr const char* kTwoDefs = R"(
    def matmul(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }
    def abs(float(M,N) A) -> (O) { O(m,n) = fabs(A(m,n)) })";

TEST(Module, HoldsTheDefsOfOneSourceByName) {
  const Notation source(kTwoDefs);
  const Module module(source.functions(), test_target());
  EXPECT_THAT(module.names(), ElementsAre("matmul", "abs"));

  const Buffer a = small_integers({3, 4}, 1);
  const Buffer b = small_integers({4, 5}, 2);
  const Buffer product = module.kernel("matmul").run({a, b}).at(0);
  EXPECT_THAT(product.shape(), ElementsAre(3, 5));
  EXPECT_EQ(product.to_float64(), plain_matmul(a, b));

  const Kernel absolute = module.kernel("abs");
  const Buffer magnitudes = absolute.run({a}).at(0);
  std::vector<double> expected = a.to_float64();
  for (double& value : expected) value = std::fabs(value);
  EXPECT_THAT(magnitudes.shape(), ElementsAre(3, 4));
  EXPECT_EQ(magnitudes.to_float64(), expected);

  EXPECT_THAT(absolute.source(Code::Loops), AllOf(HasSubstr("for "), HasSubstr("fabs(")));
  EXPECT_THAT(refusal([&] { module.kernel("add"); }), HasSubstr("it has `matmul` and `abs`"));
  if (test_target().is_gpu()) {
    const Code form = test_target().name() == "opencl" ? Code::OpenCl : Code::Cuda;
    EXPECT_THAT(absolute.source(form), HasSubstr("fabs"));
    return;
  }
  EXPECT_THAT(absolute.source(Code::Llvm), AllOf(HasSubstr("@strop_abs("), HasSubstr("llvm.fabs")));
  EXPECT_THAT(absolute.source(Code::Asm), HasSubstr("strop_abs:"));
}

TEST(Module, BuildsEachDefOfOneSourceAlone) {
  const Notation source(kTwoDefs);
  const Buffer a = small_integers({3, 4}, 1);
  const Buffer b = small_integers({4, 5}, 2);
  EXPECT_EQ(build(source.function("matmul")).run({a, b}).at(0).to_float64(), plain_matmul(a, b));
  const Buffer signs = Buffer::from_float64(float32, std::vector{-1.5, 0.0, 2.0}, {1, 3});
  EXPECT_THAT(build(source.function("abs")).run({signs}).at(0).to_float64(),
              ElementsAre(1.5, 0, 2));
}

TEST(Module, NeedsDistinctNames) {
  const Function add = def(kAdd);
  EXPECT_THAT(refusal([&] { Module({add, add}); }), HasSubstr("two functions are named `add`"));
  EXPECT_THAT(Module({add, Schedule::naive(add.renamed("slow"))}).names(),
              ElementsAre("add", "slow"));
}

TEST(Module, RefusesUnknownTargets) {
  EXPECT_THAT(refusal([] { Target("cpu:mmx"); }), HasSubstr("`cpu:avx2`"));
  EXPECT_THAT(refusal([] { Target("cpu", -1); }), HasSubstr("not -1"));
  EXPECT_THAT(refusal([] { Target("cpu", 5000); }), HasSubstr("1 to 1024 threads"));
}

TEST(Module, ShowsCodeThatThisMachineCannotRun) {
  const bool arm = Target().name().starts_with("cpu:neon");
  const Kernel add = build(def(kAdd), Target(arm ? "cpu:avx2" : "cpu:neon"));
  EXPECT_THAT(add.source(Code::Asm), HasSubstr(arm ? "vaddps" : "fadd"));
  const Buffer a(float32, {1, 1});
  EXPECT_THAT(refusal([&] { add.run({a, a}); }), HasSubstr("this machine cannot run code for"));
}

TEST(Module, UsesTheThreadsOfItsOwnTarget) {
  const auto count_threads = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  const Schedule rows = Schedule::naive(def(kAdd)).parallel("m");
  const Buffer a = small_integers({1024, 2}, 1);
  const int64_t before = count_threads();
  const int more = static_cast<int>(before) + 2;
  const Kernel wide = build(rows, Target("cpu", more));

  build(rows, Target("cpu", 1)).run({a, a});
  EXPECT_EQ(count_threads(), before);
  EXPECT_EQ(wide.run({a, a})[0].to_float64(), plain_sum(a, a));
  EXPECT_GE(count_threads(), more);
}

TEST(Call, IsSafeFromSeveralThreads) {
  const Kernel matmul =
      build(op("matmul"), test_target().is_gpu() ? test_target() : Target("cpu", 2));
  std::atomic<int> right = 0;
  std::vector<std::jthread> callers;
  for (int caller = 0; caller < 4; ++caller) {
    callers.emplace_back([&, caller] {
      const Buffer a = small_integers({30 + caller, 17}, caller);
      const Buffer b = small_integers({17, 40 - caller}, 9);
      const std::vector<double> expected = plain_matmul(a, b);
      for (int i = 0; i < 50; ++i) right += matmul.run({a, b})[0].to_float64() == expected ? 1 : 0;
    });
  }
  callers.clear();
  EXPECT_EQ(right, 200);
}

TEST(Call, TakesEmptyTensors) {
  const Buffer product = poisoned({2, 3});
  const Kernel matmul = build(op("matmul"));
  matmul({Buffer::view<float>(nullptr, {2, 0}), Buffer(float32, {0, 3}), product});
  EXPECT_THAT(product.to_float64(), Each(0));
}

TEST(Call, ReturnsTheBufferThatItUpdates) {
  const Kernel f = build(def("def f(float(N) X) -> (Y, float(N) Z) { Y(i) = -X(i) Z(i) += X(i) }"));
  const Buffer z(std::vector<float>{10, 20});
  const std::vector<Buffer> outputs = f.run({Buffer(std::vector<float>{1, 2}), z});
  EXPECT_THAT(outputs.at(0).to_float64(), ElementsAre(-1, -2));
  EXPECT_EQ(outputs.at(1).data(), z.data());
  EXPECT_THAT(z.to_float64(), ElementsAre(11, 22));
}

TEST(Call, GivesNumbersTheTypesOfTheirParameters) {
  const Kernel f = build(def(R"(def f(float a, int8 b, bool c, uint64 d, fixed8_4 e) -> (Y, Z) {
    Y = double(a) + double(b) + double(c) + double(e)
    Z = d
  })"));
  const std::vector<Buffer> outputs = f.run({1, -128, true, UINT64_MAX, 1.3});
  EXPECT_THAT(outputs[0].to_float64(), ElementsAre(1 - 128 + 1 + 1.25));
  EXPECT_EQ(outputs[1].elements<uint64_t>()[0], UINT64_MAX);
  const Buffer half(std::vector<float>{0.5}, {});
  EXPECT_THAT(f.run({half, 2.0, 0, 0, -8})[0].to_float64(), ElementsAre(-5.5));

  EXPECT_THAT(refusal([&] { f.run({1e39, 0, 0, 0, 0}); }), HasSubstr("cannot hold 1e+39"));
  EXPECT_THAT(refusal([&] { f.run({0, 128, 0, 0, 0}); }), HasSubstr("int8, which cannot hold 128"));
  EXPECT_THAT(refusal([&] { f.run({0, 1.5, 0, 0, 0}); }), HasSubstr("cannot hold 1.5"));
  EXPECT_THAT(refusal([&] { f.run({0, NAN, 0, 0, 0}); }), HasSubstr("cannot hold nan"));
  EXPECT_THAT(refusal([&] { f.run({0, 0, 2, 0, 0}); }), HasSubstr("bool, which cannot hold 2"));
  EXPECT_THAT(refusal([&] { f.run({0, 0, 0, -1, 0}); }), HasSubstr("cannot hold -1"));
  EXPECT_THAT(refusal([&] { f.run({0, 0, 0, 0x1p64, 0}); }), HasSubstr("`d`"));
  EXPECT_THAT(refusal([&] { f.run({0, 0, 0, 0, 8}); }), HasSubstr("cannot hold 8"));
  EXPECT_THAT(refusal([&] { f.run({0, 0, 0, 0, 8.0}); }), HasSubstr("cannot hold 8"));
}

TEST(Call, SolvesShapesThatAreFormulas) {
  Builder k;
  const Expr n = k.var("n");
  const Tensor x = k.placeholder({(2 * n) - 1}, "X");
  const Tensor y = k.compute({n}, [&](const Expr& i) { return x(2 * i); }, "Y");
  const Kernel evens = build(k.function("evens", {x, y}));
  const Buffer five(std::vector<float>{1, 2, 3, 4, 5});
  EXPECT_THAT(evens.run({five})[0].to_float64(), ElementsAre(1, 3, 5));
  EXPECT_THAT(refusal([&] { evens.run({Buffer(float32, {4})}); }), HasSubstr("buffer has [4]"));
}

TEST(Call, IsToldTheSizesThatNoShapeSettles) {
  Builder k;
  const Tensor y = k.compute({k.var("n")}, [](const Expr& i) { return i * i; }, "Y");
  const Kernel squares = build(k.function("squares", {y}));
  const Buffer three(Int(32), {3});
  squares({three});
  EXPECT_THAT(three.to_int64(), ElementsAre(0, 1, 4));
  EXPECT_THAT(squares.run({}, {{"n", 4}})[0].to_int64(), ElementsAre(0, 1, 4, 9));
  EXPECT_THAT(refusal([&] { squares.run({}); }), HasSubstr("`n`: give it in `sizes`"));
  EXPECT_THAT(refusal([&] { squares.run({}, {{"m", 4}}); }), HasSubstr("no size `m`: it has `n`"));
  EXPECT_THAT(refusal([&] { squares.run({}, {{"n", -4}}); }), HasSubstr("n=-4 is negative"));
  EXPECT_THAT(refusal([&] { squares.run({}, {{"n", INT64_MAX}}); }), HasSubstr("fit in an int32"));
  const Kernel ones = build(def("def ones(float(N,0) X) -> (Y) { Y(i) = 1.0 where i in 0:N * N }"));
  EXPECT_THAT(refusal([&] { ones.run({Buffer(float32, {INT32_MAX, 0})}); }),
              HasSubstr("too large"));
  EXPECT_THAT(refusal([&] { squares({three}, {{"n", 4}}); }), HasSubstr("[4] (n=4)"));
}

TEST(Call, RefusesBadArgumentsBeforeItWrites) {
  const Kernel matmul = build(op("matmul"));
  const Buffer a(float32, {2, 3});
  const Buffer b(float32, {3, 4});
  const Buffer c = poisoned({2, 4});
  const auto cause = [&](const std::vector<Argument>& arguments) {
    return refusal([&] { matmul(arguments); });
  };
  EXPECT_EQ(cause({a, b}),
            "cannot call `matmul`: its arguments are `A`, `B` and `C`, but it was given 2");
  EXPECT_THAT(refusal([&] { matmul.run({a, b, c}); }), HasSubstr("its inputs are `A` and `B`"));
  EXPECT_THAT(cause({a, Buffer(float64, {3, 4}), c}),
              HasSubstr("`B` must hold float32, but the buffer holds float64"));
  EXPECT_THAT(cause({a, Buffer(float32, {12}), c}), HasSubstr("`B(K, N)` must have rank 2"));
  EXPECT_THAT(cause({a, 1.5, c}), HasSubstr("`B(K, N)` must be a buffer, not the number 1.5"));
  EXPECT_THAT(cause({a, Buffer(float32, {5, 4}), c}),
              HasSubstr("must have the shape [3, 4] (K=3 from `A`), but the buffer has [5, 4]"));
  EXPECT_THAT(cause({a, b, Buffer(float32, {4, 2})}), HasSubstr("`C(M, N)` must have the shape"));
  EXPECT_THAT(cause({a, b, Buffer::view(float32, c.data(), {2, 4})}), HasSubstr("const memory"));
  EXPECT_THAT(c.to_float64(), Each(-777));
}

TEST(Call, RefusesOtherSizesThanItWasBuiltFor) {
  const Kernel add = build(Schedule::naive(def(kAdd), {{"N", 2}}).vectorize("n"));
  const Buffer fits = small_integers({5, 2}, 1);
  EXPECT_EQ(add.run({fits, fits})[0].to_float64(), plain_sum(fits, fits));
  const Buffer wide(float32, {5, 3});
  EXPECT_THAT(refusal([&] { add.run({wide, wide}); }), HasSubstr("N=2 from the schedule"));
  EXPECT_THAT(refusal([&] { add.run({fits, fits}, {{"N", 3}}); }), HasSubstr("built for N=2"));
}

TEST(Call, RefusesAnOutputThatOverlapsAnotherArgument) {
  const Kernel add = build(def(kAdd));
  std::array<float, 8> memory{1, 2, 3, 4};
  const auto at = [&](int offset) { return Buffer::view(memory.data() + offset, {2, 2}); };
  EXPECT_THAT(refusal([&] { add({at(0), at(0), at(0)}); }), HasSubstr("`C` overlaps `A`"));
  EXPECT_THAT(refusal([&] { add({at(4), at(3), at(0)}); }), HasSubstr("`C` overlaps `B`"));
  add({at(0), at(0), at(4)});
  EXPECT_THAT(memory, ElementsAre(1, 2, 3, 4, 2, 4, 6, 8));
}

TEST(Call, NamesTheRequirementThatFails) {
  const Kernel third = build(def("def third(float(N) X) -> (Y) { Y = X(2) }"));
  const Buffer two(float32, {2});
  EXPECT_THAT(refusal([&] { third.run({two}); }), HasSubstr("(N=2 from `X`)"));
}

TEST(Call, ReportsASubscriptThatLeavesItsTensorAndGoesOn) {
  const Kernel pick = build(def("def pick(float(N) X, int32(M) I) -> (Y) { Y(m) = X(I(m)) }"));
  const Buffer x(std::vector<float>{5, 6, 7});
  const Buffer bad(std::vector<int32_t>{0, 3});
  const Buffer good(std::vector<int32_t>{2, 0});
  EXPECT_THAT(refusal([&] { pick.run({x, bad}); }), HasSubstr("out of range"));
  EXPECT_THAT(pick.run({x, good})[0].to_float64(), ElementsAre(7, 5));
}

TEST(Call, ChecksWhatItCanOfPackedArguments) {
  const Kernel add = build(def(kAdd));
  std::array<float, 12> memory{};
  float* a = memory.data();
  const auto cause = [&](const std::vector<void*>& pointers, const std::vector<int64_t>& sizes,
                         void* stream) {
    return refusal([&] { add.call_packed(pointers, sizes, stream); });
  };
  EXPECT_THAT(cause({a, a}, {2, 2}, nullptr), HasSubstr("but it was given 2"));
  EXPECT_THAT(cause({a, a, a + 4}, {2}, nullptr), HasSubstr("its sizes are `M` and `N`"));
  EXPECT_THAT(cause({a, a, a + 4}, {2, -1}, nullptr), HasSubstr("N=-1 is negative"));
  EXPECT_THAT(cause({a, a, a + 4}, {0, INT64_MAX}, nullptr), HasSubstr("too large"));
  EXPECT_THAT(cause({a, nullptr, a + 4}, {2, 2}, nullptr), HasSubstr("`B` is null"));
  EXPECT_THAT(cause({a, a, a + 3}, {2, 2}, nullptr), HasSubstr("overlaps"));
  EXPECT_THAT(cause({a, a, reinterpret_cast<char*>(a + 4) + 1}, {2, 2}, nullptr),
              HasSubstr("`C` is not a multiple of 4"));
  EXPECT_THAT(cause({a, a, a + 4}, {2, 2}, a), HasSubstr("the stream must be null"));
}

}  // namespace
}  // namespace strop::dsl
