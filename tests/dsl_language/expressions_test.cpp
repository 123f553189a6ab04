#include <algorithm>
#include <cmath>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

using testing::ElementsAre;

TEST(Vectors, AddIsBuiltOnceForEverySize) {
  Builder k;
  const Expr n = k.var("n");
  const Tensor a = k.placeholder({n}, "A");
  const Tensor b = k.placeholder({n}, "B");
  const Tensor c = k.compute({n}, [&](const Expr& i) { return a[i] + b[i]; }, "C");
  const Kernel add = Module({test_schedule(k.function("vector_add", {a, b, c}))}, test_target())
                         .kernel("vector_add");

  for (const int64_t size : {10, 1'000'003, 0}) {
    const auto from = [&](size_t first, size_t step) {
      return tabulated(size, [&](size_t i) { return static_cast<float>(first + (step * i)); });
    };
    EXPECT_EQ(output<float>(add, {Buffer(from(0, 1)), Buffer(from(10, 1))}, {size}), from(10, 2));
  }
}

struct Elementwise {
  std::string name;
  Expr (*build)(const Operand&);
  double (*reference)(double);
  double low;
  double high;
};

const std::vector<Elementwise>& elementwise_cases() {
  static const std::vector<Elementwise> kCases{
      {"floor", floor, std::floor, -1000, 1000},
      {"ceil", ceil, std::ceil, -1000, 1000},
      {"trunc", trunc, std::trunc, -1000, 1000},
      {"round", round, std::nearbyint, -1000, 1000},
      {"sign", sign, [](double x) { return x == 0 ? 0 : std::copysign(1.0, x); }, -1000, 1000},
      {"abs", abs, std::fabs, -1000, 1000},
      {"exp", exp, std::exp, -10, 10},
      {"sigmoid", sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, -10, 10},
      {"log", log, std::log, 0, 1000},
      {"sqrt", sqrt, std::sqrt, 0, 1000},
      {"rsqrt", rsqrt, [](double x) { return 1 / std::sqrt(x); }, 0, 1000},
  };
  return kCases;
}

Function mapping(const std::string& name, Expr (*build)(const Operand&), Type type = float32) {
  Builder k(type);
  const Tensor a = k.placeholder({k.var("m"), k.var("l")}, "A");
  const Tensor b = k.compute(a.shape(), [&](const Indices& i) { return build(a(i)); }, "B");
  return k.function(name, {a, b});
}

TEST(ElementwiseFunctions, MatchTheHostsUnderTheirOwnNames) {
  std::vector<Schedule> schedules;
  for (const Elementwise& each : elementwise_cases())
    schedules.push_back(test_schedule(mapping(each.name, each.build)));
  const Module module(schedules, test_target());

  for (const Elementwise& each : elementwise_cases()) {
    SCOPED_TRACE(each.name);
    Floats values = random_reals(60, each.low, each.high);
    if (each.low == -1000) {
      std::ranges::copy(Floats{0, 0.5, -0.5, 1.5, -1.5, 2.5, -2.5, 998.5, -999.5}, values.begin());
    }
    expect_close(output<float>(module.kernel(each.name), {Buffer(values, {20, 3})}, {20, 3}),
                 tabulated(60, [&](size_t i) { return each.reference(values[i]); }));
  }
}

template <typename T>
void check_tanh() {
  std::vector<T> values = random_reals<T>(128 * 128, -100, 100);
  expect_close(
      output<T>(mapping("tanh", tanh, type_of<T>()), {Buffer(values, {128, 128})}, {128, 128}),
      tabulated(values.size(), [&](size_t i) { return std::tanh(double{values[i]}); }));
}

TEST(ElementwiseFunctions, TanhHoldsInBothPrecisions) {
  check_tanh<float>();
  check_tanh<double>();
}

