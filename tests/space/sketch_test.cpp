#include "search/space/sketch.h"

#include <gmock/gmock.h>

#include "core/frontend/ops.h"
#include "core/ir/constant_inputs.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/schedule.h"
#include "core/schedule/text.h"
#include "search/strategy/point.h"
#include "tests/kernels.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::Not;

Target machine(const std::string& name, int threads) {
  return {parse_target(name, threads).isa, Caches{}, threads};
}

std::string untuned(const Program& program, int threads = 1) {
  return to_string(default_schedule(program, machine("cpu:avx2", threads)));
}

TEST(Sketch, HoldsTheHandWrittenMatmulSchedule) {
  const Program program = example("matmul", {{"M", 1024}, {"N", 1024}, {"K", 1024}});
  const Target target = machine("cpu:avx2", 1);
  const Steps by_hand =
      parse_schedule(read_source(STROP_SOURCE_DIR "/examples/matmul.schedule"), program);
  ReplayChooser chooser({{"C.tile_vectors", 2},
                         {"C.tile_rows", 6},
                         {"C.panel_stays", 0},
                         {"C.depth_block", 256},
                         {"C.column_block", 256}});
  EXPECT_EQ(to_string(lower(program, sketch(program, target, chooser), target)),
            to_string(lower(program, by_hand, target)));
}

TEST(Sketch, DoesNotMultiplyTheReadsOfAChainOfStencils) {
  std::string text = "def f(float(N) T0) -> (T12) {";
  for (int i = 0; i < 12; ++i)
    text += fmt::format(" T{1}(i) = T{0}(i) + T{0}(i+1) + T{0}(i+2)", i, i + 1);
  const Program program = kernel(text + " }", {{"N", 4096}});
  const Schedule schedule =
      make_schedule(program, default_schedule(program, machine("cpu:avx2", 1)));
  for (const Stage& stage : schedule.program.stages) EXPECT_LT(stage.values[0]->weight, 60);
}

TEST(Sketch, GivesTheLanesToAPoolingsResultsAndNotToItsWindow) {
  const Program pool =
      kernel("def f(float(R,C) X) -> (Y) { Y(r,c) max=! X(r,2*c+k) where k in 0:3 }");
  EXPECT_THAT(untuned(pool), HasSubstr("vectorize c"));
}

TEST(DefaultSchedule, WritesOutTheWindowOfAPaddedPooling) {
  const Program pool = kernel(R"(def f(float(64,256) X) -> (Y) {
    Y(r,c) max=! 2*c + k >= 1 ? X(r, 2*c + k - 1) : 0 where c in 0:128, k in 0:3 })");
  EXPECT_THAT(untuned(pool), HasSubstr("unroll k"));
}

TEST(Sketch, EverySampleIsLegal) {
  RandomEngine random(1);
  for (const char* name :
       {"matmul", "matmul_transposed", "linear_relu", "conv2d", "layernorm", "softmax"}) {
    for (int n = 0; n < 60; ++n) {
      const Program symbolic = example(name);
      Sizes sizes;
      for (const Var size : symbolic.sizes) {
        const int64_t value = std::array{1, 3, 17, 64, 509, 4096}[random() % 6];
        if (n % 6 != 0)
          sizes[symbolic.name_of(size)] = symbolic.sizes.size() > 3 ? value % 61 : value;
      }
      const Program program = specialize(symbolic, sizes);
      const Target target = machine(n % 2 == 0 ? "cpu:avx2" : "cpu:avx512", 1 + (n % 5));
      sample_point(
          [&](Chooser& chooser) {
            const Steps steps = sketch(program, target, chooser);
            EXPECT_NO_THROW(make_schedule(program, steps))
                << to_string(program) << to_string(steps);
          },
          0.2, random);
    }
  }
}

/// Takes the preferred options, and expects each question once and a legal schedule.
void expect_sound(const Program& program, const Target& target) {
  const DecisionPath path = replay(
      [&](Chooser& chooser) {
        EXPECT_NO_THROW(make_schedule(program, sketch(program, target, chooser)));
      },
      {});
  EXPECT_EQ(answers_of(path).size(), path.size());
}

TEST(Sketch, LeavesAnOutputOutOfRowsThatNeedOnlyPartOfIt) {
  expect_sound(kernel(R"(def f(float(R,C) X, float(J) W) -> (Y, Z) {
                           Y(r,c) = 2 * X(r,c)
                           T(r,c) = exp(Y(r,c))
                           Z(r,j) = T(r,0) * W(j) })",
                      {{"R", 64}, {"C", 64}, {"J", 64}}),
               machine("cpu:avx2", 2));
}

