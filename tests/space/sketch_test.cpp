#include "search/space/sketch.h"

#include <gmock/gmock.h>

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

TEST(DefaultSchedule, DoesNotPackForAFewRows) {
  const Sizes skinny{{"M", 8}, {"N", 4096}, {"K", 1024}};
  EXPECT_THAT(untuned(example("matmul", skinny)), Not(HasSubstr("pack")));
  EXPECT_THAT(untuned(example("matmul_transposed", skinny)), HasSubstr("vectorize k"));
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

TEST(DefaultSchedule, SharesALongSumAmongThreads) {
  const Program sum = kernel("def f(float(N) X) -> (Y) { Y +=! X(i) }", {{"N", 1 << 24}});
  EXPECT_THAT(untuned(sum, 4), HasSubstr("Y.partial: parallel"));
}

}  // namespace
}  // namespace strop