TEST(ElementwiseFunctions, TheRarerOnesAreTheFunctionsOfTheirNames) {
  constexpr double kX = 0.625;
  constexpr double kY = 1.75;
  Builder k(float64);
  const Scalar x = k.scalar("x");
  const Scalar y = k.scalar("y");
  const std::vector<std::pair<Expr, double>> cases{{acos(x), std::acos(kX)},
                                                   {asin(x), std::asin(kX)},
                                                   {asinh(x), std::asinh(kX)},
                                                   {atan(x), std::atan(kX)},
                                                   {atanh(x), std::atanh(kX)},
                                                   {cbrt(x), std::cbrt(kX)},
                                                   {cos(x), std::cos(kX)},
                                                   {cosh(x), std::cosh(kX)},
                                                   {erf(x), std::erf(kX)},
                                                   {erfc(x), std::erfc(kX)},
                                                   {exp2(x), std::exp2(kX)},
                                                   {expm1(x), std::expm1(kX)},
                                                   {lgamma(x), std::lgamma(kX)},
                                                   {log10(x), std::log10(kX)},
                                                   {log1p(x), std::log1p(kX)},
                                                   {log2(x), std::log2(kX)},
                                                   {sin(x), std::sin(kX)},
                                                   {sinh(x), std::sinh(kX)},
                                                   {tan(x), std::tan(kX)},
                                                   {tgamma(x), std::tgamma(kX)},
                                                   {atan2(y, x), std::atan2(kY, kX)},
                                                   {fdim(y, x), std::fdim(kY, kX)},
                                                   {fmax(y, x), std::fmax(kY, kX)},
                                                   {fmin(y, x), std::fmin(kY, kX)},
                                                   {fmod(y, x), std::fmod(kY, kX)},
                                                   {hypot(y, x), std::hypot(kY, kX)},
                                                   {nextafter(y, x), std::nextafter(kY, kX)},
                                                   {pow(y, x), std::pow(kY, kX)},
                                                   {remainder(y, x), std::remainder(kY, kX)},
                                                   {acosh(y), std::acosh(kY)},
                                                   {exp10(x), std::pow(10, kX)},
                                                   {fabs(-x), kX},
                                                   {copysign(x, -y), -kX},
                                                   {fma(x, y, x), (kX * kY) + kX},
                                                   {rint(4 * x), 2},
                                                   {round_away(4 * x), 3},
                                                   {min(x, y), kX},
                                                   {max(x, y), kY}};
  const Tensor all = k.placeholder({std::ssize(cases)});
  k.mutate({}, [&] {
    for (size_t i = 0; i < cases.size(); ++i) all(i) = cases[i].first;
  });
  expect_close(output<double>(k.function("rare", {x, y, all}), {kX, kY}, {std::ssize(cases)}),
               tabulated(cases.size(), [&](size_t i) { return cases[i].second; }));
}

TEST(Inspection, AResultHasItsInputsSizesAndOneCallOfTheOpsName) {
  for (const Elementwise& each : elementwise_cases()) {
    Builder k;
    const Expr m = k.var("m");
    const Expr l = k.var("l");
    const Tensor a = k.placeholder({m, l}, "A");
    const Tensor b = k.compute(a.shape(), [&](const Indices& i) { return each.build(a(i)); });

    ASSERT_EQ(b.rank(), 2U);
    EXPECT_TRUE(b.shape()[0].same_as(m));
    EXPECT_TRUE(b.shape()[1].same_as(l));
    EXPECT_FALSE(b.shape()[0].same_as(l));
    EXPECT_EQ(b.shape()[1].kind(), Expr::Kind::Variable);
    EXPECT_EQ(b.body().kind(), Expr::Kind::Call);
    EXPECT_EQ(b.body().name(), each.name);
    ASSERT_EQ(b.body().operands().size(), 1U);
    EXPECT_EQ(b.body().operands()[0].kind(), Expr::Kind::Read);
    EXPECT_EQ(to_string(b.body()), each.name + "(A(i0, i1))");
  }
}

