#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> stages_of(const Function& function) {
  return Schedule::naive(function).stages();
}

TEST(Reducers, AUsersMaximumHoldsForAnyOrderAndSign) {
  Builder k;
  const Expr n = k.var("n");
  const Tensor a = k.placeholder({n});
  const Axis r = k.reduce_axis(n);
  const Reducer largest = Reducer::commutative(
      {min_value(float32)}, [](const Expr& x, const Expr& y) { return select(x > y, x, y); });
  const Tensor b = k.compute({1}, [&](const Expr&) { return largest(a(r), r)[0]; });
  const Kernel kernel = compiled(k.function("largest", {a, b}));

  const auto of = [&](const Floats& values) {
    return output<float>(kernel, {Buffer(values)}, {1})[0];
  };
  EXPECT_EQ(of({0, 1, 2, 3, 4, 5, 6, 7, 8, 9}), 9);
  EXPECT_EQ(of({3, 7, 0, 9, 4, 1, 8, 2, 6, 5}), 9);
  EXPECT_EQ(of({-5, -3, -9, -4}), -3);
  EXPECT_EQ(of({}), std::numeric_limits<float>::lowest());
  const Floats many = random_reals(1001, -9, -1);
  EXPECT_EQ(of(many), std::ranges::max(many));
}

TEST(Reducers, TwoAccumulatorsFindTheLargestAndItsPlace) {
  Builder k;
  const Tensor a = k.placeholder({k.var("m"), k.var("n")});
  const Axis r = k.reduce_axis(k.var("n"));
  const Reducer best({-1, min_value(float32)},
                     [](const Expr& at, const Expr& kept, const Expr& i, const Expr& x) {
                       return std::vector{select(x > kept, i, at), select(x > kept, x, kept)};
                     });
  const std::vector<Tensor> found =
      k.compute({k.var("m")}, [&](const Expr& i) { return best({r, a(i, r)}, r); }, "best");
  const Function function = k.function("best", {a, found[0], found[1]});
  EXPECT_THAT(stages_of(function), ElementsAre("best"));

  const Buffer places = poisoned(kInt, {2});
  const Buffer values(Floats{1, 7, 7, 2, -4, -6, -5, -3}, {2, 4});
  EXPECT_THAT(output<float>(function, {values, places}, {2}), ElementsAre(7, -3));
  EXPECT_THAT(contents<int32_t>(places), ElementsAre(1, 3));
}

TEST(Reducers, WelfordGivesTheMeanAndTheVariance) {
  const auto step = [](const Expr& count, const Expr& mean, const Expr& squares, const Expr& x) {
    const Expr next = mean + ((x - mean) / (count + 1));
    return std::vector{count + 1, next, squares + ((x - mean) * (x - next))};
  };
  const auto merge = [](const std::vector<Expr>& both) {
    const Expr count = both[0] + both[3];
    const Expr gap = both[4] - both[1];
    const Expr share = both[3] / max(count, 1);
    return std::vector{count, both[1] + (gap * share),
                       both[2] + both[5] + (gap * gap * both[0] * share)};
  };
  Builder k;
  const Tensor a = k.placeholder({k.var("n")});
  const Axis r = k.reduce_axis(k.var("n"), "r");
  const std::vector<Tensor> moments = k.compute(
      {},
      [&] {
        const std::vector<Expr> totals = Reducer({0.0, 0.0, 0.0}, step, merge)(a(r), r);
        return std::vector{totals[1], totals[2] / totals[0]};
      },
      "moments");
  const Function function = k.function("welford", {a, moments[0], moments[1]});
  EXPECT_THAT(stages_of(function), ElementsAre("moments.reduce", "moments", "moments_1"));

  const Floats values = random_reals(1003, 10, 14);
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / 1003;
  double variance = 0;
  for (const double x : values) variance += (x - mean) * (x - mean) / 1003;
  const Schedule in_lanes =
      Schedule::naive(function).on("moments.reduce").split("r", 8, "ro", "ri").vectorize("ri");
  for (const Kernel& kernel : {compiled(function), compiled(in_lanes)}) {
    const Buffer got = poisoned(float32, {});
    expect_close(output<float>(kernel, {Buffer(values), got}, {}), {variance});
    expect_close(contents<float>(got), {mean});
  }
}

