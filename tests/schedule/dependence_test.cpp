#include <gmock/gmock.h>

#include "tests/kernels.h"
#include "tests/schedule/verdict.h"
#include "tests/statements.h"

namespace strop {
namespace {

using testing::HasSubstr;

constexpr const char* kVectorizeJ = "B: split j by 8 into jo j\nB: vectorize j";

TEST(Dependence, ALoopThatCarriesOneIsNeitherThreadedNorVectorized) {
  const GridUpdate b;
  const Program along_rows = b.adding(b.i, max(Index(b.j) - 1, 0));
  EXPECT_EQ(verdict(along_rows, "B: parallel j"),
            "`j` cannot be parallel: it carries a dependence, as its iterations may touch the same "
            "elements of `B`");
  EXPECT_THAT(verdict(along_rows, kVectorizeJ), HasSubstr("`j` cannot be vectorized: it carries"));
  EXPECT_THAT(verdict(along_rows, "B: fuse i j into f"), HasSubstr("only one of `i` and `j`"));
  EXPECT_EQ(verdict(along_rows, "B: parallel i\nB: reorder j i\nB: unroll j by 2"), "legal");
}

TEST(Dependence, TwoSuchLoopsKeepTheirOrderAndSoDoThePartsOfOne) {
  const GridUpdate b;
  EXPECT_THAT(verdict(b.adding(b.j, b.i), "B: reorder j i"),
              HasSubstr("`i` cannot be reordered with `j`"));
  EXPECT_EQ(verdict(b.adding(b.j, b.i), "B: fuse i j into f"), "legal");
  EXPECT_THAT(verdict(b.adding(0, b.j), "B: split i by 4 into io ii\nB: reorder ii io"),
              HasSubstr("`io` cannot be reordered with `ii`"));
}

TEST(Dependence, LanesMustTakeTheSameSteps) {
  GridUpdate b;
  const Var k = b.program.add_var("k");
  const Stmt twice =
      make_stmt(Assign{b.at(b.i, b.j), binary(Op::Add, b.at(b.i, b.j), b.at(b.i, b.j))});
  EXPECT_EQ(verdict(b.with(serial_loop(k, 0, b.i, twice)), kVectorizeJ), "legal");
  EXPECT_THAT(verdict(b.with(serial_loop(k, 0, b.j, twice)), kVectorizeJ),
              HasSubstr("the bounds of the loop `k` vary with `j`"));
  const Expr positive = binary(Op::Less, integer_constant(Type::int32(), 0), b.at(b.i, b.j));
  EXPECT_THAT(verdict(b.with(make_stmt(While{positive, twice})), kVectorizeJ),
              HasSubstr("as long as the data says"));
}

TEST(Dependence, AReducerWithNoMergeTakesItsInputsInOrder) {
  Program program = kernel("def f(int32(M,N,K) X) -> (Y) { Y(m) +=! X(m,n,k) }");
  program.stages[0].reduction->reducer.merge.clear();
  for (const char* schedule :
       {"Y: reorder k n", "Y: rfactor k by 4 into P", "Y: split k by 8 into o k\nY: vectorize k"}) {
    EXPECT_THAT(verdict(program, schedule), HasSubstr("the reducer of `Y` has no merge"));
  }
  EXPECT_EQ(verdict(program, "Y: split m by 8 into o m\nY: reorder n k m\nY: vectorize m"),
            "legal");
}

TEST(Dependence, WhatIsGatheredFromIsStoredWhole) {
  const Program program =
      kernel("def f(float(N) X, int32(M) J) -> (Y) { T(i) = 2 * X(i)  Y(i) = T(J(i)) }");
  for (const char* schedule : {"T: inline", "T: compute_at Y i", "Y: pack T at i"}) {
    EXPECT_THAT(verdict(program, schedule),
                HasSubstr("reads `T` at positions that depend on data"));
  }
  EXPECT_EQ(verdict(program, "Y: pack J at i"), "legal");
}

}  // namespace
}  // namespace strop
