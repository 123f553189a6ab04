// Odd widths, fixed point and 16-bit floats.
#include <bit>
#include <cmath>

#include "tests/checker/candidates.h"
#include "tests/program_builder.h"

namespace strop::build {
namespace {

/// `Y(i) = function(X(i))`.
template <typename Function>
Checker checker_for(const std::string& type, int64_t size, Function function) {
  Builder builder;
  const Handle x = builder.input("X", parse_type(type).value(), {size});
  const Axis i = builder.axis("i", size);
  const Expr value = function(x(i.var));
  const Handle y = builder.output("Y", value->type, {size});
  return {builder.finish({.results = {y.id}, .axes = {i}, .values = {value}}), {}};
}

template <typename From, typename To, typename Function>
KernelCall mapping(int64_t size, Function function) {
  return candidate([=](const Call& call) {
    for (int64_t i = 0; i < size; ++i) {
      call.tensor<To>(1)[i] = static_cast<To>(function(call.tensor<From>(0)[i]));
    }
  });
}

int extend13(int bits) { return ((bits & 0x1FFF) ^ 0x1000) - 0x1000; }

TEST(OddWidths, AResultMustWrapAndFillItsBytes) {
  Checker checker = checker_for("int13", 100, [](const Expr& x) { return x + x; });
  const auto check = [&](auto function) {
    return checker.check(mapping<int16_t, int16_t>(100, function));
  };
  EXPECT_THAT(check([](int x) { return extend13(x + x); }), passes());
  EXPECT_THAT(check([](int x) { return x + x; }), fails_with("stray bits"));
  EXPECT_THAT(check([](int x) { return std::clamp(x + x, -4096, 4095); }), fails_with("Y["));
}

TEST(OddWidths, TheSpareBitsOfAnInputMustBeIgnored) {
  Checker checker = checker_for("int13", 100, [](const Expr& x) { return cast(kInt, x); });
  EXPECT_THAT(checker.check(mapping<int16_t, int32_t>(100, extend13), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(mapping<int16_t, int32_t>(100, std::identity()), Rigor::Thorough),
              fails_with("on data with extreme values"));
}

TEST(OddWidths, TheTopBitOfAWideUnsignedNumberIsTried) {
  Checker checker = checker_for("uint59", 50, [](const Expr& x) { return cast(Type::int64(), x); });
  const auto keeping = [](int bits) {
    return mapping<uint64_t, int64_t>(50,
                                      [=](uint64_t x) { return x & ((uint64_t{1} << bits) - 1); });
  };
  EXPECT_THAT(checker.check(keeping(59), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(keeping(58)), fails_with("Y["));
}

TEST(FixedPoint, DroppedFractionBitsMustRoundDown) {
  const Type coarse = parse_type("fixed16_2").value();
  Checker checker = checker_for("fixed16_6", 100, [&](const Expr& x) { return cast(coarse, x); });
  EXPECT_THAT(
      checker.check(mapping<int16_t, int16_t>(100, [](int x) { return x >> 4; }), Rigor::Thorough),
      passes());
  EXPECT_THAT(checker.check(mapping<int16_t, int16_t>(100, [](int x) { return x / 16; })),
              fails_with("(raw -"));
}

float from_brain(uint16_t bits) { return std::bit_cast<float>(uint32_t{bits} << 16); }

uint16_t to_brain(float value) {
  const auto bits = std::bit_cast<uint32_t>(value);
  return std::isnan(value) ? 0x7FC0 : (bits + 0x7FFF + ((bits >> 16) & 1)) >> 16;
}

/// The parameter is the size. The larger goes through a plain run.
class Halves : public testing::TestWithParam<int64_t> {
 protected:
  int64_t size = GetParam();
};

TEST_P(Halves, AFewUnitsInTheLastPlaceAreCaught) {
  Checker checker = checker_for("bfloat16", size, [](const Expr& x) { return x * x + x; });
  const auto off_by = [&](int units) {
    return mapping<uint16_t, uint16_t>(size, [=](uint16_t bits) {
      const float x = from_brain(bits), y = from_brain(to_brain(x * x)) + x;
      return to_brain(y) + (y != std::trunc(y) ? units : 0);
    });
  };
  EXPECT_THAT(checker.check(off_by(0)), passes());
  EXPECT_THAT(checker.check(off_by(3)), fails_with("on continuous data, Y["));
}

TEST_P(Halves, ARoundTripThroughANarrowerFloatStillRounds) {
  Checker checker = checker_for(
      "float32", size, [](const Expr& x) { return cast(kFloat, cast(Type::bfloat16(), x)) - x; });
  const auto losing = [&](auto narrow) {
    return mapping<float, float>(size, [=](float x) { return from_brain(narrow(x)) - x; });
  };
  EXPECT_THAT(checker.check(losing(to_brain)), passes());
  EXPECT_THAT(checker.check(losing([](float x) { return std::bit_cast<uint32_t>(x) >> 16; })),
              fails_with("Y["));
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, Halves, testing::Values(300, 850'000));

TEST(Float16, UnwrittenElementsAndStrayWritesAreCaught) {
  Checker checker = checker_for("float16", 40, [](const Expr& x) { return unary(Op::Neg, x); });
  const auto negating = [](int64_t count) {
    return mapping<uint16_t, uint16_t>(count, [](int bits) { return bits ^ 0x8000; });
  };
  EXPECT_THAT(checker.check(negating(40), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(negating(39)), fails_with("Y[39] was not written"));
  EXPECT_THAT(checker.check(negating(41)), fails_with("past the end of `Y`"));
}

TEST(BFloat16, OneDroppedTermOfASumIsCaughtPastItsExactIntegers) {
  for (const int64_t terms : {100, 3000}) {
    Checker checker(parse("def f(bfloat16(4,K) X) -> (Y) { Y(r) +=! X(r,k) }"), {{"K", terms}});
    const auto summing = [&](int64_t count) {
      return candidate([=](const Call& call) {
        for (int row = 0; row < 4; ++row) {
          uint16_t sum = 0;
          for (int64_t k = 0; k < count; ++k) {
            sum =
                to_brain(from_brain(sum) + from_brain(call.tensor<uint16_t>(0)[(row * terms) + k]));
          }
          call.tensor<uint16_t>(1)[row] = sum;
        }
      });
    };
    EXPECT_THAT(checker.check(summing(terms), Rigor::Thorough), passes());
    EXPECT_THAT(checker.check(summing(terms - 1)), fails_with("on small integers, Y[0]"));
  }
}

}  // namespace
}  // namespace strop::build