TEST(Reducers, OneWithNoMergeKeepsItsOrder) {
  Builder k(kInt);
  const Tensor a = k.placeholder({2, 3});
  const Axis r = k.reduce_axis(2);
  const Axis s = k.reduce_axis(3);
  const Reducer digits({0},
                       [](const Expr& number, const Expr& digit) { return (number * 10) + digit; });
  const Function function =
      k.function("digits", {a, k.compute({}, [&] { return digits(a(r, s), {r, s})[0]; })});
  EXPECT_THAT(output<int32_t>(function, {Buffer(Ints{1, 2, 3, 4, 5, 6}, {2, 3})}, {}),
              ElementsAre(123456));
  expect_error("order", [&] { Schedule::naive(function).reorder({"r1", "r0"}).check(); });
  expect_error("order", [&] { Schedule::naive(function).vectorize("r1").check(); });
}

TEST(Reducers, ARuleMayBranch) {
  Builder k(kInt);
  const Tensor a = k.placeholder({5});
  const Axis r = k.reduce_axis(5);
  const Reducer streak({0}, [&](const Expr& length, const Expr& x) {
    k.if_(x > 0, [&] { k.return_(length + 1); }).else_([&] { k.return_(0); });
  });
  const Tensor b = k.compute({}, [&] { return streak(a(r), r)[0]; });
  EXPECT_THAT(output<int32_t>(k.function("streak", {a, b}), {Buffer(Ints{1, 1, 0, 4, 2})}, {}),
              ElementsAre(2));
}

TEST(Reductions, TheReadyMadeOnesMatchTheHosts) {
  Builder k(kInt);
  const Tensor a = k.placeholder({6});
  const Axis r = k.reduce_axis({1, 6});
  const std::vector<Expr> all{sum(a(r), r),        prod(a(r), r),   reduce_min(a(r), r),
                              reduce_max(a(r), r), argmin(a(r), r), argmax(a(r), r),
                              sum(a(r) > 0, r)};
  const Tensor b = k.placeholder({7});
  for (size_t i = 0; i < all.size(); ++i) b(i) = all[i];
  EXPECT_THAT(output<int32_t>(k.function("all", {a, b}), {Buffer(Ints{99, 3, -2, 5, -2, 5})}, {7}),
              ElementsAre(9, 300, -2, 5, 2, 3, 3));
}

TEST(Reductions, ArgmaxFindsTheFirstNanOrTheFirstOfEquals) {
  Builder k;
  const Tensor a = k.placeholder({3, 37});
  const Axis r = k.reduce_axis(37);
  const Tensor b = k.compute({3}, [&](const Expr& i) { return argmax(a(i, r), r); });
  Floats values(3 * 37, -INFINITY);
  values[37 + 30] = values[37 + 9] = 1;
  values[74 + 2] = INFINITY;
  values[74 + 33] = values[74 + 20] = NAN;
  EXPECT_THAT(output<int32_t>(k.function("argmax", {a, b}), {Buffer(values, {3, 37})}, {3}),
              ElementsAre(0, 9, 20));
}

TEST(Reductions, AnAccumulatorMayBeWiderThanItsInputs) {
  Builder k(Int(8));
  const Tensor a = k.placeholder({100});
  const Axis r = k.reduce_axis(100);
  const Tensor b = k.compute({}, [&] { return sum(a(r), r, kInt); });
  EXPECT_THAT(
      output<int32_t>(k.function("wide", {a, b}), {Buffer(std::vector<int8_t>(100, 127))}, {}),
      ElementsAre(12700));
}

TEST(Reductions, AMatmulIsOneStageAndAnEmptyDepthGivesZeros) {
  Builder k(kInt);
  const Tensor a = k.placeholder({k.var("m"), k.var("d")});
  const Tensor b = k.placeholder({k.var("d"), k.var("n")});
  const Axis d = k.reduce_axis(k.var("d"), "depth");
  const Tensor c =
      k.compute({k.var("m"), k.var("n")},
                [&](const Expr& i, const Expr& j) { return sum(a(i, d) * b(d, j), d); },
                {"C", {"row", "column"}});
  const Function function = k.function("matmul", {a, b, c});
  EXPECT_THAT(stages_of(function), ElementsAre("C"));
  EXPECT_THAT(Schedule::naive(function).loops(), ElementsAre("row", "column", "depth"));

  const Kernel matmul = compiled(function);
  EXPECT_THAT(
      output<int32_t>(matmul, {Buffer(Ints{1, 2, 3, 4}, {2, 2}), Buffer(Ints{5, 6, 7, 8}, {2, 2})},
                      {2, 2}),
      ElementsAre(19, 22, 43, 50));
  EXPECT_EQ(output<int32_t>(matmul, {Buffer(kInt, {2, 0}), Buffer(kInt, {0, 3})}, {2, 3}),
            Ints(6, 0));
}

