#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <vector>

#include "tests/checker/candidates.h"

namespace strop {
namespace {

constexpr int64_t kTerms = 100'000;

/// The dot product of each row of A with each row of B, in that many interleaved partial sums.
/// One term of one element can be made to count `times` times.
KernelCall dot_products(int64_t lanes, int64_t faulty_offset = -1, int64_t faulty_term = 0,
                        float times = 1) {
  return candidate([=](const Call& call) {
    const int64_t rows = call.sizes[0], terms = call.sizes[1], columns = call.sizes[2];
    for (int64_t offset = 0; offset < rows * columns; ++offset) {
      const float* a = call.tensor(0) + (offset / columns * terms);
      const float* b = call.tensor(1) + (offset % columns * terms);
      std::vector<float> partial(lanes);
      float* sums = partial.data();
      for (int64_t k = 0; k < terms; ++k) {
        const bool faulty = offset == faulty_offset && k == faulty_term;
        sums[k % lanes] += (faulty ? times : 1) * a[k] * b[k];
      }
      call.tensor(2)[offset] = std::accumulate(partial.begin(), partial.end(), 0.0F);
    }
  });
}

/// The parameter is the output's side. 2 is interpreted whole, and 6 goes through the filter.
class LongSum : public testing::TestWithParam<int64_t> {
 protected:
  Checker checker{parse("def f(float(M,K) A, float(N,K) B) -> (C) { C(m,n) +=! A(m,k) * B(n,k) }"),
                  {{"M", GetParam()}, {"N", GetParam()}, {"K", kTerms}}};
};

TEST_P(LongSum, PassesInAnyOrder) {
  for (const int64_t lanes : {1, 16, 1000}) {
    const Verdict verdict = checker.check(dot_products(lanes), Rigor::Thorough);
    EXPECT_THAT(verdict, passes()) << lanes << " lanes";
    EXPECT_GT(verdict.worst_error, 0);
    EXPECT_LT(verdict.worst_error, 0.5);
  }
}

TEST_P(LongSum, OneDroppedOrDoubledTermIsCaughtInEveryElement) {
  const int64_t side = GetParam();
  for (int64_t offset = 0; offset < side * side; ++offset) {
    const int64_t term = (kTerms - 1 + (offset * 7919)) % kTerms;
    EXPECT_THAT(
        checker.check(dot_products(16, offset, term, offset % 2 == 0 ? 0 : 2)),
        fails_with(fmt::format("on small integers, C[{}, {}] is", offset / side, offset % side)));
  }
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, LongSum, testing::Values(2, 6));

TEST(LargeOutput, TheTiledReferenceServesAwkwardSizes) {
  Checker checker(parse("def f(float(M,K) A, float(N,K) B) -> (C) { C(m,n) +=! A(m,k) * B(n,k) }"),
                  {{"M", 251}, {"N", 263}, {"K", 257}});
  EXPECT_THAT(checker.check(dot_products(1)), passes());
  EXPECT_THAT(checker.check(dot_products(1, (100 * 263) + 200, 256, 0)), fails_with("C[100, 200]"));
}

/// A layernorm that takes its variance over `padding` more lanes, which hold zeros.
KernelCall layernorm(int padding, int64_t skipped_offset = -1) {
  return candidate([=](const Call& call) {
    const int64_t rows = call.sizes[0], columns = call.sizes[1];
    const auto count = static_cast<float>(columns);
    for (int64_t row = 0; row < rows; ++row) {
      const float* x = call.tensor(0) + (row * columns);
      float* y = call.tensor(1) + (row * columns);
      const float mean = std::accumulate(x, x + columns, 0.0F) / count;
      float squares = static_cast<float>(padding) * mean * mean;
      for (int64_t c = 0; c < columns; ++c) squares += (x[c] - mean) * (x[c] - mean);
      const float scale = 1 / std::sqrt((squares / count) + 1e-5F);
      for (int64_t c = 0; c < columns; ++c) {
        if ((row * columns) + c != skipped_offset) y[c] = (x[c] - mean) * scale;
      }
    }
  });
}

class Layernorm : public testing::TestWithParam<std::pair<int64_t, int64_t>> {
 protected:
  Checker checker{parse(R"(def f(float(R,C) X) -> (Y) {
                             sum(r) +=! X(r,c)
                             squares(r) +=! t * t where t = X(r,c) - sum(r) / C
                             Y(r,c) = (X(r,c) - sum(r) / C) * rsqrt(squares(r) / C + 1e-5)
                           })"),
                  {{"R", GetParam().first}, {"C", GetParam().second}}};
};

TEST_P(Layernorm, OnePaddingLaneInTheVarianceIsCaught) {
  EXPECT_THAT(checker.check(layernorm(0), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(layernorm(1)), fails_with("Y["));
}

TEST_P(Layernorm, OneUnwrittenElementIsCaught) {
  EXPECT_THAT(checker.check(layernorm(0, GetParam().second + 3)),
              fails_with("Y[1, 3] was not written"));
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, Layernorm,
                         testing::Values(std::pair{2, 5}, std::pair{128, 4095}));

class RowMaximum : public testing::Test {
 protected:
  static KernelCall folding(float start, float (*maximum)(float, float)) {
    return candidate([=](const Call& call) {
      for (int64_t row = 0; row < 64; ++row) {
        const float* x = call.tensor(0) + (row * 50);
        call.tensor(1)[row] = std::accumulate(x, x + 50, start, maximum);
      }
    });
  }

  static float keeping_nan(float a, float b) { return a > b || std::isnan(a) ? a : b; }
  static constexpr float kLowest = -std::numeric_limits<float>::infinity();

  Checker checker{parse("def f(float(64,50) X) -> (Y) { Y(r) max=! X(r,c) }"), {}};
};

TEST_F(RowMaximum, AStartOfZeroFailsOnNegativeData) {
  EXPECT_THAT(checker.check(folding(kLowest, keeping_nan), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(folding(0, keeping_nan), Rigor::Thorough),
              fails_with("on negative data, Y[0] is 0"));
}

TEST_F(RowMaximum, DroppingANanFailsOnExtremeValues) {
  EXPECT_THAT(checker.check(folding(kLowest, ::fmaxf), Rigor::Thorough),
              fails_with("expected nan"));
}

TEST(LongProduct, AMissingFactorIsCaught) {
  Checker checker(parse("def f(float(N) X) -> (Y) { Y *=! X(i) }"), {{"N", 1000}});
  const auto product = [](int64_t count) {
    return candidate([=](const Call& call) {
      *call.tensor(1) =
          std::accumulate(call.tensor(0), call.tensor(0) + count, 1.0F, std::multiplies());
    });
  };
  EXPECT_THAT(checker.check(product(1000), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(product(999)), fails_with("Y is"));
}

constexpr int64_t kManyElements = 1'500'000;

template <typename Function>
KernelCall elementwise(Function function) {
  return candidate([=](const Call& call) {
    std::transform(call.tensor(0), call.tensor(0) + call.sizes[0], call.tensor(1), function);
  });
}

TEST(LargeOutput, TheInterpreterOverrulesTheFilter) {
  // In double precision the floor is 1 where a float32 reciprocal makes it 0.
  Checker checker(parse("def f(float(N) X) -> (Y) { Y(i) = floor(X(i) * 41 / 41) }"),
                  {{"N", kManyElements}});
  EXPECT_THAT(checker.check(elementwise([](float x) { return std::floor(x * 41 * (1 / 41.0F)); })),
              passes());
}

TEST(LargeOutput, Float32OverflowIsPartOfTheRightAnswer) {
  Checker checker(parse("def f(float(N) X) -> (Y) { Y(i) = t / (t + 1) where t = exp(X(i) * 20) }"),
                  {{"N", kManyElements}});
  const auto logistic = [](float x) { return std::exp(x * 20) / (std::exp(x * 20) + 1); };
  EXPECT_THAT(checker.check(elementwise(logistic)), passes());
}

TEST(LargeOutput, ASloppyBuiltInIsCaught) {
  Checker checker(parse("def f(float(N) X) -> (Y) { Y(i) = exp(X(i)) }"),
                  {{"N", 2 * kManyElements}});
  EXPECT_THAT(checker.check(elementwise([](float x) { return std::exp(x); })), passes());
  EXPECT_THAT(checker.check(elementwise([](float x) { return std::exp(x) * 1.000002F; })),
              fails_with("Y["));
}

}  // namespace
}  // namespace strop
