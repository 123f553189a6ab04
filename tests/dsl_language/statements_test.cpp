#include <algorithm>
#include <numeric>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

using testing::ElementsAre;

/// A kernel on one int32 vector, which it changes in place.
class InPlace : public testing::Test {
 protected:
  Ints after(const Ints& before) {
    const Buffer values(before);
    compiled(function())({values});
    return contents<int32_t>(values);
  }
  Function function() const { return k_.function("in_place", {a_}); }

  Builder k_{kInt};
  const Expr n_ = k_.var("n");
  const Tensor a_ = k_.placeholder({n_}, "A");
};

TEST_F(InPlace, AValueKeepsWhatWasReadSoThatASwapSwaps) {
  k_.mutate({n_ / 2}, [&](const Expr& i) {
    const auto kept = a_(i);
    a_(i) = a_(n_ - 1 - i);
    a_(n_ - 1 - i) = kept;
  });
  EXPECT_THAT(after({1, 2, 3, 4, 5}), ElementsAre(5, 4, 3, 2, 1));
}

TEST_F(InPlace, ASwapAlsoSwapsOutsideAnyBody) {
  const Expr kept = a_(0);
  a_(0) = a_(1);
  a_(1) = kept;
  EXPECT_THAT(after({1, 2, 3}), ElementsAre(2, 1, 3));
}

TEST_F(InPlace, AValueReadBeforeALoopDoesNotSeeItsStores) {
  const Expr first = a_(0);
  const Axis r = k_.reduce_axis(n_);
  const Expr total = sum(a_(r), r);
  k_.update(a_, [&](const Expr& i) { return a_(i) - first + (100 * total); });
  EXPECT_THAT(after({2, 3, 5}), ElementsAre(1000, 1001, 1003));
}

TEST_F(InPlace, UpdateSeesWhatItHasOverwritten) {
  k_.update(a_, [&](const Expr& i) {
    k_.if_(i == 0, [&] { k_.return_(a_(i)); });
    return a_(i - 1) + a_(i);
  });
  Ints values = random_digits(100);
  const Ints sums = after(values);
  std::partial_sum(values.begin(), values.end(), values.begin());
  EXPECT_EQ(sums, values);
}

TEST_F(InPlace, AReductionInAnUpdateSeesThatToo) {
  const Axis r = k_.reduce_axis(n_);
  k_.update(a_, [&](const Expr&) { return sum(a_(r), r); });
  EXPECT_THAT(after({1, 2, 3}), ElementsAre(6, 11, 20));
}

TEST_F(InPlace, EachWriteIsAStageWithANumberedVersion) {
  k_.update(a_, [&](const Expr& i) { return i; });
  k_.update(a_, [&](const Expr& i) { return a_(i) + 100; });
  const Schedule schedule = Schedule::naive(function())
                                .split("i0", 6, "o", "i")
                                .split("i", 4, "io", "ii")
                                .vectorize("ii")
                                .parallel("o");
  EXPECT_THAT(schedule.stages(), ElementsAre("A.1", "A"));
  EXPECT_EQ(output<int32_t>(compiled(schedule), {}, {24}),
            tabulated(24, [](size_t i) { return static_cast<int32_t>(i + 100); }));
}

TEST_F(InPlace, InsertionSortRunsAWhileInAFor) {
  k_.for_(1, n_, [&](const Expr& i) {
    const Expr key = a_(i);
    Local j = k_.local(i);
    k_.while_([&] { return j > 0 && a_(j - 1) > key; },
              [&] {
                a_(j) = a_(j - 1);
                j -= 1;
              });
    a_(j) = key;
  });
  Ints values = random_digits(50);
  const Ints sorted = after(values);
  std::ranges::sort(values);
  EXPECT_EQ(sorted, values);
  EXPECT_THAT(after({}), ElementsAre());
}

TEST_F(InPlace, ABreakReallyStopsItsLoop) {
  k_.for_(0, INT64_MAX, [&](const Expr& i) {
    k_.if_(a_(i) == 0, [&] { k_.break_(); });
    a_(i) *= 2;
  });
  EXPECT_THAT(after({1, 2, 0, 4}), ElementsAre(2, 4, 0, 4));
}

TEST_F(InPlace, ALoopsBoundsAreReadOnce) {
  k_.for_(a_(0), a_(1), [&](const Expr& i) {
    a_(1) += 1;
    a_(i) = -1;
  });
  EXPECT_THAT(after({2, 4, 0, 0, 0}), ElementsAre(2, 6, -1, -1, 0));
}