TEST(Sketch, InlinesWhatOnlyAnUnusedStageNeedsWhole) {
  expect_sound(kernel(R"(def f(float(N) X, int32(N) I) -> (Y) {
                           T(i) = X(i) + 1
                           unused(i) = T(I(i))
                           Y(i) = 2 * T(i) })"),
               machine("cpu:avx2", 1));
}

TEST(Sketch, AsksAboutPartialResultsAndThreadsSeparately) {
  expect_sound(kernel("def f(float(R,C) X) -> (Y) { Y(r) +=! X(r,c) }", {{"R", 3}, {"C", 20000}}),
               machine("cpu:avx2", 4));
}

TEST(Sketch, OffersNoThreadsToAProductOfAboutAMicrosecond) {
  const auto with_threads = [](const Program& program) {
    ReplayChooser chooser({{"C.parallel", 1}});
    return to_string(sketch(program, machine("cpu:avx2", 2), chooser));
  };
  const Sizes cube{{"M", 32}, {"N", 32}, {"K", 32}};
  EXPECT_THAT(with_threads(example("matmul", cube)), Not(HasSubstr("parallel")));
  for (const Program& longer :
       {example("matmul", {{"M", 48}, {"N", 48}, {"K", 48}}),
        example("matmul", {{"M", 1}, {"N", 256}, {"K", 128}}),
        kernel("def f(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! exp(A(m,k) * B(k,n)) }",
               cube)}) {
    EXPECT_THAT(with_threads(longer), HasSubstr("parallel"));
  }
}

TEST(Sketch, KeepsTilesOfBytesWithinTheLimitOnLanes) {
  expect_sound(
      kernel("def f(uint8(K,N) X) -> (Y) { Y(n) max=! X(k,n) }", {{"K", 512}, {"N", 3072}}),
      machine("cpu:avx512", 1));
}

TEST(Sketch, TakesAnyDepthThatCanBeAddressed) {
  expect_sound(example("matmul", {{"M", 32}, {"N", 2}, {"K", (int64_t{1} << 48) + 1}}),
               machine("cpu:avx2", 1));
}