TEST(Casts, To64BitsKeepAllOfASize) {
  Builder k;
  const Expr n = k.var("n");
  const Tensor empty = k.placeholder({n, 0});
  const Tensor size = k.compute({}, [&] { return cast(Int(64), n); });
  EXPECT_THAT(
      output<int64_t>(k.function("size", {empty, size}), {Buffer(float32, {3'000'000'000, 0})}, {}),
      ElementsAre(3'000'000'000));
}

TEST(Inspection, ConstantsConvertToHostIntegers) {
  Builder k;
  const Expr n = k.var("n");
  EXPECT_EQ(to_integer((Expr(7) * 6) - 50), -8);
  EXPECT_EQ(to_integer((n + 3) - n), 3);
  EXPECT_EQ(to_integer(Expr(-7) / 2), -4);
  EXPECT_EQ(to_integer(truncdiv(-7, 2)), -3);
  EXPECT_EQ(to_integer(cast(Int(8), 300)), 44);
  EXPECT_EQ(to_integer(select(Expr(2.5) > 1, 4, 5)), 4);
  EXPECT_EQ(to_integer(min_value(Int(64))), INT64_MIN);
  EXPECT_EQ(to_integer(INT64_MIN), INT64_MIN);
  EXPECT_EQ(to_integer(max_value(UInt(13))), 8191);
  EXPECT_THAT(to_integers(k.placeholder({Expr(4) * 5, 3}).shape()), ElementsAre(20, 3));

  expect_error("`n + 1` is not a constant", [&] { to_integer(n + 1); });
  expect_error("`n` is not a constant", [&] { to_integers({3, n}); });
  expect_error("not an integer", [&] { to_integer(2.5); });
  expect_error("does not fit", [&] { to_integer(UINT64_MAX); });
}

/// A bool comes back as the byte that holds it, so that poison does not pass for true.
template <typename To, typename From>
std::vector<double> casted(const std::vector<From>& values) {
  Builder k;
  const Tensor a = k.placeholder({5, 4}, type_of<From>());
  const Tensor b =
      k.compute(a.shape(), [&](const Indices& i) { return cast(type_of<To>(), a(i)); });
  const Buffer result = poisoned(type_of<To>(), {5, 4});
  compiled(k.function("cast", {a, b}))({Buffer(values, {5, 4}), result});
  using Stored = std::conditional_t<std::is_same_v<To, bool>, uint8_t, To>;
  const auto* stored = static_cast<const Stored*>(result.data());
  return {stored, stored + values.size()};
}

template <typename To, typename From>
void check_cast(const std::vector<From>& values) {
  const auto on_host = [&](size_t i) {
    return static_cast<double>(static_cast<To>(From{values[i]}));
  };
  EXPECT_EQ(casted<To>(values), tabulated(values.size(), on_host));
}

TEST(Casts, MatchTheHosts) {
  const Ints whole =
      tabulated(20, [](size_t i) { return (static_cast<int32_t>(i) - 7) * 16'777'217; });
  check_cast<float>(whole);
  check_cast<double>(whole);
  check_cast<bool>(whole);

  Floats reals = random_reals(20, -100, 100);
  std::ranges::copy(Floats{0.3F, 0, -0.9F}, reals.begin());
  check_cast<int32_t>(reals);
  check_cast<double>(reals);
  check_cast<bool>(reals);

  const std::vector<bool> truths = tabulated(20, [](size_t i) { return i % 3 == 0; });
  check_cast<float>(truths);
  check_cast<int32_t>(truths);
}

TEST(Operators, DivisionFloorsUnlessItIsAskedToTruncate) {
  Builder k(kInt);
  const Tensor a = k.placeholder({5});
  const Tensor b = k.compute({6, 5}, [&](const Expr& row, const Expr& i) {
    const std::vector<Expr> rows{(i - 2) / 5, (i - 2) % 5,       a(i) / 3,
                                 a(i) % 3,    truncdiv(a(i), 3), truncmod(a(i), 3)};
    for (size_t r = 0; r < rows.size(); ++r) k.if_(row == r, [&] { k.return_(rows[r]); });
    return 0;
  });
  EXPECT_THAT(
      output<int32_t>(k.function("divide", {a, b}), {Buffer(Ints{-7, -3, -1, 0, 7})}, {6, 5}),
      ElementsAre(-1, -1, 0, 0, 0, 3, 4, 0, 1, 2, -3, -1, -1, 0, 2, 2, 0, 2, 0, 1, -2, -1, 0, 0, 2,
                  -1, 0, -1, 0, 1));
}

TEST(Operators, ComparisonsAndLogicMatchTheHosts) {
  Builder k(kInt);
  const Tensor a = k.placeholder({3});
  const auto bits = [](const auto& x, const auto& y) {
    return (1 * (x < y)) + (2 * (x <= y)) + (4 * (x > y)) + (8 * (x >= y)) + (16 * (x == y)) +
           (32 * (x != y)) + (64 * (x > 0 && y > 0)) + (128 * (x > 0 || !(y > 0)));
  };
  const Tensor b =
      k.compute({3, 3}, [&](const Expr& i, const Expr& j) { return bits(a(i), a(j)); });
  const Ints values{-1, 0, 2};
  EXPECT_EQ(output<int32_t>(k.function("compare", {a, b}), {Buffer(values)}, {3, 3}),
            tabulated(9, [&](size_t i) { return bits(values[i / 3], values[i % 3]); }));
}

TEST(Operators, FixedPointKeepsItsFraction) {
  Builder k;
  const Tensor a = k.placeholder({3}, Int(8));
  const Tensor fixed = k.copy(a, Fixed(24, 10));
  const Tensor back = k.copy(fixed, Int(8));
  const Tensor chosen = k.compute(
      {3}, [&](const Expr& i) { return select(a(i) > 0, 4, cast(Fixed(24, 10), 1.75)); }, float32);
  const Buffer round_trip = poisoned(Int(8), {3});
  const Buffer input(std::vector<int8_t>{3, -2, 100});
  EXPECT_THAT(output<float>(k.function("fixed", {a, back, chosen}), {input, round_trip}, {3}),
              ElementsAre(4, 1.75, 4));
  EXPECT_THAT(round_trip.to_int64(), ElementsAre(3, -2, 100));
}

TEST(Subscripts, AGuardedReadPads) {
  Builder k(kInt);
  const Expr n = k.var("n");
  const Tensor a = k.placeholder({n});
  const Tensor b =
      k.compute({n + 2}, [&](const Expr& i) { return select(i >= 1 && i <= n, a(i - 1), -1); });
  const Kernel pad = compiled(k.function("pad", {a, b}));
  EXPECT_THAT(output<int32_t>(pad, {Buffer(Ints{4, 5, 6})}, {5}), ElementsAre(-1, 4, 5, 6, -1));
  EXPECT_THAT(output<int32_t>(pad, {Buffer(Ints{})}, {2}), ElementsAre(-1, -1));
}

TEST(Subscripts, AnExtentThatWouldBeNegativeIsZero) {
  Builder k(kInt);
  const Tensor a = k.placeholder({k.var("n")});
  const Tensor b = k.compute({k.var("n") - 2}, [&](const Expr& i) { return a(i + 2) - a(i); });
  const Kernel difference = compiled(k.function("difference", {a, b}));
  EXPECT_THAT(output<int32_t>(difference, {Buffer(Ints{1, 2, 4, 8})}, {2}), ElementsAre(3, 6));
  EXPECT_THAT(output<int32_t>(difference, {Buffer(Ints{1})}, {0}), ElementsAre());
}

TEST(Subscripts, ASizeMayBeOnlyAPartOfAnExtent) {
  Builder k(kInt);
  const Expr n = k.var("n");
  const Tensor a = k.placeholder({2 * n});
  k.mutate({n}, [&](const Expr& i) { a(2 * i) += a((2 * i) + 1); });
  const Buffer pairs(Ints{1, 2, 3, 4});
  compiled(k.function("pairs", {a}))({pairs});
  EXPECT_THAT(contents<int32_t>(pairs), ElementsAre(3, 2, 7, 4));
}

TEST(Subscripts, WhatDependsOnSizesIsCheckedAtTheCall) {
  Builder k(kInt);
  const Tensor a = k.placeholder({k.var("n")}, "A");
  const Kernel head =
      compiled(k.function("head", {a, k.compute({3}, [&](const Expr& i) { return a(i); })}));
  EXPECT_THAT(output<int32_t>(head, {Buffer(Ints{1, 2, 3, 4})}, {3}), ElementsAre(1, 2, 3));
  expect_error("reads past the end of `A`", [&] { head.run({Buffer(Ints{1, 2})}); });
}

TEST(Subscripts, WhatDependsOnDataIsCheckedAsTheKernelRuns) {
  Builder k(kInt);
  const Tensor a = k.placeholder({4});
  const Tensor at = k.placeholder({3});
  const Kernel take = compiled(
      k.function("take", {a, at, k.compute({3}, [&](const Expr& i) { return a(at(i)); })}));
  const Buffer table(Ints{10, 11, 12, 13});
  EXPECT_THAT(output<int32_t>(take, {table, Buffer(Ints{3, 0, 3})}, {3}), ElementsAre(13, 10, 13));
  expect_error("out of range", [&] { take.run({table, Buffer(Ints{0, 4, 0})}); });
  expect_error("out of range", [&] { take.run({table, Buffer(Ints{0, -1, 0})}); });
}

TEST(Subscripts, AReadThatDataGuardsIsNotRefused) {
  Builder k(kInt);
  const Tensor a = k.placeholder({3});
  const Tensor b = k.compute({3}, [&](const Expr& i) { return select(a(i) > 0, a(i + 1), 0); });
  const Kernel next = compiled(k.function("next", {a, b}));
  EXPECT_THAT(output<int32_t>(next, {Buffer(Ints{1, 2, 0})}, {3}), ElementsAre(2, 0, 0));
  expect_error("out of range", [&] { next.run({Buffer(Ints{1, 2, 3})}); });
}

TEST(Subscripts, FlatteningDividesByASize) {
  Builder k(kInt);
  const Expr m = k.var("m");
  const Expr n = k.var("n");
  const Tensor a = k.placeholder({m, n});
  const Tensor b = k.compute({m * n}, [&](const Expr& i) { return a(i % m, i / m); });
  // It is known to stay in bounds, and so is no gather.
  EXPECT_THAT(to_string(k.function("columns", {a, b})), testing::HasSubstr("input(i0%m, i0/m)"));
  EXPECT_THAT(
      output<int32_t>(k.function("columns", {a, b}), {Buffer(Ints{1, 2, 3, 4, 5, 6}, {2, 3})}, {6}),
      ElementsAre(1, 4, 2, 5, 3, 6));
}

}  // namespace
}  // namespace strop::dsl