TEST_F(InPlace, OnlyTheFirstArmThatHoldsRuns) {
  k_.mutate({n_}, [&](const Expr& i) {
    k_.if_(a_(i) < 2, [&] { a_(i) += 2; })
        .elif_(a_(i) < 4, [&] { a_(i) *= 10; })
        .elif_(a_(i) < 50, [&] { a_(i) %= 3; })
        .else_([&] { a_(i) /= -7; });
  });
  EXPECT_THAT(after({1, 3, 5, 50}), ElementsAre(3, 30, 2, -8));
}

TEST_F(InPlace, AFunctionWritesItsTensorAndReturnsFromItsLoops) {
  const auto take = k_.def_("take", [&](const Tensor& t, const Expr& wanted) {
    k_.for_(0, n_, [&](const Expr& i) {
      k_.if_(t(i) == wanted, [&] {
        t(i) = 0;
        k_.return_(i);
      });
    });
    k_.return_(-1);
  });
  const Expr first = take(a_, 7);
  const Expr second = take(a_, 7);
  const Expr third = take(a_, 7);
  a_(0) = (100 * first) + (10 * second) + third;
  EXPECT_THAT(after({1, 7, 2, 7}), ElementsAre(129, 0, 2, 0));
}

TEST_F(InPlace, AnElementIsReadForPlusEqualsAfterItsRightSideRan) {
  const auto bump = k_.def_("bump", [&] {
    a_(0) += 10;
    return 1;
  });
  a_(0) += bump();
  EXPECT_THAT(after({5}), ElementsAre(16));
}

TEST_F(InPlace, AFunctionsResultIsKeptWithItsGuard) {
  const auto before = k_.def_("before", [&](const Expr& i) {
    k_.if_(i > 0, [&] { k_.return_(a_(i - 1)); });
    k_.return_(9);
  });
  k_.mutate({n_}, [&](const Expr& i) {
    const Expr kept = before(i);
    a_(i) += 1;
    a_(i) *= kept;
  });
  EXPECT_THAT(after({0, 1, 2}), ElementsAre(9, 18, 54));
}

TEST_F(InPlace, AChoiceIsKeptWithItsGuard) {
  k_.mutate({n_}, [&](const Expr& i) {
    Local j = k_.local(a_(i));
    const Expr before = select(i > 0, a_(i - 1), 9);
    const Expr points_at_one = j >= 0 && a_(j) == 1;
    const Expr points_at_none = j < 0 || a_(j) < 0;
    j = 0;
    a_(i) = before;
    a_(i) += before + (100 * points_at_one) + (1000 * points_at_none);
  });
  EXPECT_THAT(after({2, -1, 1}), ElementsAre(118, 1236, 2472));
}

TEST_F(InPlace, AGuardedReductionIsKeptWithItsGuardForALoop) {
  const Axis r = k_.reduce_axis(2);
  k_.mutate({n_}, [&](const Expr& i) {
    const Expr pair = select(i + 1 < n_, sum(a_(i + r), r), 0);
    Local twice = k_.local(0);
    k_.for_(0, 2, [&](const Expr&) { twice += pair; });
    a_(i) = twice;
  });
  EXPECT_THAT(after({1, 2, 3}), ElementsAre(6, 10, 0));
}

TEST_F(InPlace, ReturnsOfExactConstantsHaveTheTensorsType) {
  const Tensor picked = k_.compute(
      {n_},
      [&](const Expr& i) {
        k_.if_(a_(i) > 0, [&] { k_.return_(cast(Int(7), 1) + 1); });
        k_.return_(cast(Int(7), 2) + 1);
      },
      Int(8));
  k_.update(a_, [&](const Expr& i) { return picked(i); });
  EXPECT_THAT(after({5, -5}), ElementsAre(2, 3));
}

static_assert(!std::is_swappable_v<Local>, "`std::swap` would give both the same value");

TEST_F(InPlace, ACopyOfAVariableIsAnotherVariable) {
  Local x = k_.local(a_(0));
  Local y = x;
  x += 1;
  y *= 10;
  a_(0) = x;
  x = y;
  y = 0;
  a_(1) = x;
  EXPECT_THAT(after({4, 0}), ElementsAre(5, 40));
}

