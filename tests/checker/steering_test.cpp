// Programs whose data steers their subscripts, branches and loops.
#include <algorithm>
#include <numeric>
#include <set>

#include "core/runtime/abi.h"
#include "tests/checker/candidates.h"
#include "tests/program_builder.h"

namespace strop::build {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Array ints(const std::vector<int64_t>& values) {
  Array array(kInt, {std::ssize(values)});
  for (int64_t i = 0; i < array.size(); ++i) array.set_integer(i, values[i]);
  return array;
}

Program look_up(const std::string& value) {
  return parse("def f(float(V) T, int32(N) I) -> (Y) { Y(n) = " + value + " }");
}

/// Reads `T` where `subscript` says, and keeps the values of `I` that it meets.
template <typename Subscript>
KernelCall looking_up(std::set<int>& seen, Subscript subscript) {
  return [&seen, subscript](std::span<void* const> pointers, std::span<const int64_t> sizes) {
    const Call call{pointers, sizes};
    for (int64_t n = 0; n < sizes[1]; ++n) {
      const int value = call.tensor<int32_t>(1)[n];
      if (n < 1000) seen.insert(value);
      const int64_t at = subscript(value);
      if (at < 0 || at >= sizes[0]) return STROP_OUT_OF_RANGE;
      call.tensor(2)[n] = call.tensor(0)[at];
    }
    return STROP_OK;
  };
}

/// The parameter is the number of look-ups. The larger goes through a plain run.
class LookUp : public testing::TestWithParam<int64_t> {
 protected:
  Sizes sizes{{"V", 7}, {"N", GetParam()}};
  std::set<int> seen;
};

TEST_P(LookUp, MadeUpSubscriptsCoverTheirDimensionAndCatchAWrongRow) {
  Checker checker(look_up("T(I(n))"), sizes);
  EXPECT_THAT(checker.check(looking_up(seen, std::identity()), Rigor::Thorough), passes());
  EXPECT_EQ(seen, (std::set{0, 1, 2, 3, 4, 5, 6}));
  EXPECT_THAT(checker.check(looking_up(seen, [](int i) { return std::min(i, 5); })),
              fails_with("Y["));
  EXPECT_THAT(checker.check(looking_up(seen, [](int i) { return i < 6 ? i : -1; })),
              fails_with("status 6"));
}

TEST_P(LookUp, DataThatCannotBeMadeUpIsAskedFor) {
  Checker checker(look_up("T(I(n) * I(n))"), sizes);
  EXPECT_THAT(
      [&] { checker.prepare(); },
      ThrowsMessage<InputError>(AllOf(HasSubstr("`T` is read at"), HasSubstr("`I` with --in"))));
}

TEST_P(LookUp, OneGivenSubscriptOutOfRangeIsRefused) {
  Array given(kInt, {GetParam()});
  given.set_integer(123, 7);
  Checker checker(look_up("T(I(n))"), sizes, {{"I", given}});
  EXPECT_THAT([&] { checker.prepare(); },
              ThrowsMessage<InputError>(AllOf(HasSubstr("read at 7"), HasSubstr("n=123"))));
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, LookUp, testing::Values(200, 1'400'000));

TEST(MadeUpSubscripts, AllowForAnOffsetAndAStride) {
  std::set<int> seen;
  Checker checker(look_up("T(2 * I(n) + 3)"), {{"V", 8}, {"N", 100}});
  EXPECT_THAT(checker.check(looking_up(seen, [](int i) { return (2 * i) + 3; })), passes());
  EXPECT_EQ(seen, (std::set{-1, 0, 1, 2}));
}

TEST(MadeUpSubscripts, AlsoTryTheGuardOfAGather) {
  std::set<int> seen;
  Checker checker(look_up("I(n) >= 0 && I(n) < V ? T(I(n)) : T(0)"), {{"V", 8}, {"N", 100}});
  const auto guarded = [](int i) { return i >= 0 && i < 8 ? i : 0; };
  EXPECT_THAT(checker.check(looking_up(seen, guarded), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(looking_up(seen, std::identity()), Rigor::Thorough),
              fails_with("on data with extreme values, it returned the status 6"));
}

TEST(GivenSubscripts, AreKeptInEveryDataSet) {
  std::set<int> seen;
  Checker checker(look_up("T(I(n) * I(n))"), {{"V", 5}, {"N", 3}}, {{"I", ints({-2, 1, 2})}});
  const Verdict verdict =
      checker.check(looking_up(seen, [](int i) { return i * i; }), Rigor::Thorough);
  EXPECT_THAT(verdict, passes());
  EXPECT_EQ(verdict.calls, 6);
  EXPECT_EQ(seen, (std::set{-2, 1, 2}));
}

TEST(Effects, TheRowStartsOfASparseMatrixAreMadeUpInOrder) {
  Builder builder;
  const Handle starts = builder.input("starts", kInt, {21});
  const Handle values = builder.input("values", kFloat, {300});
  const Handle y = builder.in_place("Y", kFloat, {20});
  const Axis r = builder.axis("r", 20);
  const Var begin = builder.var("begin"), end = builder.var("end"), k = builder.var("k");
  Stmt body = serial_loop(k, begin, end,
                          assign(y(r.var), y(r.var) + values[index_value(Type::int64(), k)]));
  body = make_stmt(Bind{end, cast(Type::int64(), starts(Index(r.var) + 1)), body});
  body = make_stmt(Bind{begin, cast(Type::int64(), starts(r.var)), body});
  Checker checker(builder.finish({r}, body), {});

  const auto summing = [](int skipped) {
    return candidate([=](const Call& call) {
      const int32_t* at = call.tensor<int32_t>(0);
      ASSERT_TRUE(std::is_sorted(at, at + 21) && at[0] >= 0 && at[20] <= 300 && at[20] > 200);
      for (int row = 0; row < 20; ++row) {
        for (int i = at[row] + skipped; i < at[row + 1]; ++i)
          call.tensor(2)[row] += call.tensor(1)[i];
      }
    });
  };
  EXPECT_THAT(checker.check(summing(0), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(summing(1)), fails_with("Y["));
}

class PrefixSums : public testing::TestWithParam<int> {};

TEST_P(PrefixSums, ALoopRunBackwardIsCaught) {
  constexpr int kColumns = 1000;
  const int rows = GetParam();
  Builder builder;
  const Handle y = builder.in_place("Y", kFloat, {rows, kColumns});
  const Axis r = builder.axis("r", rows), c = builder.axis("c", kColumns - 1);
  const Expr next = y(r.var, Index(c.var) + 1);
  Checker checker(builder.finish({r, c}, assign(next, next + y(r.var, c.var))), {});

  const auto scanning = [&](int backward_row) {
    return candidate([=](const Call& call) {
      for (int row = 0; row < rows; ++row) {
        float* x = call.tensor(0) + (row * kColumns);
        for (int step = 1; step < kColumns; ++step) {
          const int i = row == backward_row ? kColumns - step : step;
          x[i] += x[i - 1];
        }
      }
    });
  };
  EXPECT_THAT(checker.check(scanning(-1), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(scanning(rows / 2)), fails_with(fmt::format("Y[{}, 2]", rows / 2)));
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, PrefixSums, testing::Values(3, 1100));

TEST(Effects, ABranchThatRoundingDecidesMayGoEitherWayButNoOther) {
  Builder builder;
  const Handle x = builder.input("X", kFloat, {100});
  const Handle y = builder.in_place("Y", kInt, {100});
  const Axis i = builder.axis("i", 100);
  const Expr shrinks = less(x(i.var) / real(41) * real(41), x(i.var));
  Checker checker(builder.finish({i}, when(shrinks, assign(y(i.var), y(i.var) + whole(1)))), {});
  const auto adding = [](int amount) {
    return candidate([=](const Call& call) {
      for (int n = 0; n < 100; ++n) {
        const float value = call.tensor(0)[n];
        if (value * (1 / 41.0F) * 41 < value) call.tensor<uint32_t>(1)[n] += amount;
      }
    });
  };
  EXPECT_THAT(checker.check(adding(1), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(adding(0), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(adding(3)), fails_with("Y["));
}

TEST(Effects, DataOnWhichALoopIsEndlessGivesWayToDataOnWhichItEnds) {
  Builder builder;
  const Handle y = builder.in_place("Y", kInt, {20});
  const Axis i = builder.axis("i", 20);
  // Division rounds down, so a negative number stays at -1.
  const Stmt halve = assign(y(i.var), y(i.var) / whole(2));
  Checker checker(builder.finish({i}, make_stmt(While{cast(Type::boolean(), y(i.var)), halve})),
                  {});
  const auto filling = [](int value) {
    return candidate([=](const Call& call) { std::fill_n(call.tensor<int32_t>(0), 20, value); });
  };
  EXPECT_THAT(checker.check(filling(0), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(filling(1)), fails_with("Y[0] is 1; expected 0"));
}

TEST(Effects, AKernelThatOverwritesItsSubscriptsCannotBeTimedInARow) {
  Builder builder;
  const Handle t = builder.input("T", kInt, {9});
  const Handle y = builder.in_place("Y", kInt, {5});
  const Axis i = builder.axis("i", 5);
  EXPECT_FALSE(Checker(builder.finish({i}, assign(y(i.var), t[y(i.var)])), {}).is_repeatable());
}

class NoInputs : public testing::TestWithParam<int> {};

TEST_P(NoInputs, AKernelOfConstantsIsChecked) {
  const int size = GetParam();
  Array halves(kFloat, {2});
  halves.set_real(1, 0.5);
  Builder builder;
  const Handle table = builder.constant("T", halves);
  const Axis i = builder.axis("i", size);
  const Expr value = table(floor_mod(i.var, 2)) + index_value(kFloat, i.var);
  Checker checker(
      builder.finish(
          {.results = {builder.output("Y", kFloat, {size}).id}, .axes = {i}, .values = {value}}),
      {});
  const auto filling = [&](float odd) {
    return candidate([=](const Call& call) {
      for (int n = 0; n < size; ++n)
        call.tensor(0)[n] = static_cast<float>(n) + (n % 2 == 1 ? odd : 0);
    });
  };
  EXPECT_THAT(checker.check(filling(0.5)), passes());
  EXPECT_THAT(checker.check(filling(0.25)), fails_with("Y[1] is 1.25; expected 1.5"));
}

INSTANTIATE_TEST_SUITE_P(SmallAndLarge, NoInputs, testing::Values(10, 1'400'000));

}  // namespace
}  // namespace strop::build
