#include <gmock/gmock.h>

#include "core/schedule/regions.h"
#include "core/schedule/text.h"
#include "tests/kernels.h"
#include "tests/schedule/verdict.h"

namespace strop {
namespace {

using testing::HasSubstr;

std::string matmul(const std::string& schedule) { return verdict(example("matmul"), schedule); }
std::string softmax(const std::string& schedule) { return verdict(example("softmax"), schedule); }

TEST(Legality, UnknownNamesListTheChoices) {
  EXPECT_EQ(matmul("D: parallel m"), "there is no stage `D`: the stages are `C`");
  EXPECT_EQ(matmul("C: parallel i"), "`C` has no loop `i`: it has `m`, `n` and `k`");
  EXPECT_EQ(matmul("C: pack X at m"), "`C` does not read `X`: the choices are `A` and `B`");
}

TEST(Legality, LoopStepsNeedLoopsThatSuitThem) {
  EXPECT_THAT(matmul("C: split m by 0 into a b"), HasSubstr("0 is not between 1 and"));
  EXPECT_THAT(matmul("C: split m by 4 into a n"), HasSubstr("already has a loop `n`"));
  EXPECT_THAT(matmul("C: fuse m k into a"), HasSubstr("not directly inside"));
  EXPECT_THAT(matmul("C: fuse n k into a"), HasSubstr("only one of `n` and `k` is reduced"));
  EXPECT_THAT(matmul("C: reorder m n m"), HasSubstr("listed twice"));
  EXPECT_THAT(matmul("C: parallel m\nC: split m by 2 into a b"), HasSubstr("already parallel"));
  EXPECT_THAT(matmul("C: pack A at m\nC: split m by 2 into a b"), HasSubstr("`A` is packed at it"));
}

TEST(Legality, OnlyAnInputIsLaidOutAndOnlyOnce) {
  EXPECT_EQ(matmul("C: layout B\nC: split n by 8 into a b\nC: pack A at m"), "legal");
  EXPECT_EQ(matmul("C: layout B\nC: pack B at m"), "`B` is already laid out");
  EXPECT_THAT(matmul("C: layout B\nC: rfactor k by 4 into P"), HasSubstr("cannot follow"));
  EXPECT_THAT(softmax("Y: layout sum"), HasSubstr("only an input is laid out"));
}

TEST(Legality, AVectorLoopHoldsOnlyAnUnrolledGroupOfTerms) {
  const std::string loops =
      "C: split n by 8 into no n\nC: split k by 2 into k pair\nC: reorder k n\nC: vectorize n\n";
  EXPECT_EQ(matmul(loops + "C: unroll pair"), "legal");
  EXPECT_THAT(matmul(loops), HasSubstr("not the innermost"));
  EXPECT_THAT(matmul(loops + "C: unroll pair\nC: pack B at pair"), HasSubstr("`n` is vectorized"));
}

TEST(Legality, ThreadsNeverShareAResult) {
  EXPECT_THAT(matmul("C: parallel k"), HasSubstr("`rfactor`"));
  EXPECT_EQ(matmul("C: rfactor k by 64 into P\nP: parallel k.block"), "legal");
  EXPECT_THAT(matmul("C: parallel m\nC: parallel n"), HasSubstr("inside the parallel loop `m`"));
  EXPECT_THAT(softmax("Y: parallel r\nsum: compute_at Y r\nsum: parallel r"),
              HasSubstr("inside the parallel loop"));
}

TEST(Legality, PartialResultsCanBeFactoredAgain) {
  EXPECT_EQ(
      matmul("C: rfactor k by 16 into P\nP: rfactor k by 3 into Q\nQ: parallel k.block.block"),
      "legal");
}

TEST(Legality, StraightLineCodeIsBounded) {
  EXPECT_THAT(matmul("C: vectorize k"), HasSubstr("runs up to K times"));
  EXPECT_THAT(matmul("C: split k by 513 into a b\nC: vectorize b"), HasSubstr("513 lanes"));
  EXPECT_THAT(verdict(example("matmul", {{"M", 40}, {"N", 40}}), "C: unroll m\nC: unroll n"),
              HasSubstr("more than 1024 copies"));
}

TEST(Legality, OnlyTemporaryMapsAreInlined) {
  EXPECT_EQ(softmax("E: inline"), "legal");
  EXPECT_THAT(softmax("sum: inline"), HasSubstr("is a reduction"));
  EXPECT_THAT(softmax("Y: inline"), HasSubstr("is an output"));
  EXPECT_THAT(softmax("E: parallel r\nE: inline"), HasSubstr("cannot follow other steps"));
  EXPECT_THAT(softmax("Y: pack E at r\nE: inline"), HasSubstr("no longer reads `E`"));
}

TEST(ComputeAt, NeedsEveryReaderInsideTheLoop) {
  EXPECT_THAT(softmax("E: compute_at Y r"), HasSubstr("`sum` reads `E` outside that loop"));
  EXPECT_EQ(softmax("E: compute_at Y r\nsum: compute_at Y r"), "legal");
  EXPECT_THAT(softmax("sum: compute_at E r"), HasSubstr("does not come after"));
  EXPECT_THAT(softmax("sum: compute_at Y c\nY: pack sum at r"), HasSubstr("further in"));
}

TEST(ComputeAt, TakesAnOutputOnlyIfItIsCoveredExactlyOnce) {
  const Program program = kernel(R"(def f(float(R,C) X) -> (Y, total) {
    total(r) +=! X(r,c)
    Y(r,c) = X(r,c) / total(r) })");
  EXPECT_EQ(verdict(program, "Y: split r by 3 into a b\ntotal: compute_at Y a"), "legal");
  EXPECT_THAT(verdict(program, "total: compute_at Y c"), HasSubstr("exactly once"));
  EXPECT_THAT(verdict(program, "Y: split r by 3 into a b\nY: reorder b a\ntotal: compute_at Y b"),
              HasSubstr("exactly once"));
}

TEST(ComputeAt, SeesThatAFusedLoopOverSymbolicRowsCoversAnOutput) {
  const Program program = kernel(R"(def f(float(B,T,C) X) -> (Y, S) {
    S(b,t) +=! X(b,t,c)
    Y(b,t,c) = X(b,t,c) - S(b,t) / C })");
  EXPECT_EQ(verdict(program, "Y: split t by 4 into a t\nY: fuse b a into f\nS: compute_at Y f"),
            "legal");
}

TEST(ComputeAt, AllocatesOnlyWhatOneIterationReads) {
  const Program blur = kernel(R"(def f(float(N) X) -> (Y) {
    T(i) = X(i) * 2
    Y(i) = T(i) + T(i + 2) })");
  const Schedule schedule =
      make_schedule(blur, parse_steps({"schedule", "Y: split i by 8 into a b\nT: compute_at Y a"}));
  const Placements placements = infer_regions(schedule, nonempty_facts(schedule.program));
  EXPECT_EQ(placements.at(blur.stages.front().id()).region.at(0).capacity, 10);
}

}  // namespace
}  // namespace strop
