#include <numeric>
#include <optional>
#include <stdexcept>

#include "tests/dsl_language/support.h"

namespace strop::dsl {
namespace {

using testing::ElementsAre;

// Assigning to a named element would look as if it left the tensor alone, and `if (x > 0)` would
// branch on the host.
static_assert(std::is_assignable_v<Reference, Expr> && !std::is_assignable_v<Reference&, Expr>);
static_assert(!std::is_assignable_v<Reference&, Reference>);
static_assert(!std::is_constructible_v<bool, Expr>);

/// After each test, whatever it tried, the builder must still build.
class Errors : public testing::Test {
 protected:
  void TearDown() override {
    const Tensor probe = k_.compute({2}, [](const Expr& i) { return i + 1; });
    const Schedule naive = Schedule::naive(k_.function("probe", {a_, probe}));
    EXPECT_THAT(output<int32_t>(compiled(naive), {Buffer(Ints(4, 0))}, {2}), ElementsAre(1, 2));
  }

  template <typename F>
  void finish_with(F body, Where where = Where::current()) {
    k_.function("f", {a_, k_.compute({n_}, body, {}, where)}, where);
  }

  Builder k_{kInt};
  const Expr n_ = k_.var("n");
  const Tensor a_ = k_.placeholder({n_}, "A");
  const std::function<void()> nothing_ = [] {};
};

TEST_F(Errors, AnOperatorBlamesItsOwnLineAndColumn) {
  const Expr truth = n_ > 0;
  const Where before = Where::current();
  try {
    (void)(truth && n_);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.where().line(), before.line() + 2);
    EXPECT_THAT(error.where().column(), testing::AllOf(testing::Ge(12U), testing::Le(22U)));
    EXPECT_THAT(
        error.what(),
        testing::ContainsRegex("errors_test.cpp:[0-9]+:[0-9]+: error: a condition must be bool"));
  }
}

TEST_F(Errors, Types) {
  const Expr wide = cast(Int(63), n_) * cast(Int(63), n_);
  expect_error("compare it", [&] { select(n_, 1, 2); });
  expect_error("must be bool", [&] { (void)!n_; });
  expect_error("must be bool", [&] { k_.if_(a_(0), nothing_); });
  expect_error("must be bool", [&] { k_.while_([&] { return n_; }, nothing_); });
  expect_error("128", [&] { (void)(wide * wide); });
  expect_error("holds at most 64", [&] { k_.local(wide); });
  expect_error("a subscript must be an integer, and `0.5`", [&] { a_(0.5); });
  expect_error("a bound must be an integer", [&] { k_.for_(0, 2.5, [](const Expr&) {}); });
  expect_error("has no value", [&] { (void)(Expr() + 1); });
}

TEST_F(Errors, ShapesAndNames) {
  const Tensor m = k_.placeholder({2, 2}, "M");
  const auto one = [](const Expr&) { return 1; };
  expect_error("`A` has 1 dimension, but is given 2", [&] { a_(0, 0); });
  expect_error("`A` has 1 dimension, but is given 2", [&] { a_[0][0]; });
  expect_error("`M` has 2 dimensions, but is given 1", [&] { (void)(m[0] + 1); });
  expect_error("`M` has 2 dimensions, but is given 1", [&] { m[0] = 1; });
  expect_error("takes 1 argument, and must take 2", [&] { k_.compute({2, 2}, one); });
  expect_error("-1 is negative", [&] { k_.placeholder({-1}); });
  expect_error("and `A(0)` is not", [&] { k_.placeholder({a_(0)}); });
  expect_error("64 bits", [&] { k_.placeholder({1L << 40, 1L << 40}); });
  expect_error("`2x` is not a name", [&] { k_.var("2x"); });
  expect_error("`a b` is not a name", [&] { k_.compute({1}, one, "a b"); });
  expect_error("`axes` has 2 names for 1", [&] { k_.compute({1}, one, {"B", {"i", "j"}}); });
  expect_error("two loops are named `i`", [&] { k_.mutate({1, 1}, nothing_, {"i", "i"}); });
  expect_error("ragged", [&] { k_.const_tensor({{1, 2}, {3}}); });
  expect_error("ragged", [&] { k_.copy({1, {2, 3}}); });
  EXPECT_EQ(k_.placeholder({1}, "M").name(), "M_1");
}

TEST_F(Errors, AnAccessThatIsSureToBeOutOfRangeBlamesItsOwnLine) {
  const auto past = [&](const Expr& i) { return a_(i + 1); };
  const Where here = Where::current();
  try {
    finish_with(past);
    FAIL();
  } catch (const Error& error) {
    EXPECT_EQ(error.where().line(), here.line() - 1);
    EXPECT_THAT(error.cause(), testing::HasSubstr("reads past the end of `A`, at `i0 + 1`"));
  }
  const Tensor b = k_.copy({1, 2}, "B");
  const auto finish = [&] { k_.function("f", {a_, b}); };
  expect_error("before the start", [&] { finish_with([&](const Expr& i) { return a_(i - 1); }); });
  expect_error("writes past the end of `B`", [&] { b(2) = 0, finish(); });
}

TEST(Counters, ThatWouldWrapAsValuesFailTheCall) {
  for (const std::string loop : {"plain", "from data", "with a break"}) {
    SCOPED_TRACE(loop);
    Builder k(kInt);
    const Expr n = k.var("n");
    const Tensor empty = k.placeholder({n, 0}, "X");
    const Tensor last = k.placeholder({1}, "last");
    k.mutate({}, [&] {
      k.for_(loop == "from data" ? Expr(last(0)) : n - 2, n, [&](const Expr& i) {
        if (loop == "with a break") k.if_(last(0) < 0, [&] { k.break_(); });
        last(0) = i;
      });
    });
    const Kernel kernel = compiled(k.function("f", {empty, last}));
    const auto last_below = [&](int64_t end) {
      const Buffer result(Ints{INT32_MAX - 1});
      kernel({Buffer(kInt, {end, 0}), result});
      return contents<int32_t>(result).at(0);
    };
    EXPECT_EQ(last_below(int64_t{1} << 31), INT32_MAX);
    EXPECT_THAT([&] { last_below((int64_t{1} << 31) + 1); },
                testing::ThrowsMessage<Error>(testing::HasSubstr("does not fit in an int32")));
  }
}

TEST_F(Errors, ControlFlowOutOfPlace) {
  const auto leave = k_.def_("leave", [&] { k_.break_(); });
  const auto call_leave = [&](const Expr&) { leave(); };
  expect_error("`break_` needs", [&] { k_.for_(0, 2, call_leave); }, 2);
  expect_error("`break_` needs", [&] { k_.break_(); });
  expect_error("`return_` needs", [&] { k_.return_(1); });
  expect_error("right after an `if_`", [&] { k_.else_(nothing_); });
  k_.if_(n_ > 0, nothing_).else_(nothing_);
  expect_error("right after an `if_`", [&] { k_.elif_(n_ > 1, nothing_); });
  k_.if_(n_ > 0, nothing_).local(0);
  expect_error("right after an `if_`", [&] { k_.else_(nothing_); });
  expect_error("never ends", [&] { k_.while_([] { return true; }, nothing_); });
  expect_error("no use for a value", [&] { k_.mutate({}, [] { return 1; }); });
  expect_error("needs a value", [&] { k_.compute({}, [&] { k_.return_(); }); });
  expect_error("inside one of its bodies", [&] { k_.mutate({}, [&] { k_.function("f", {}); }); });
}

TEST_F(Errors, APathWithNoValue) {
  const auto half = [&](const Expr& i) { k_.if_(i > 0, [&] { k_.return_(1); }); };
  const auto looping = [&](const Expr&) { k_.for_(0, n_, [&](const Expr& j) { k_.return_(j); }); };
  const auto f = k_.def_("f", half);
  const auto g = k_.def_("g", [] {});
  expect_error("a path through this `compute` gives no value", [&] { k_.compute({2}, half); });
  expect_error("a path through this `compute` gives no value", [&] { k_.compute({2}, looping); });
  expect_error("a path through this `update` gives no value", [&] { k_.update(a_, half); });
  expect_error("a path through `f` gives no value", [&] { f(n_); });
  expect_error("`g` gives no value", [&] { (void)(g() + 1); });
}

TEST_F(Errors, Recursion) {
  std::function<Expr(const Expr&)> again;
  const auto f = k_.def_("f", [&](const Expr& x) { return again(x); });
  again = [&](const Expr& x) { return f(x - 1); };
  expect_error("`f` calls itself", [&] { f(3); }, 1);
}

TEST_F(Errors, WhatABodyMadeEndsWithIt) {
  Expr index;
  Expr total = a_(0);
  std::optional<Tensor> inner;
  k_.for_(0, n_, [&](const Expr& i) {
    index = i;
    total = total + 1;
    inner = k_.copy(a_, "inner");
  });
  const Expr body = k_.compute({n_}, [&](const Expr& i) { return a_(i); }).body();
  expect_error("`i0` was made in a body that has ended", [&] { a_(index); });
  expect_error("`A(0) + 1` was made in a body that has ended", [&] { a_(0) = total; });
  expect_error("`inner` was made in a body that has ended", [&] { (*inner)(0); });
  expect_error("`inner` was made in a body that has ended", [&] { k_.function("f", {*inner}); });
  expect_error("only to be looked at", [&] { a_(0) = body; });
  expect_error("only to be looked at", [&] { a_(0) = body.operands()[0]; });
  expect_error("not computed by one expression", [&] { a_.body(); });
}

TEST_F(Errors, WhatAnotherBuilderMade) {
  Builder other(kInt);
  const Expr size = other.var("n");
  const Tensor foreign = other.placeholder({size});
  const Axis r = other.reduce_axis(2);
  expect_error("another builder", [&] { (void)(n_ + size); });
  expect_error("another builder", [&] { k_.placeholder({size}); });
  expect_error("another builder", [&] { a_(0) = foreign(0); });
  expect_error("another builder", [&] { k_.copy(foreign); });
  expect_error("another builder", [&] { sum(a_(0), r); });
  expect_error("another builder", [&] { k_.function("f", {foreign}); });
  EXPECT_FALSE(n_.same_as(size));
}

TEST_F(Errors, Reductions) {
  const Axis r = k_.reduce_axis(n_, "r");
  const auto plus = [](const Expr& x, const Expr& y) { return x + y; };
  const auto first = [](const std::vector<Expr>& all) { return all[0]; };
  const auto with_size = [&](const Expr& x, const Expr& y) { return x + y + n_; };
  const auto storing = [&](const Expr& x, const Expr& y) { return a_(0) = y, x; };
  const auto counting = k_.def_("counting", [&](const Expr& x) { return Expr(k_.local(x)); });
  expect_error("outside any reduction", [&] { k_.compute({}, [&] { return a_(r); }); });
  expect_error("twice", [&] { sum(a_(r), {r, r}); });
  expect_error("needs an axis", [&] { sum(1, {}); });
  expect_error("do not add up", [&] { sum(a_(r) > 0, r, Bool); });
  expect_error("an identity must be a constant", [&] { Reducer({n_}, plus)(a_(r), r); });
  expect_error("would be narrowed to the int32", [&] { Reducer({0}, plus)(a_(r) * 0.5, r); });
  expect_error("takes 2 arguments, and must take 3", [&] { Reducer({0}, plus)({r, r}, r); });
  expect_error("gives 1 value, and must give 2", [&] { Reducer({0, 0}, first)(a_(r), r); });
  expect_error("constants alone", [&] { Reducer({0}, with_size)(a_(r), r); });
  expect_error("only branch and return", [&] { Reducer({0}, storing)(a_(r), r); });
  expect_error("call it in a `for_`", [&] { counting(r); });

  const Tensor b = k_.copy(a_);
  const Expr along = b(r);
  b(0) = 1;
  b(0) = sum(along, r);
  expect_error("written before the reduction", [&] { k_.function("f", {a_, b}); }, 3);
}

TEST_F(Errors, TheArguments) {
  const Tensor c = k_.const_tensor({1}, "C");
  const Tensor b = k_.copy(a_, "B");
  expect_error("`C` is a constant", [&] { c(0) = 1; });
  expect_error("passed by value", [&] { Tensor(k_.scalar())() = 1; });
  expect_error("`C` is baked in", [&] { k_.function("f", {c}); });
  expect_error("`B` is listed twice", [&] { k_.function("f", {a_, b, b}); });
  expect_error("has no outputs", [&] { k_.function("f", {a_}); });
  expect_error("`f g` is not a name", [&] { k_.function("f g", {a_, b}); });
  const auto unlisted = [&](const Expr&) { return k_.placeholder({}, "P")(); };
  expect_error("`P` is needed, and is not among the arguments", [&] { finish_with(unlisted); }, 1);
  const auto unbound = [&](const Expr&) { return k_.var("m"); };
  expect_error("the size `m` is not in the shape of any", [&] { finish_with(unbound); }, 1);

  Builder other;
  const Tensor out = other.copy({1});
  other.placeholder({}, "lost")() = 1;
  expect_error("writes `lost`, which is not among", [&] { other.function("f", {out}); }, 1);
}

TEST_F(Errors, AnExceptionInABodyLeavesNoTraceOfIt) {
  const Tensor b = k_.copy({1, 2});
  const auto failing = [&] {
    b(0) = 9;
    throw std::out_of_range("the user's own");
  };
  EXPECT_THROW(k_.mutate({2}, [&](const Expr&) { k_.if_(n_ > 0, failing); }), std::out_of_range);
  k_.if_(n_ > 9, [&] { b(1) = 7; });
  EXPECT_THROW(k_.elif_(n_ > 0, failing), std::out_of_range);
  k_.else_([&] { b(1) = 8; });
  EXPECT_THAT(output<int32_t>(k_.function("f", {a_, b}), {Buffer(Ints{0})}, {2}),
              ElementsAre(1, 8));
}

template <typename F>
void repeat(F f) {
  for (int i = 0; i < 100'000; ++i) f();
}

TEST_F(Errors, LimitsRefuseAtOnce) {
  Expr x = a_(0);
  expect_error("deeper than the limit of 1000", [&] { repeat([&] { x = x + 1; }); });
  x = a_(0);
  expect_error("past the limit of 20000", [&] { repeat([&] { x = a_(x * x); }); });
  expect_error("limit is 16 dimensions", [&] { k_.placeholder(Shape(17, 1)); });
  expect_error("limit is 1000", [&] { k_.mutate({}, [&] { repeat([&] { a_(0) = 1; }); }); });
  const std::function<void()> branch = [&] { k_.if_(n_ > 0, branch); };
  expect_error("limit is 200 bodies", branch, 1);
  const std::function<void(Expr)> loop = [&](const Expr&) { k_.for_(0, 2, loop); };
  expect_error("limit is 32 loops", [&] { loop(0); }, 1);

  const Tensor b = k_.copy({1});
  const std::vector<Expr> kept = tabulated(1001, [&](size_t) -> Expr { return b(0); });
  b(0) = 2;
  b(0) = std::accumulate(kept.begin(), kept.begin() + 500, Expr(0));
  b(0) = std::accumulate(kept.begin() + 500, kept.end(), Expr(0));
  expect_error("limit is 1000 values", [&] { k_.function("f", {b}); }, 4);
}

}  // namespace
}  // namespace strop::dsl
