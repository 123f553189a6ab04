#include "tests/dsl_modules/helpers.h"

namespace strop::dsl {
namespace {

Function shifted_matmul() {
  return def(R"(def f(float(M,K) A, float(K,N) B) -> (Y) {
    T(m,k) = A(m,k) * 1
    C(m,n) +=! T(m,k) * B(k,n)
    Y(m,n) = C(m,n) + 1
  })");
}

void expect_shifted_matmul(const Schedule& schedule) {
  const Buffer a = small_integers({13, 37}, 1);
  const Buffer b = small_integers({37, 21}, 2);
  const Buffer y = poisoned({13, 21});
  build(schedule)({a, b, y});
  std::vector<double> expected = plain_matmul(a, b);
  for (double& value : expected) value += 1;
  EXPECT_EQ(y.to_float64(), expected) << schedule;
}

Schedule tiled() {
  return Schedule::naive(shifted_matmul())
      .on("T")
      .compute_inline()
      .on("Y")
      .split("m", 4, "mo", "mi")
      .fuse("mi", "n", "rest")
      .parallel("mo")
      .on("C")
      .compute_at("Y", "mo")
      .split("n", 8, "no", "ni")
      .split("m", 2, "mo", "mi")
      .reorder({"no", "mo", "k", "mi", "ni"})
      .unroll("mi")
      .unroll("k", 2)
      .vectorize("ni")
      .accumulate_at("mo")
      .pack("B", "no")
      .prefetch("A", "mo", "mo", 1);
}

TEST(HandSchedule, NaiveAndDefaultGiveTheSameAnswer) {
  const Schedule naive = Schedule::naive(shifted_matmul());
  const Schedule guess = Schedule::default_for(shifted_matmul());
  EXPECT_EQ(to_string(naive), "schedule 1\n");
  EXPECT_THAT(to_string(guess), HasSubstr("vectorize"));
  expect_shifted_matmul(naive);
  expect_shifted_matmul(guess);
}

TEST(HandSchedule, TakesEveryStep) {
  EXPECT_EQ(to_string(tiled()), R"(schedule 1
T: inline
Y: split m by 4 into mo mi
Y: fuse mi n into rest
Y: parallel mo
C: compute_at Y mo
C: split n by 8 into no ni
C: split m by 2 into mo mi
C: reorder no mo k mi ni
C: unroll mi
C: unroll k by 2
C: vectorize ni
C: accumulate_at mo
C: pack B at no
C: prefetch A at mo ahead mo by 1
)");
  expect_shifted_matmul(tiled());

  const Schedule parts = Schedule::naive(shifted_matmul()).on("C").rfactor("k", 16, "P");
  EXPECT_THAT(parts.stages(), ElementsAre("T", "P", "C", "Y"));
  expect_shifted_matmul(parts.on("P").parallel("k.block"));
}

TEST(HandSchedule, ComesBackFromItsText) {
  const Schedule copy = Schedule::parse(shifted_matmul(), to_string(tiled()));
  EXPECT_EQ(build(copy).source(Code::Loops), build(tiled()).source(Code::Loops));
  EXPECT_NE(build(copy).source(Code::Loops), build(shifted_matmul()).source(Code::Loops));

  const char* bad = "schedule 1\nC: parallel k";
  EXPECT_THAT(refusal([&] { (void)Schedule::parse(copy.function(), bad); }),
              HasSubstr("<schedule>:2:1: error:"));
}

TEST(HandSchedule, IsAValueThatNamesItsStagesAndLoops) {
  const Schedule plain = Schedule::naive(shifted_matmul()).on("C");
  const Schedule split = plain.split("n", 8, "no", "ni");
  EXPECT_THAT(plain.loops(), ElementsAre("m", "n", "k"));
  EXPECT_THAT(split.loops(), ElementsAre("m", "no", "ni", "k"));
  EXPECT_THAT(plain.stages(), ElementsAre("T", "C", "Y"));
  EXPECT_THAT(tiled().stages(), ElementsAre("C", "Y"));
}

TEST(HandSchedule, RefusesAStepAtOnceIfItCannotApply) {
  const Schedule s = Schedule::naive(shifted_matmul()).on("C");
  EXPECT_THAT(refusal([&] { (void)s.on("Z"); }), HasSubstr("the stages are `T`, `C` and `Y`"));
  EXPECT_THAT(refusal([&] { (void)s.vectorize("j"); }), HasSubstr("it has `m`, `n` and `k`"));
  EXPECT_THAT(refusal([&] { (void)s.split("n", 0, "a", "b"); }), HasSubstr("0 is not between 1"));
  EXPECT_THAT(refusal([&] { (void)s.split("n", 2, "a b", "c"); }), HasSubstr("letters, digits"));
  EXPECT_THAT(refusal([&] { (void)s.split("n", 2, "a", "b#"); }), HasSubstr("letters, digits"));
  EXPECT_THAT(refusal([&] { (void)s.compute_inline(); }), HasSubstr("cannot apply `C: inline`"));
  const Function& f = s.function();
  EXPECT_THAT(refusal([&] { (void)Schedule::naive(f, {{"Q", 1}}); }), HasSubstr("no size `Q`"));
}

TEST(HandSchedule, BlamesTheLineOfAStepThatProvesIllegalLater) {
  Schedule s = Schedule::naive(shifted_matmul()).on("C").split("n", 8, "no", "ni");
  s = s.vectorize("ni");
  s = s.parallel("m");
  EXPECT_THAT(refusal([&] { s.check(); }, 2), HasSubstr("cannot apply `C: vectorize ni`"));
  EXPECT_THAT(refusal([&] { Module({s}); }, 3), HasSubstr("innermost"));
  expect_shifted_matmul(s.reorder({"k", "ni"}));
}

}  // namespace
}  // namespace strop::dsl