TEST(Reductions, ThoseInsideAnExpressionBecomeStagesOverTheAxesThatTheyUse) {
  Builder k;
  const Tensor x = k.placeholder({k.var("m"), k.var("n")});
  const Axis r = k.reduce_axis(k.var("n"));
  const Tensor y = k.compute(
      x.shape(),
      [&](const Expr& i, const Expr& j) {
        const Expr top = reduce_max(x(i, r), r);
        return exp(x(i, j) - top) / sum(exp(x(i, r) - top), r);
      },
      "Y");
  const Function function = k.function("softmax", {x, y});
  EXPECT_THAT(stages_of(function), ElementsAre("Y.reduce_max", "Y.sum", "Y"));
  EXPECT_THAT(Schedule::naive(function).on("Y.sum").loops(), ElementsAre("i0", "r0"));

  const Floats values = random_reals(3 * 19, 80, 90);
  expect_close(output<float>(function, {Buffer(values, {3, 19})}, {3, 19}),
               tabulated(3 * 19, [&](size_t at) {
                 double total = 0;
                 for (size_t j = 0; j < 19; ++j)
                   total += std::exp(double{values[(at / 19 * 19) + j]});
                 return std::exp(double{values[at]}) / total;
               }));
}

TEST(Reductions, AConditionGuardsTheReadsOfOne) {
  Builder k(kInt);
  const Tensor a = k.placeholder({3, 2});
  const Axis r = k.reduce_axis(2);
  const Tensor above =
      k.compute({3}, [&](const Expr& i) { return select(i > 0, sum(a(i - 1, r), r), -1); });
  const Axis row = k.reduce_axis(3);
  const Tensor nested =
      k.compute({}, [&] { return prod(select(row < 2, sum(a(row + 1, r), r), 2), row); });
  const Buffer sums = poisoned(kInt, {3});
  EXPECT_THAT(output<int32_t>(k.function("guarded", {a, above, nested}),
                              {Buffer(Ints{1, 2, 3, 4, 5, 6}, {3, 2}), sums}, {}),
              ElementsAre(7 * 11 * 2));
  EXPECT_THAT(contents<int32_t>(sums), ElementsAre(-1, 3, 7));
}

TEST(Reductions, BoundsMayDependOnIndicesAndOnData) {
  Builder k(kInt);
  const Tensor a = k.placeholder({5});
  const Tensor starts = k.placeholder({4});
  const Tensor running = k.compute({5}, [&](const Expr& i) {
    const Axis r = k.reduce_axis(i + 1);
    return argmax(a(r), r);
  });
  const Tensor segments = k.compute({3}, [&](const Expr& i) {
    const Axis r = k.reduce_axis({starts(i), starts(i + 1)});
    return sum(a(r), r);
  });
  const Kernel kernel = compiled(k.function("ragged", {a, starts, running, segments}));
  const Buffer values(Ints{2, 1, 4, 3, 5});
  const Buffer places = poisoned(kInt, {5});
  EXPECT_THAT(output<int32_t>(kernel, {values, Buffer(Ints{0, 2, 2, 5}), places}, {3}),
              ElementsAre(3, 0, 12));
  EXPECT_THAT(contents<int32_t>(places), ElementsAre(0, 0, 2, 2, 4));
  expect_error("out of range", [&] { kernel.run({values, Buffer(Ints{0, 2, 2, 6})}); });
}

TEST(Reductions, OneMayCallAFunctionThatBranches) {
  Builder k(kInt);
  const Tensor a = k.placeholder({4});
  const auto before = k.def_("before", [&](const Tensor& t, const Expr& i) {
    k.if_(i == 0, [&] { k.return_(100); });
    k.return_(t(i - 1));
  });
  const Axis r = k.reduce_axis(4);
  const Function function =
      k.function("shifted", {a, k.compute({}, [&] { return sum(before(a, r), r); })});
  EXPECT_THAT(to_string(function), HasSubstr("+=!"));
  EXPECT_THAT(output<int32_t>(function, {Buffer(Ints{1, 2, 3, 4})}, {}), ElementsAre(106));
}

}  // namespace
}  // namespace strop::dsl
