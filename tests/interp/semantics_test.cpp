#include <gmock/gmock.h>

#include <limits>

#include "core/support/error.h"
#include "tests/interp/evaluate.h"

namespace strop {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::ThrowsMessage;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int64_t kLowest = std::numeric_limits<int64_t>::min();
constexpr int64_t kHighest = std::numeric_limits<int64_t>::max();

constexpr const char* kMatmul =
    "def f(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }";

TEST(Interpreter, MultipliesMatrices) {
  const NamedArrays inputs{{"A", reals(Type::float32(), {2, 3}, {1, 2, 3, 4, 5, 6})},
                           {"B", reals(Type::float32(), {3, 2}, {7, 8, 9, 10, 11, 12})}};
  const Array c = interpret(parse(kMatmul), {{"M", 2}, {"K", 3}, {"N", 2}}, inputs).at("C");
  EXPECT_THAT(c.shape(), ElementsAre(2, 2));
  EXPECT_THAT((std::vector{c.real(0), c.real(1), c.real(2), c.real(3)}),
              ElementsAre(58, 64, 139, 154));
}

TEST(Interpreter, AnEmptyFoldGivesItsIdentity) {
  EXPECT_THAT(real_values(on_vector("Y +=! X(i)", floats({}))), ElementsAre(0));
  EXPECT_THAT(real_values(on_vector("Y *=! X(i)", floats({}))), ElementsAre(1));
  EXPECT_THAT(real_values(on_vector("Y max=! X(i)", floats({}))), ElementsAre(-kInfinity));
  EXPECT_THAT(integer_values(on_vector("Y max=! X(i)", integers("int8", {}))), ElementsAre(-128));
  EXPECT_THAT(integer_values(on_vector("Y min=! X(i)", integers("uint16", {}))),
              ElementsAre(65535));
}

TEST(Interpreter, FoldsIntoWhatTheCallerGave) {
  const auto y = estimates("def f(float(N) X) -> (Y) { Y += X(i) }", {{"N", 3}},
                           {{"X", floats({1, 2, 3})}, {"Y", reals(Type::float32(), {}, {100})}});
  EXPECT_THAT(real_values(y), ElementsAre(106));
}

TEST(Interpreter, KeepsAVarianceBesideALargeMean) {
  const auto y = on_vector(
      "sum +=! X(i)  squares +=! (X(i) - sum / N) * (X(i) - sum / N)"
      "Y(i) = (X(i) - sum / N) * rsqrt(squares / N)",
      floats({50000, 50002, 50004, 50006}));
  EXPECT_THAT(real_values(y), ElementsAre(DoubleNear(-1.34164, 1e-5), DoubleNear(-0.44721, 1e-5),
                                          DoubleNear(0.44721, 1e-5), DoubleNear(1.34164, 1e-5)));
}

TEST(Interpreter, IntegerDivisionFloors) {
  const Array x = integers("int32", {-2, -1, 0, 1, 2});
  EXPECT_THAT(integer_values(on_vector("Y(i) = X(i) / 5", x)), ElementsAre(-1, -1, 0, 0, 0));
  EXPECT_THAT(integer_values(on_vector("Y(i) = X(i) % 5", x)), ElementsAre(3, 4, 0, 1, 2));
  EXPECT_THAT(integer_values(on_vector("Y(i) = 7 / X(i)", x)), ElementsAre(-4, -7, 0, 7, 3));
  EXPECT_THAT(integer_values(on_vector("Y(i) = 7 % X(i)", x)), ElementsAre(-1, 0, 0, 0, 1));
}

TEST(Interpreter, AFloatRemainderHasTheDivisorsSign) {
  EXPECT_THAT(real_values(on_vector("Y(i) = 7.5 % X(i)", floats({2, -2}))), ElementsAre(1.5, -0.5));
}

TEST(Interpreter, IntegersWrapInTheirOwnType) {
  EXPECT_THAT(integer_values(on_vector("Y +=! X(i)", integers("int8", {100, 100}))),
              ElementsAre(-56));
  EXPECT_THAT(integer_values(on_vector("Y *=! X(i)", integers("uint8", {20, 13}))), ElementsAre(4));
  EXPECT_THAT(integer_values(on_vector("Y = X(0) / X(1)", integers("int64", {kLowest, -1}))),
              ElementsAre(kLowest));
}

TEST(Interpreter, SixtyFourBitIntegersKeepEveryBit) {
  EXPECT_THAT(integer_values(on_vector("Y +=! X(i)", integers("int64", {kHighest - 3, 2}))),
              ElementsAre(kHighest - 1));
  const Array x = integers("uint64", {-1, 2});
  EXPECT_THAT(integer_values(on_vector("Y = X(0) / X(1)", x)), ElementsAre(kHighest));
  EXPECT_THAT(integer_values(on_vector("Y min=! X(i)", x)), ElementsAre(2));
}

TEST(Interpreter, CastsToIntegersTruncateAndSaturate) {
  const Array x = floats({2.9, -2.9, 1e30, -kInfinity, kNan});
  EXPECT_THAT(integer_values(on_vector("Y(i) = int8(X(i))", x)), ElementsAre(2, -2, 127, -128, 0));
  EXPECT_THAT(integer_values(on_vector("Y(i) = int64(X(i))", x)),
              ElementsAre(2, -2, kHighest, kLowest, 0));
  EXPECT_THAT(integer_values(on_vector("Y(i) = uint64(X(i))", x)),
              ElementsAre(2, 0, UINT64_MAX, 0, 0));
  EXPECT_THAT(integer_values(on_vector("Y(i) = bool(X(i))", x)), Each(1));
}

TEST(Interpreter, MinAndMaxKeepNan) {
  const Array x = floats({1, kNan, 3});
  EXPECT_THAT(real_values(on_vector("Y max=! X(i)", x)), ElementsAre(IsNan()));
  EXPECT_THAT(real_values(on_vector("Y(i) = min(2.0, X(i))", x)), ElementsAre(1, IsNan(), 2));
  EXPECT_THAT(real_values(on_vector("Y(i) = fmin(2.0, X(i))", x)), ElementsAre(1, 2, 2));
}

TEST(Interpreter, AConditionGuardsARead) {
  EXPECT_THAT(
      real_values(on_vector("Y(i) = i >= 1 ? X(i-1) : 0.0 where i in 0:N", floats({5, 6, 7}))),
      ElementsAre(0, 5, 6));
}

TEST(Interpreter, ComputesOnlyWhatAnElementNeedsAndOnlyOnce) {
  const Program program = parse(kMatmul);
  const NamedArrays inputs{{"A", Array(Type::float32(), {512, 512})},
                           {"B", Array(Type::float32(), {512, 512})}};
  Interpreter interpreter(program, {{"M", 512}, {"K", 512}, {"N", 512}}, inputs);
  interpreter.element(last_output(program), 12345);
  interpreter.element(last_output(program), 12345);
  EXPECT_EQ(interpreter.steps(), 512 * 3);
}

TEST(Interpreter, AReadOutOfBoundsIsAnInternalError) {
  Program program = parse("def f(float(N) X) -> (Y) { Y(i) = X(i) }");
  Stage& stage = program.stages.at(0);
  stage.values[0] = map_indices(stage.values[0], [](const Index& index) { return index + 1; });
  EXPECT_THROW(interpret(program, {{"N", 2}}, {{"X", floats({1, 2})}}), InternalError);
}

TEST(Interpreter, RefusesInputsThatDoNotFit) {
  const Program program = parse("def f(float(N) X) -> (Y) { Y(i) = X(i) }");
  const auto run = [&](const NamedArrays& inputs) {
    return [&program, inputs] { interpret(program, {{"N", 2}}, inputs); };
  };
  EXPECT_THAT(run({}), ThrowsMessage<InputError>(HasSubstr("`X` is missing")));
  EXPECT_THAT(run({{"X", floats({1, 2, 3})}}),
              ThrowsMessage<InputError>(HasSubstr("must be float32(2), but it is float32(3)")));
  EXPECT_THAT(run({{"X", integers("int8", {1, 2})}}), ThrowsMessage<InputError>(HasSubstr("int8")));
}

}  // namespace
}  // namespace strop
