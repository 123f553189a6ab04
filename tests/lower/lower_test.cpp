#include "core/lower/lower.h"

#include <gmock/gmock.h>

#include <regex>

#include "core/ir/print.h"
#include "core/schedule/text.h"
#include "tests/kernels.h"
#include "tests/statements.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string loops(const Program& program, const std::string& schedule) {
  return to_string(
      lower(program, parse_steps({"schedule", schedule}), parse_target("cpu:avx2", 1)));
}

constexpr const char* kPackedTiles = R"(
  C: split n by 64 into n.block n
  C: split n by 16 into n.tile n
  C: split m by 6 into m.tile m
  C: reorder n.block m.tile n.tile k m n
  C: unroll m
  C: vectorize n
  C: pack B at n.block)";

TEST(Lowering, PeelsARaggedVectorOffItsLoop) {
  EXPECT_EQ(loops(kernel("def twice(float(N) X) -> (Y) { Y(i) = X(i) * 2 }", {{"N", 21}}),
                  "Y: split i by 8 into io ii\nY: vectorize ii"),
            R"(twice(float32 X[21], float32 Y[21]):
  for io in 0:2
    vector<8> ii in 0:8
      Y[8*io + ii] = X[8*io + ii] * 2.0
  vector<8> ii in 0:5
    Y[ii + 16] = X[ii + 16] * 2.0
)");
}

TEST(Lowering, KeepsAPartialSumInEachLaneAndMergesThem) {
  EXPECT_EQ(loops(kernel("def total(float(N) X) -> (Y) { Y +=! X(i) }", {{"N", 12}}),
                  "Y: split i by 4 into io ii\nY: vectorize ii"),
            R"(total(float32 X[12], float32 Y[1]):
  local float32 Y.acc[4]
  vector<4> ii in 0:4
    Y.acc[ii] = 0.0
  for io in 0:3
    vector<4> ii in 0:4
      Y.acc[ii] = Y.acc[ii] + X[4*io + ii]
  vector<2> ii in 0:2
    Y.acc[ii] = Y.acc[ii] + Y.acc[ii + 2]
  Y.acc[0] = Y.acc[0] + Y.acc[1]
  Y[0] = Y.acc[0]
)");
}

TEST(Lowering, RaggedTilesOfConstantSizesNeedNoGuards) {
  const std::string text =
      loops(example("matmul", {{"M", 509}, {"N", 251}, {"K", 1021}}), kPackedTiles);
  EXPECT_THAT(text, HasSubstr("vector<8> n in 0:3"));
  EXPECT_THAT(text, Not(HasSubstr("if ")));
  EXPECT_THAT(text, Not(HasSubstr("?")));
  EXPECT_THAT(text, Not(HasSubstr("n in 0:min")));
}

TEST(Lowering, RaggedTilesOfSymbolicSizesCountTheirRowsOutsideTheReduction) {
  const std::regex guarded_step(R"(for k in .*\n(.*(vector|C\.acc).*\n)* *if )");
  const Program program = example("matmul", {{"N", 64}, {"K", 32}});
  for (const std::string sums : {"", "\nC: accumulate_at n.block"}) {
    const std::string text = loops(program, kPackedTiles + sums);
    EXPECT_FALSE(std::regex_search(text, guarded_step)) << text;
    const std::regex reduction("for k in 0:32\n *vector<8> n in 0:8\n *C");
    EXPECT_EQ(std::distance(std::sregex_iterator(text.begin(), text.end(), reduction), {}), 6);
  }
}

TEST(Lowering, PacksATransposedOperandThroughRegisters) {
  EXPECT_THAT(loops(example("matmul_transposed"), kPackedTiles),
              HasSubstr("transpose<8> B.packed"));
}

TEST(Lowering, FactorsPastTheExtentAddNoIterations) {
  const Program small = example("matmul", {{"M", 64}, {"N", 64}, {"K", 8}});
  EXPECT_THAT(loops(small, "C: rfactor k by 1073741824 into P"), HasSubstr("for k in 0:8\n"));
  EXPECT_EQ(loops(small, "C: split m by 1073741824 into a m\nC: split a by 1073741824 into b a"),
            loops(small, "C: split m by 64 into a m\nC: split a by 1 into b a"));
}

TEST(Lowering, CopiesAnInPlaceOutputOnlyIfItIsNeededAfterBeingOverwritten) {
  const std::string folds = "def f(float(N,K) X) -> (Y) { Y(i) += X(i,k) ";
  EXPECT_THAT(loops(kernel(folds + "}"), ""), Not(HasSubstr("Y.0")));
  const Program reverses = kernel(folds + "T(i) = Y(N-1-i) where i in 0:N  Y(i) = T(i) }");
  EXPECT_THAT(loops(reverses, ""), Not(HasSubstr("Y.0")));
  EXPECT_THAT(loops(reverses, "T: inline\nY.1: compute_at Y i"), HasSubstr("local float32 Y.0[N]"));
}

TEST(Lowering, UpdatesInPlaceUnlessTheOldValuesAreStillRead) {
  const GridUpdate b;
  EXPECT_THAT(loops(b.adding(b.j, b.i), ""), Not(HasSubstr("B.0")));
  const Program transposing =
      b.with(make_stmt(Assign{b.at(b.i, b.j), load(Type::int32(), b.old, {b.j, b.i})}));
  EXPECT_THAT(loops(transposing, ""), HasSubstr("local int32 B.0[N*N]"));
}

TEST(Lowering, LeavesAGatherOnlyTheChecksThatDependOnData) {
  const Program rows = kernel("def f(float(V,C) X, int32(N) J) -> (Y) { Y(n,c) = X(J(n),c) }");
  EXPECT_THAT(loops(rows, ""), Not(HasSubstr("fault")));
}

}  // namespace
}  // namespace strop
