#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <random>

#include "tests/interp/evaluate.h"

namespace strop {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Gt;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kRoundoff = 0x1p-24;

bool admits_real(const Estimate& expected, double actual) {
  return admits(Type::float32(), expected, {.real = actual});
}

std::vector<float> uniform(size_t count, float low, float high) {
  std::mt19937 random(1);
  std::vector<float> values(count);
  for (float& value : values) value = std::uniform_real_distribution(low, high)(random);
  return values;
}

Array to_array(const std::vector<float>& values) { return floats({values.begin(), values.end()}); }

float sum_in_lanes(const std::vector<float>& terms, size_t lanes) {
  std::vector<float> partial(lanes);
  for (size_t i = 0; i < terms.size(); ++i) partial[i % lanes] += terms[i];
  return std::accumulate(partial.begin(), partial.end(), 0.0F);
}

TEST(ErrorBound, IsZeroWhenNothingRounds) {
  EXPECT_THAT(errors(on_vector("Y(i) = max(X(i) * X(i) - 0.25, 1.0) / 4", floats({-3, 0, 1.5}))),
              Each(0));
  EXPECT_THAT(errors(on_vector("Y +=! X(i)", floats(std::vector(100'000, 7.0)))), ElementsAre(0));
}

TEST(ErrorBound, IsNotZeroWhenSomeOrderOfASumRounds) {
  const Estimate sum = on_vector("Y +=! X(i)", floats({-0x1p24, 0x1p24, 1})).at(0);
  EXPECT_EQ(sum.real, 1);
  EXPECT_TRUE(admits_real(sum, 0));
}

TEST(ErrorBound, OfOneRoundingIsOneRoundoff) {
  const Estimate y = on_vector("Y(i) = X(i) * 0.1", floats({3})).at(0);
  EXPECT_NEAR(y.error / y.real, kRoundoff, kRoundoff / 100);
}

TEST(ErrorBound, FollowsTheType) {
  const Estimate y = on_vector("Y(i) = X(i) * 0.1", reals(Type::float64(), {1}, {3})).at(0);
  EXPECT_THAT(y.error, testing::AllOf(Gt(0), testing::Lt(1e-16)));
}

TEST(ErrorBound, AllowsAReciprocalInPlaceOfADivision) {
  ASSERT_NE(41.0F * (1 / 41.0F), 1.0F);
  EXPECT_TRUE(admits_real(on_vector("Y(i) = X(i) / 41", floats({41})).at(0), 41.0F * (1 / 41.0F)));
}

TEST(ErrorBound, CoversCancellationWithAndWithoutFma) {
  const float x = 1 + 0x1p-12F;
  const Estimate y = on_vector("Y(i) = X(i) * X(i) - 1", floats({x})).at(0);
  EXPECT_TRUE(admits_real(y, 0x1p-11));
  EXPECT_TRUE(admits_real(y, 0x1p-11 + 0x1p-24));
  EXPECT_FALSE(admits_real(y, 0x1p-11 + 0x1p-22));
}

TEST(ErrorBound, AllowsBothSidesOfAJumpOnlyWhenTheErrorReachesIt) {
  const Array x = floats({41, 50});
  for (const char* statement :
       {"Y(i) = floor(X(i) / 41)", "Y(i) = float(int32(X(i) / 41))",
        "Y(i) = X(i) / 41 >= 1 ? 1.0 : 0.0", "Y(i) = X(i) > 0 && !(X(i) / 41 < 1) ? 1.0 : 0.0"}) {
    const std::vector<Estimate> y = on_vector(statement, x);
    EXPECT_TRUE(admits_real(y[0], 0) && admits_real(y[0], 1)) << statement;
    EXPECT_FALSE(admits_real(y[0], 3)) << statement;
    EXPECT_TRUE(y[1].is_exact() && y[1].real == 1) << statement;
  }
}

TEST(ErrorBound, ACertainOperandSettlesADoubtfulCondition) {
  EXPECT_THAT(errors(on_vector("Y(i) = X(i) / 41 >= 1 || X(i) > 0", floats({41}))), Each(0));
}

TEST(ErrorBound, CarriesDoubtThroughIntegerArithmetic) {
  const Estimate y = on_vector("Y(i) = int32(X(i) / 41) * 10 + 5", floats({41})).at(0);
  EXPECT_EQ(y.integer, 15);
  EXPECT_EQ(y.error, 10);
}

TEST(ErrorBound, OverflowsWhereFloat32Does) {
  const Array x = floats({-kInfinity, -200, kInfinity});
  const std::vector<Estimate> y = on_vector("Y(i) = 1 / (1 + exp(-X(i)))", x);
  EXPECT_TRUE(admits_real(y[0], 0) && admits_real(y[1], 0) && admits_real(y[2], 1));
  EXPECT_FALSE(admits_real(y[1], std::nan("")));
  EXPECT_THAT(real_values(on_vector("Y(i) = exp(X(i))", floats({200}))), ElementsAre(kInfinity));
}

TEST(ErrorBound, AllowsUnderflowToZero) {
  EXPECT_TRUE(admits_real(on_vector("Y(i) = X(i) * X(i)", floats({1e-30})).at(0), 0));
}

TEST(ErrorBound, DemandsNanOnlyIfEveryOrderGivesIt) {
  const Estimate nan = on_vector("Y +=! X(i)", floats({kInfinity, 1, -kInfinity})).at(0);
  EXPECT_TRUE(admits_real(nan, std::nan("")));
  EXPECT_FALSE(admits_real(nan, 1));

  const Estimate sum = on_vector("Y +=! X(i)", floats({3e38, -3e38, 3e38})).at(0);
  EXPECT_TRUE(admits_real(sum, 3e38F) && admits_real(sum, kInfinity));
  const Estimate product = on_vector("Y *=! X(i)", floats({0, 1e30, 1e30})).at(0);
  EXPECT_TRUE(admits_real(product, 0) && admits_real(product, std::nan("")));
}

TEST(ErrorBound, OfAProductCoversAnyOrderAndNoMissingFactor) {
  const std::vector<float> x = uniform(1000, 0.9F, 1.1F);
  const Estimate y = on_vector("Y *=! X(i)", to_array(x)).at(0);
  EXPECT_TRUE(admits_real(y, std::accumulate(x.begin(), x.end(), 1.0F, std::multiplies())));
  EXPECT_TRUE(admits_real(y, std::accumulate(x.rbegin(), x.rend(), 1.0F, std::multiplies())));
  EXPECT_FALSE(admits_real(y, std::accumulate(x.begin() + 1, x.end(), 1.0F, std::multiplies())));
}

TEST(TensorCoresBound, WidensOnlySumsOfWhatTheyCouldMultiply) {
  const NamedArrays inputs{{"X", to_array(uniform(4096, 0.5, 1))}};
  const auto bound = [&](const std::string& term, SumRounding rounding) {
    const Program program = parse("def f(float(4096) X) -> (Y) { Y +=! " + term + " }");
    Interpreter interpreter(program, {}, inputs, SumBound::Statistical, rounding);
    const Estimate sum = interpreter.element(last_output(program), 0);
    return sum.error / sum.real;
  };
  const std::string square = "tf32(X(i)) * tf32(X(i))";
  EXPECT_NEAR(bound(square, SumRounding::TensorCores), 2 * 4096 * 0x1p-24, 1e-9);
  EXPECT_LT(bound(square, SumRounding::Nearest), 1024 * 0x1p-24);
  EXPECT_LT(bound("X(i) * X(i)", SumRounding::TensorCores), 1024 * 0x1p-24);
}

TEST(StatisticalBound, IsFarTighterThanTheRigorousOne) {
  const Array x = to_array(uniform(100'000, 0, 1));
  EXPECT_LT(on_vector("Y +=! X(i)", x, SumBound::Statistical).at(0).error,
            on_vector("Y +=! X(i)", x, SumBound::Rigorous).at(0).error / 20);
}

TEST(StatisticalBound, HoldsEvenWhenRoundingIsBiased) {
  std::vector<float> squares = uniform(1'000'000, -1, 1);
  for (float& term : squares) term *= term;
  std::vector<float> clamped = uniform(100'000, 0, 1);
  for (float& term : clamped) term = std::min(term, 0.1F);

  for (const std::vector<float>& terms : {squares, clamped, std::vector(100'000, 0.7F)}) {
    const Estimate y = on_vector("Y +=! X(i)", to_array(terms), SumBound::Statistical).at(0);
    for (const size_t lanes : {1, 2, 16, 1024}) {
      EXPECT_TRUE(admits_real(y, sum_in_lanes(terms, lanes))) << lanes << " lanes";
    }
    EXPECT_TRUE(admits_real(y, std::accumulate(terms.rbegin(), terms.rend(), 0.0F)));
  }
}

struct SingleFunction {
  const char* call;  ///< Of `t`.
  float (*function)(float);
};

TEST(ErrorBound, CoversTheCLibraryOnInexactArguments) {
  const std::vector<SingleFunction> functions{
      {"acos(t)", ::acosf},
      {"atanh(t)", ::atanhf},
      {"cos(t)", ::cosf},
      {"cosh(t)", ::coshf},
      {"erfc(t)", ::erfcf},
      {"exp(t)", ::expf},
      {"lgamma(t)", ::lgammaf},
      {"log(t)", ::logf},
      {"round(t)", ::roundf},
      {"sqrt(t)", ::sqrtf},
      {"tan(t)", ::tanf},
      {"tgamma(t)", ::tgammaf},
      {"atan2(t, -1.0)", [](float t) { return std::atan2(t, -1.0F); }},
      {"fmod(t, 0.5)", [](float t) { return std::fmod(t, 0.5F); }},
      {"remainder(t, 2.0)", [](float t) { return std::remainder(t, 2.0F); }},
      {"pow(-2.0, t)", [](float t) { return std::pow(-2.0F, t); }},
      {"pow(t, -2.0)", [](float t) { return std::pow(t, -2.0F); }},
  };
  // Multiples of 41 put `t` within an error of the poles and jumps at whole numbers.
  std::vector<float> x = uniform(500, -200, 200);
  for (int whole = -5; whole <= 5; ++whole) x.push_back(41.0F * static_cast<float>(whole));

  for (const auto& [call, function] : functions) {
    const auto y = on_vector(std::string("Y(i) = ") + call + " where t = X(i) / 41", to_array(x));
    for (size_t i = 0; i < x.size(); ++i) {
      EXPECT_TRUE(admits_real(y[i], function(x[i] / 41))) << call << " at " << x[i];
      EXPECT_TRUE(admits_real(y[i], function(x[i] * (1 / 41.0F)))) << call << " at " << x[i];
    }
  }
}

TEST(ErrorBound, OfABuiltInIsAFewUlp) {
  const Estimate y = on_vector("Y(i) = exp(X(i))", floats({1})).at(0);
  EXPECT_TRUE(admits_real(y, 2.718281828 + (4 * 0x1p-22)));
  EXPECT_FALSE(admits_real(y, 2.718281828 + (8 * 0x1p-22)));
}

}  // namespace
}  // namespace strop
