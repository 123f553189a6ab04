#include "core/ir/index.h"

#include <gmock/gmock.h>

#include <array>
#include <functional>
#include <random>

#include "core/ir/facts.h"
#include "core/ir/print.h"
#include "core/support/error.h"
#include "core/support/integers.h"

namespace strop {
namespace {

using Point = std::array<int64_t, 3>;

constexpr Var kI{0};
constexpr Var kJ{1};
constexpr Var kN{2};

std::string text(const Index& index) { return to_string(index, {"i", "j", "N"}); }

int64_t value_at(const Index& index, const Point& point) {
  return evaluate(index, [&](Var var) { return point[static_cast<size_t>(var)]; });
}

/// An index beside the plain arithmetic that it was built from.
struct Sample {
  Index index;
  std::function<int64_t(const Point&)> direct;
};

Sample random_index(std::mt19937& random, int depth) {
  if (depth == 0) {
    const size_t pick = random() % 4;
    const int64_t constant = static_cast<int64_t>(random() % 15) - 7;
    if (pick == 3) return {constant, [=](const Point&) { return constant; }};
    return {static_cast<Var>(pick), [=](const Point& point) { return point[pick]; }};
  }
  const Sample a = random_index(random, depth - 1);
  const Sample b = random_index(random, static_cast<int>(random() % depth));
  const auto small = static_cast<int64_t>(1 + (random() % 6));
  const Sample divisor =
      random() % 4 == 0 ? Sample{Index(kN) + 1, [](const Point& point) { return point[2] + 1; }}
                        : Sample{small, [=](const Point&) { return small; }};
  const auto apply = [&](const Sample& other, auto operation) {
    return Sample{operation(a.index, other.index), [=](const Point& point) {
                    return operation(a.direct(point), other.direct(point));
                  }};
  };
  using std::max;
  using std::min;
  switch (random() % 8) {
    case 0: return apply(b, std::plus());
    case 1: return apply(b, std::minus());
    case 2: return apply(b, std::multiplies());
    case 3: return apply(divisor, std::multiplies());
    case 4: return apply(divisor, [](const auto& x, const auto& y) { return floor_div(x, y); });
    case 5: return apply(divisor, [](const auto& x, const auto& y) { return floor_mod(x, y); });
    case 6: return apply(b, [](const auto& x, const auto& y) { return min(x, y); });
    default: return apply(b, [](const auto& x, const auto& y) { return max(x, y); });
  }
}

/// Every point with -3 <= i <= 6, 0 <= j <= 4 and 0 <= N <= 5.
std::vector<Point> grid() {
  std::vector<Point> points;
  for (int64_t k = 0; k < 300; ++k) points.push_back({(k % 10) - 3, k / 10 % 5, k / 50});
  return points;
}

Facts grid_facts() {
  Facts facts;
  facts.assume_range(kI, -3, 7);
  facts.assume_range(kJ, 0, 5);
  facts.assume_range(kN, 0, 6);
  return facts;
}

TEST(Index, EqualAffineExpressionsCompareEqual) {
  const Index i = kI;
  EXPECT_EQ((i + 1) * 4 - i, i * 3 + 4);
  EXPECT_EQ((i * kN) * kJ, (Index(kJ) * i) * kN);
  EXPECT_EQ(floor_div(i * 8 + 3, 4), i * 2);
  EXPECT_EQ(floor_mod(i * 8 + 7, 4), 3);
  EXPECT_EQ(min(i + 2, i + 5), i + 2);
}

TEST(Index, PrintsAsPeopleWriteIt) {
  EXPECT_EQ(text(min(6, Index(kN) - Index(kI) * 6)), "min(6, N - 6*i)");
  EXPECT_EQ(text(floor_div(Index(kI) + 1, 4) * 3 - 2), "3*((i + 1)/4) - 2");
}

TEST(Index, RefusesToOverflow) { EXPECT_THROW(Index(kI) * INT64_MAX * 2, InputError); }

TEST(Index, NormalFormKeepsTheValue) {
  std::mt19937 random(1);
  for (int n = 0; n < 400; ++n) {
    const Sample sample = random_index(random, 3);
    for (const Point& point : grid()) {
      ASSERT_EQ(value_at(sample.index, point), sample.direct(point)) << text(sample.index);
    }
  }
}

TEST(Facts, BoundsAndSimplificationsHoldWhereverTheFactsDo) {
  std::mt19937 random(2);
  for (int n = 0; n < 1500; ++n) {
    const Index assumed = random_index(random, 2).index;
    const Index index = random_index(random, 3).index + (assumed * (n % 3 - 1));
    Facts facts = grid_facts();
    facts.assume(assumed);
    const auto [low, high] = facts.bounds(index);
    const Index simplified = facts.simplify(index);
    SCOPED_TRACE(text(index) + " given 0 <= " + text(assumed));
    for (const Point& point : grid()) {
      if (value_at(assumed, point) < 0) continue;
      const int64_t value = value_at(index, point);
      ASSERT_TRUE(low.value_or(value) <= value && value <= high.value_or(value));
      ASSERT_EQ(value_at(simplified, point), value) << text(simplified);
    }
  }
}

TEST(Facts, RangesEncloseEveryValue) {
  std::mt19937 random(3);
  int bounded = 0;
  for (int n = 0; n < 500; ++n) {
    const Index index = random_index(random, 3).index;
    const std::optional<Range> range = range_over(index, {{kJ, {0, kN}}}, grid_facts());
    if (!range) continue;
    ++bounded;
    for (const Point& point : grid()) {
      if (point[1] > point[2]) continue;
      ASSERT_LE(value_at(range->low, point), value_at(index, point)) << text(index);
      ASSERT_GE(value_at(range->high, point), value_at(index, point)) << text(index);
    }
  }
  EXPECT_GT(bounded, 400);
}

TEST(Facts, ProveThatATileStaysInsideItsMatrix) {
  Facts facts;
  facts.assume_range(kI, 0, ceil_div(kN, 6));
  facts.assume_range(kJ, 0, min(6, Index(kN) - Index(kI) * 6));
  const Index row = Index(kI) * 6 + kJ;
  EXPECT_TRUE(facts.proves(Index(kN) - 1 - row));
  EXPECT_FALSE(facts.proves(Index(kN) - 2 - row));
}

TEST(Facts, RejoinAFusedLoop) {
  const Index offset = floor_div(kI, kN) * kN + floor_mod(kI, kN);
  Facts facts;
  EXPECT_EQ(facts.simplify(offset), offset) << "it is 0, and not i, where N is 0";
  facts.assume(Index(kN) - 1);
  EXPECT_EQ(facts.simplify(offset), kI);
}

}  // namespace
}  // namespace strop
