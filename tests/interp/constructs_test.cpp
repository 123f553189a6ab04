// Gathers, constants, user reducers and effects.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/interp/evaluate.h"
#include "tests/program_builder.h"

namespace strop::build {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr double kUnbounded = Estimate::kUnbounded;

/// Every element of the parameter at that position, counted from the last.
std::vector<Estimate> run(const Program& program, const NamedArrays& inputs, size_t from_last = 0) {
  Interpreter interpreter(program, {}, inputs);
  const TensorId output = program.parameters[program.parameters.size() - 1 - from_last].tensor();
  std::vector<Estimate> all(interpreter.whole(output).size());
  for (int64_t i = 0; i < std::ssize(all); ++i) all[i] = interpreter.element(output, i);
  return all;
}

Array ints(const std::vector<int64_t>& values) { return integers("int32", values); }
Array row(const std::vector<double>& values) {
  return reals(kFloat, {1, std::ssize(values)}, values);
}

/// `x`, but a kernel may be a little above or below it.
Expr roughly(const Expr& x) { return x / real(41) * real(41); }

/// `Y(i) = T[subscript(X(i))]`, where T is the constant 10, 20, 30.
template <typename Subscript>
Program look_up(Type type, int64_t count, Subscript subscript) {
  Builder builder;
  const Handle table = builder.constant("T", ints({10, 20, 30}));
  const Handle x = builder.input("X", type, {count});
  const Axis i = builder.axis("i", count);
  return builder.finish({.results = {builder.output("Y", kInt, {count}).id},
                         .axes = {i},
                         .values = {subscript(table, x(i.var))}});
}

Expr directly(const Handle& table, const Expr& x) { return table[x]; }

TEST(Gather, ReadsAConstantAtSubscriptsFromData) {
  const auto y = run(look_up(kInt, 4, directly), {{"X", ints({2, 0, 2, 1})}});
  EXPECT_THAT(real_values(y), ElementsAre(30, 10, 30, 20));
  EXPECT_THAT(errors(y), Each(0));
}

TEST(Gather, OutOfRangeNamesTheTensorTheValueAndThePlace) {
  for (const int64_t bad : {-1, 3}) {
    EXPECT_THAT([&] { run(look_up(kInt, 2, directly), {{"X", ints({0, bad})}}); },
                ThrowsMessage<OutOfRangeError>(fmt::format(
                    "`T` is read at {} in dimension 0, whose extent is 3 (in `Y`, at i=1)", bad)));
  }
}

TEST(Gather, IsNotCheckedWhereItIsNotChosen) {
  const Program program = look_up(kInt, 2, [](const Handle& table, const Expr& x) {
    return select(less(x, whole(3)), table[x], whole(-1));
  });
  EXPECT_EQ(interpret(program, {}, {{"X", ints({1, 99})}}).at("Y").integer(1), -1);
}

TEST(Gather, AnInexactSubscriptLeavesTheResultOpen) {
  const Program program =
      look_up(kFloat, 3, [](const Handle& table, const Expr& x) { return table[roughly(x)]; });
  const NamedArrays inputs{{"X", floats({1.5, 1, 3})}};
  Interpreter interpreter(program, {}, inputs);
  EXPECT_TRUE(interpreter.element(last_output(program), 0).is_exact());
  EXPECT_FALSE(interpreter.element(last_output(program), 1).is_bounded());
  EXPECT_FALSE(interpreter.may_fail());
  EXPECT_FALSE(interpreter.element(last_output(program), 2).is_bounded());
  EXPECT_TRUE(interpreter.may_fail());
}

TEST(Gather, OneBadRowIsFoundWithoutComputingTheRows) {
  const Program program = parse("def f(float(V,D) T, int32(N) I) -> (Y) { Y(n,d) = T(I(n), d) }");
  const NamedArrays inputs{{"T", Array(kFloat, {2, 100'000})}, {"I", ints({1, 0, 2, 1})}};
  Interpreter interpreter(program, {{"V", 2}, {"D", 100'000}, {"N", 4}}, inputs);
  EXPECT_THAT([&] { interpreter.check_data(); }, ThrowsMessage<OutOfRangeError>(HasSubstr("n=2")));
  EXPECT_LT(interpreter.steps(), 100);
}

TEST(Reducer, WithoutAMergeTakesItsInputsInOrder) {
  const Reducer digits{{real(0)}, {slot(0) * real(10) + slot(1)}};
  const auto number = run(row_reduction(digits, 1, 4), {{"X", row({1, 2, 3, 4})}});
  EXPECT_THAT(real_values(number), ElementsAre(1234));
  EXPECT_THAT(errors(number), ElementsAre(0));
}

TEST(Reducer, GivesItsIdentitiesForNoInputs) {
  const Program program = row_reduction(argmax(), 1, 0, true);
  EXPECT_EQ(run(program, {{"X", row({})}}).at(0).real, 2147483647);
  EXPECT_EQ(run(program, {{"X", row({})}}, 1).at(0).real, -INFINITY);
}

TEST(Reducer, ThatOnlySelectsIsExact) {
  const Program program = row_reduction(argmax(), 1, 5, true);
  const NamedArrays inputs{{"X", row({0.1F, 0.7F, -3, 0.7F, 0.3F})}};
  for (const auto& [from_last, expected] : {std::pair(0, 1.0F), std::pair(1, 0.7F)}) {
    EXPECT_THAT(real_values(run(program, inputs, from_last)), ElementsAre(expected));
    EXPECT_THAT(errors(run(program, inputs, from_last)), ElementsAre(0));
  }
}

TEST(Reducer, WelfordGivesTheMeanAndTheSquaredDeviations) {
  const Program program = row_reduction(welford(), 1, 5);
  const NamedArrays inputs{{"X", row({10, 11, 12, 13, 14})}};
  EXPECT_THAT(errors(run(program, inputs, 2)), ElementsAre(0));
  for (const auto& [from_last, expected] : {std::pair(0, 10), std::pair(1, 12)}) {
    const Estimate result = run(program, inputs, from_last).at(0);
    EXPECT_NEAR(result.real, expected, 1e-12);
    EXPECT_LT(result.error, 0.01);
  }
}

TEST(Reducer, ASumThatIsExactInSomeOrdersOnlyIsNotHeldToThem) {
  const Reducer sum{{real(0)}, {slot(1) + slot(0)}, {slot(1) + slot(0)}};
  const float big = 0x1p24, small = 0.5;
  const Estimate total = run(row_reduction(sum, 1, 3), {{"X", row({big, -big, small})}}).at(0);
  EXPECT_EQ(total.real, small);
  EXPECT_TRUE(admits(kFloat, total, {.real = (big + small) - big}));
  EXPECT_THAT(errors(run(row_reduction(sum, 1, 3), {{"X", row({5, -8, 2})}})), ElementsAre(0));
}

TEST(Reducer, ANanThatMakesTheOrderMatterLeavesTheResultOpen) {
  const Expr forgetful = select(less(slot(1), slot(0)), slot(0), slot(1));
  const Expr keeping = binary(Op::Max, slot(1), slot(0));
  const auto maximum = [](const Expr& rule) {
    return run(row_reduction({{minus_infinity()}, {rule}, {rule}}, 1, 3),
               {{"X", row({2, NAN, 2})}});
  };
  EXPECT_THAT(errors(maximum(forgetful)), ElementsAre(kUnbounded));
  EXPECT_THAT(errors(maximum(keeping)), ElementsAre(0));
}

TEST(Effect, SeesWhatItHasOverwrittenAndKeepsTheRest) {
  Builder builder;
  const Handle y = builder.in_place("Y", kInt, {5});
  const Axis i = builder.axis("i", 3);
  const Expr next = y(Index(i.var) + 1);
  EXPECT_THAT(real_values(run(builder.finish({i}, assign(next, next + y(i.var))),
                              {{"Y", ints({1, 2, 3, 4, 5})}})),
              ElementsAre(1, 3, 6, 10, 5));
}

TEST(Effect, RunsOnlyTheRowThatIsAskedFor) {
  Builder builder;
  const Handle y = builder.in_place("Y", kInt, {1001, 3});
  const Axis r = builder.axis("r", 1000), c = builder.axis("c", 3);
  const Program program = builder.finish(
      {c, r}, assign(y(r.var, c.var), y(r.var, 0) + index_value(kInt, Index(r.var) + c.var)));
  const NamedArrays inputs{{"Y", Array(kInt, {1001, 3})}};
  Interpreter interpreter(program, {}, inputs);
  EXPECT_EQ(interpreter.element(y.id, (700 * 3) + 2).real, 1402);
  EXPECT_EQ(interpreter.element(y.id, 700 * 3).real, 700);
  EXPECT_EQ(interpreter.element(y.id, 1000 * 3).real, 0);
  EXPECT_LT(interpreter.steps(), 20);
}

/// `H[bin(X(i))] += 1`, over six bins.
template <typename Bin>
Program histogram(Type type, int64_t count, Bin bin) {
  Builder builder;
  const Handle x = builder.input("X", type, {count});
  const Handle h = builder.in_place("H", kInt, {6});
  const Axis i = builder.axis("i", count);
  const Expr place = h[bin(x(i.var))];
  return builder.finish({i}, assign(place, place + whole(1)));
}

TEST(Effect, ScattersAndChecksItsSubscripts) {
  const Program program = histogram(kInt, 4, std::identity());
  EXPECT_THAT(
      real_values(run(program, {{"X", ints({5, 1, 5, 0})}, {"H", ints({1, 1, 1, 1, 1, 1})}})),
      ElementsAre(2, 2, 1, 1, 1, 3));
  EXPECT_THROW(run(program, {{"X", ints({5, 1, 6, 0})}, {"H", Array(kInt, {6})}}), OutOfRangeError);
}

TEST(Effect, AnInexactScatterLeavesOnlyItsNeighboursOpen) {
  const auto h =
      run(histogram(kFloat, 2, roughly), {{"X", floats({3, 0.5})}, {"H", Array(kInt, {6})}});
  EXPECT_EQ(h[0].real, 1);
  EXPECT_THAT(errors(h), ElementsAre(0, 0, kUnbounded, kUnbounded, kUnbounded, 0));
}

TEST(Effect, ReadingAnElementWithNoValueIsAFaultInStrop) {
  Builder builder;
  const Handle y = builder.output("Y", kInt, {2});
  const Handle t = builder.local("t", kInt);
  const Axis i = builder.axis("i", 2);
  const Stmt body =
      block({when(non_negative(-Index(i.var)), assign(t(), whole(1))), assign(y(i.var), t())});
  const Program program = builder.finish({i}, make_stmt(Allocate{t.id, body}));
  EXPECT_THAT([&] { run(program, {}); },
              ThrowsMessage<InternalError>(HasSubstr("`t` is read before")));
}

TEST(Effect, AnUncertainBranchAdmitsBothSidesAndNoMore) {
  Builder builder;
  const Handle x = builder.input("X", kFloat, {3});
  const Handle y = builder.in_place("Y", kInt, {3});
  const Axis i = builder.axis("i", 3);
  const Stmt body = when(less(roughly(x(i.var)), real(1)), assign(y(i.var), whole(10)));
  const auto all =
      run(builder.finish({i}, body), {{"X", floats({0, 1, 2})}, {"Y", ints({7, 7, 7})}});
  EXPECT_THAT(errors(all), ElementsAre(0, 3, 0));
  EXPECT_THAT(real_values(all), ElementsAre(10, testing::AnyOf(7, 10), 7));
}

/// Counts in `N` how often `X` goes through `step` while it is over 1.
template <typename Step>
Program count_steps(int64_t size, Step step) {
  Builder builder;
  const Handle x = builder.in_place("X", kFloat, {size});
  const Handle n = builder.output("N", kInt, {size});
  const Axis i = builder.axis("i", size);
  const Stmt once =
      block({assign(x(i.var), step(x(i.var))), assign(n(i.var), n(i.var) + whole(1))});
  return builder.finish(
      {i}, block({assign(n(i.var), whole(0)), make_stmt(While{less(real(1), x(i.var)), once})}));
}

TEST(Effect, ALoopThatMayGoOnceMoreAdmitsBothCounts) {
  const Program program = count_steps(2, [](const Expr& x) { return x / real(3); });
  const auto n = run(program, {{"X", floats({10, 27})}});
  EXPECT_THAT(real_values(n), ElementsAre(3, 3));
  EXPECT_THAT(errors(n), ElementsAre(0, 1));
}

TEST(Effect, ALoopThatStaysUncertainLeavesOnlyItsOwnWritesOpen) {
  // It converges on 1, which a kernel may or may not have reached after some twenty steps.
  const Program program = count_steps(2, [](const Expr& x) { return (x + real(2)) / real(3); });
  EXPECT_THAT(errors(run(program, {{"X", floats({5, 0})}})), ElementsAre(kUnbounded, 0));
}

TEST(Effect, AnEndlessLoopIsReported) {
  Builder builder;
  builder.in_place("Y", kInt);
  const Program program = builder.finish({}, make_stmt(While{non_negative(0), block({})}));
  EXPECT_THAT([&] { interpret(program, {}, {{"Y", Array(kInt, {})}}); },
              ThrowsMessage<EndlessLoopError>(HasSubstr("a loop has not ended")));
}

TEST(Effect, ALoopTakesItsBoundFromData) {
  Builder builder;
  const Handle x = builder.input("X", kFloat, {2});
  const Handle y = builder.in_place("Y", kInt, {2});
  const Axis i = builder.axis("i", 2);
  const Var n = builder.var("n"), k = builder.var("k");
  const Stmt loop = serial_loop(k, 0, n, assign(y(i.var), y(i.var) + index_value(kInt, k)));
  const Stmt body = make_stmt(Bind{n, cast(Type::int64(), roughly(x(i.var))), loop});
  const auto sums =
      run(builder.finish({i}, body), {{"X", floats({5.5, 4})}, {"Y", ints({100, 0})}});
  EXPECT_EQ(sums[0].real, 110);
  EXPECT_THAT(errors(sums), ElementsAre(0, kUnbounded));
}

}  // namespace
}  // namespace strop::build