TEST(Sketch, StopsInliningBeforeSubscriptsExplode) {
  std::string text = "def f(float(100) T0) -> (T30) {\n";
  for (int link = 1; link <= 30; ++link) {
    text += fmt::format("T{}(i) = T{}(i/2 + i/3) where i in 0:100\n", link, link - 1);
  }
  const Program program = kernel(text + "}");
  const Target target = machine("cpu:avx2", 1);
  expect_sound(program, target);
  EXPECT_LT(to_string(lower(program, default_schedule(program, target), target)).size(), 200'000);
}

TEST(Sketch, FollowsStructureAndNotNames) {
  const Sizes sizes{{"M", 300}, {"N", 300}, {"K", 300}};
  const Program shortest_paths = kernel(
      "def paths(float(M,K) A, float(K,N) B) -> (C) { C(m,n) min=! A(m,k) + B(k,n) }", sizes);
  EXPECT_EQ(untuned(shortest_paths), untuned(example("matmul", sizes)));
  EXPECT_THAT(untuned(shortest_paths), HasSubstr("pack B"));
}

TEST(DefaultSchedule, FillsTheRegistersThatTheTargetHas) {
  const Program program = example("matmul", {{"M", 768}, {"N", 768}, {"K", 768}});
  const auto loops = [&](const std::string& name) {
    const Target target = machine(name, 1);
    return to_string(lower(program, default_schedule(program, target), target));
  };
  EXPECT_THAT(loops("cpu:avx2"), HasSubstr("C.acc[96]"));
  EXPECT_THAT(loops("cpu:avx512"), HasSubstr("C.acc[384]"));
}

TEST(DefaultSchedule, DoesNotPackPanelsForAFewRows) {
  const Sizes skinny{{"M", 8}, {"N", 4096}, {"K", 1024}};
  EXPECT_THAT(untuned(example("matmul", skinny)), Not(HasSubstr("pack B")));
  EXPECT_THAT(untuned(example("matmul_transposed", skinny)), HasSubstr("vectorize k"));
}

TEST(DefaultSchedule, SumsApartFromTheResultOnlyWhilePanelsStream) {
  const auto with_rows = [](int64_t rows) {
    return untuned(example("matmul", {{"M", rows}, {"N", 4096}, {"K", 1024}}));
  };
  EXPECT_THAT(with_rows(8), HasSubstr("accumulate_at n.block"));
  EXPECT_THAT(with_rows(512), Not(HasSubstr("accumulate_at")));
}

TEST(DefaultSchedule, FusesANormIntoOnePassOverRows) {
  const std::string schedule = untuned(example("layernorm"), 4);
  for (const std::string stage : {"sum", "mean", "squares", "rstd"}) {
    EXPECT_THAT(schedule, HasSubstr(stage + ": compute_at Y r.tile"));
  }
  EXPECT_THAT(schedule, HasSubstr("Y: parallel r.tile"));
}

TEST(DefaultSchedule, RunsAnEpilogueOnEachBlock) {
  EXPECT_THAT(untuned(example("linear_relu")), HasSubstr("Y.1: compute_at Y n.block"));
}

Program op(const std::string& name, const Defines& defines, const Sizes& sizes) {
  return specialize(op_program(name, defines), sizes);
}

std::string untuned_loops(const Program& program) {
  const Target target = machine("cpu:avx2", 1);
  return to_string(lower(program, default_schedule(program, target), target));
}

TEST(DefaultSchedule, HoldsAttentionsScoresForABandOfQueries) {
  const std::string schedule =
      untuned(op("attention", {}, {{"G", 12}, {"L", 512}, {"S", 512}, {"D", 64}, {"E", 64}}));
  for (const std::string stage : {"dot", "weight", "sum"}) {
    EXPECT_THAT(schedule, HasSubstr(stage + ": compute_at Y l.band"));
  }
}

Sizes image(int64_t side, int64_t window) {
  return {{"N", 1},   {"C", 128},     {"H", side},   {"W", side},
          {"F", 256}, {"KH", window}, {"KW", window}};
}

TEST(DefaultSchedule, FillsAConvolutionsVectors) {
  EXPECT_THAT(untuned(op("conv2d", {{"padding", "1"}}, image(56, 3))), HasSubstr("Y: unroll y"));
  EXPECT_THAT(untuned(op("conv2d", {}, image(14, 1))), HasSubstr("vectorize y.fused"));
  const Program narrow = op("conv2d", {{"padding", "1"}}, image(10, 3));
  EXPECT_THAT(untuned(narrow), HasSubstr("Y: vectorize f"));
  EXPECT_THAT(untuned_loops(narrow), HasSubstr("transpose"));
}

TEST(DefaultSchedule, GivesAnAveragePoolsLanesToItsResults) {
  const Program pool = op("avg_pool2d", {{"window", "3"}, {"padding", "1"}},
                          {{"N", 1}, {"C", 64}, {"H", 112}, {"W", 112}});
  EXPECT_THAT(untuned(pool), HasSubstr("sum: vectorize x"));
}

TEST(DefaultSchedule, KeepsSoftmaxsExponentialsInItsOutput) {
  EXPECT_THAT(untuned_loops(op("softmax", {}, {{"R", 64}, {"C", 32000}})), Not(HasSubstr("E[")));
}

TEST(DefaultSchedule, SharesALinearLayersResultsAmongThreadsForOneRow) {
  const std::string schedule = untuned(op("linear", {}, {{"M", 1}, {"N", 768}, {"K", 768}}), 2);
  EXPECT_THAT(schedule, HasSubstr("Y: fuse m n.tile into m.fused\nY: parallel m.fused"));
  EXPECT_THAT(schedule, HasSubstr("product: compute_at Y m.fused"));
}

TEST(DefaultSchedule, FetchesConstantWeightsAheadInEachStepForFewRows) {
  const Program linear = op("linear", {}, {{"M", 8}, {"N", 3072}, {"K", 768}});
  EXPECT_THAT(untuned(with_constant_inputs(linear, {"W"})),
              HasSubstr("prefetch W at k ahead k by"));
}

TEST(DefaultSchedule, SpreadsTheHintsForTheNextBlockOverTheDepthForMoreRows) {
  const Sizes sizes{{"M", 128}, {"N", 3072}, {"K", 768}};
  EXPECT_THAT(untuned(with_constant_inputs(op("linear", {}, sizes), {"W"})),
              HasSubstr("prefetch W at k.step ahead k.panel by 1"));
  EXPECT_THAT(untuned(op("matmul", {}, sizes)),
              HasSubstr("prefetch B at k.step ahead k.panel by 1"));
}

TEST(DefaultSchedule, SharesALongSumAmongThreads) {
  const Program sum = kernel("def f(float(N) X) -> (Y) { Y +=! X(i) }", {{"N", 1 << 24}});
  EXPECT_THAT(untuned(sum, 4), HasSubstr("Y.partial: parallel"));
}

}  // namespace
}  // namespace strop