TEST_F(InPlace, AReturnInAMutateGoesOnToTheNextElement) {
  k_.mutate({n_}, [&](const Expr& i) {
    k_.if_(a_(i) > 0, [&] { k_.if_(a_(i) % 2 == 0, [&] { k_.return_(); }); });
    a_(i) = -1;
  });
  EXPECT_THAT(after({0, 1, 2, 4}), ElementsAre(-1, -1, 2, 4));
}

TEST(Locals, ATensorInABodyMayDependOnTheBodysIndex) {
  Builder k(kInt);
  const Tensor a = k.placeholder({k.var("m"), k.var("n")});
  const Scalar gain = k.scalar("gain");
  const Axis r = k.reduce_axis(k.var("n"));
  const Tensor b = k.compute({k.var("m")}, [&](const Expr& i) {
    const Tensor row = k.compute({k.var("n")}, [&](const Expr& j) { return a(i, j) * gain; });
    k.update(row, [&](const Expr& j) { return row(j) + j; });
    return reduce_max(row(r), r);
  });
  EXPECT_THAT(output<int32_t>(k.function("rows", {a, gain, b}),
                              {Buffer(Ints{5, 1, 2, 0, 1, 1}, {2, 3}), 3}, {2}),
              ElementsAre(15, 5));
}

TEST(Locals, AWhileLoopCountsCollatzSteps) {
  Builder k(kInt);
  const Tensor steps = k.compute({20}, [&](const Expr& i) {
    Local x = k.local(i + 1);
    Local count = k.local(0);
    k.while_([] { return true; },
             [&] {
               k.if_(x == 1, [&] { k.return_(count); });
               x = select(x % 2 == 0, x / 2, (3 * x) + 1);
               count += 1;
             });
  });
  EXPECT_EQ(output<int32_t>(k.function("collatz", {steps}), {}, {20}), tabulated(20, [](size_t i) {
              int32_t count = 0;
              for (size_t x = i + 1; x != 1; x = x % 2 == 0 ? x / 2 : (3 * x) + 1) ++count;
              return count;
            }));
}

void expect_no_other_order(const Function& function, const std::string& outer,
                           const std::string& inner) {
  const Schedule naive = Schedule::naive(function);
  const Schedule tiled = naive.split(inner, 4, "o", "i");
  const std::string reason = "carries a dependence";
  expect_error(reason, [&] { tiled.reorder({"i", "o"}).check(); });
  expect_error(reason, [&] { tiled.vectorize("i").check(); });
  expect_error(reason, [&] { naive.parallel(outer).check(); });
}

TEST_F(InPlace, APrefixSumRefusesAnyOtherOrder) {
  k_.update(a_, [&](const Expr& i) { return a_(i) + select(i > 0, a_(i - 1), 0); });
  expect_no_other_order(function(), "i0", "i0");
}

TEST(Dependences, AHistogramRefusesAnyOtherOrder) {
  Builder k(kInt);
  const Tensor a = k.placeholder({10, 10});
  const Tensor bins = k.copy(Ints(10, 0), "bins");
  k.mutate(a.shape(), [&](const Expr& y, const Expr& x) { bins(a(y, x)) += 1; }, {"y", "x"});
  const Function function = k.function("histogram", {a, bins});
  expect_no_other_order(function, "y", "x");
  const Schedule naive = Schedule::naive(function);
  expect_error("carries a dependence", [&] { naive.reorder({"x", "y"}).check(); });

  const Ints values = random_digits(100);
  EXPECT_EQ(output<int32_t>(function, {Buffer(values, {10, 10})}, {10}),
            tabulated(10, [&](size_t bin) {
              return static_cast<int32_t>(std::ranges::count(values, static_cast<int32_t>(bin)));
            }));
}

TEST(Dependences, RowsOfAPrefixSumStayFreeOfOneAnother) {
  Builder k(kInt);
  const Tensor a = k.placeholder({9, 5});
  k.update(a, [&](const Expr& i, const Expr& j) { return a(i, j) + select(j > 0, a(i, j - 1), 0); },
           {"row", "column"});
  const Schedule schedule = Schedule::naive(k.function("scan", {a}))
                                .split("row", 4, "o", "i")
                                .reorder({"column", "i"})
                                .vectorize("i")
                                .parallel("o");

  Ints values = random_digits(45);
  const Buffer buffer(values, {9, 5});
  compiled(schedule)({buffer});
  for (size_t i = 0; i < 45; ++i) values[i] += i % 5 > 0 ? values[i - 1] : 0;
  EXPECT_EQ(contents<int32_t>(buffer), values);
}

}  // namespace
}  // namespace strop::dsl
