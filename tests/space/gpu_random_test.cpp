#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/schedule.h"
#include "core/schedule/text.h"
#include "search/space/access.h"
#include "search/space/dice.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"
#include "search/strategy/point.h"
#include "tests/kernels.h"
#include "tests/property/kernel_generator.h"
#include "tests/property/program_generator.h"
#include "tests/space/gpus.h"

namespace strop {
namespace {

using Features = std::set<std::string>;

Program with_awkward_sizes(const Program& program, uint64_t seed) {
  Dice dice(~seed);
  if (dice.percent(40)) return program;
  Sizes sizes;
  for (const Var size : program.sizes)
    sizes[program.name_of(size)] = dice.pick({2, 7, 17, 33, 100});
  return specialize(program, sizes);
}

Program generated(uint64_t seed) {
  return with_awkward_sizes(seed % 2 == 0 ? kernel(random_kernel(seed)) : random_program(seed),
                            seed);
}

void add_loop_features(const Stage& stage, const Nest& nest, Features& features) {
  for (const Loop& loop : nest.loops) {
    const char dimension = "xyz"[loop.dimension];
    if (loop.kind == LoopKind::Block) features.insert(fmt::format("blocks along {}", dimension));
    if (loop.kind == LoopKind::Vector) features.insert("a vector");
    if (loop.kind == LoopKind::Unrolled) features.insert("an unrolled loop");
    if (loop.kind != LoopKind::Thread) continue;
    features.insert(fmt::format("{}threads along {}", loop.reduced ? "merging " : "", dimension));
    if (stage.effect) features.insert("statements on threads");
    if (nest.level) features.insert("threads of a fused stage");
  }
}

Features features_of(const Program& program, const Steps& steps) {
  Features features;
  const Schedule schedule = make_schedule(program, steps);
  for (const auto& [stage, nest] : schedule.nests) {
    add_loop_features(*schedule.program.producer(stage), nest, features);
    if (nest.level) {
      features.insert(is_inside_threads(schedule, nest.level->value) ? "a private stage"
                                                                     : "a shared stage");
    }
    if (nest.accumulator) features.insert("a placed accumulator");
    if (!nest.packs.empty()) features.insert("a pack");
    for (const auto& [share, step] : nest.shares) {
      features.insert(share.buffers > 1 ? "several buffers" : "one buffer");
      if (share.pad > 0) features.insert("a pad");
      if (share.transposed) features.insert("a transposed share");
    }
  }
  for (const Step& step : steps) {
    if (std::holds_alternative<Rfactor>(step.action)) features.insert("partial results");
    if (std::holds_alternative<Inline>(step.action)) features.insert("an inlined stage");
  }
  return features;
}

TEST(RandomGpuSchedule, LowersAndOftenHasEachKindOfStep) {
  constexpr int kCases = 300;
  std::map<std::string, int> counts;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    const Program program = generated(seed);
    const Target target = all_gpus()[seed / 2 % 4];
    const Steps steps = random_schedule(program, target, seed);
    EXPECT_NO_THROW(lower(program, steps, target)) << seed;
    for (const std::string& feature : features_of(program, steps)) ++counts[feature];
  }
  EXPECT_EQ(counts.size(), 23);
  for (const auto& [feature, count] : counts) EXPECT_GE(count, kCases / 50) << feature;
}

TEST(RandomGpuSchedule, OftenTakesTensorCoresWhereThereAreAny) {
  constexpr int kCases = 40;
  int count = 0;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    const Program program = with_awkward_sizes(
        op_program(seed % 2 == 0 ? "matmul" : "linear", {{"type", "float16"}}), seed);
    const auto tensorizes = [&](const std::string& target) {
      return to_string(random_schedule(program, gpu(target), seed)).find("tensorize") !=
             std::string::npos;
    };
    count += tensorizes("cuda:sm_80") ? 1 : 0;
    EXPECT_FALSE(tensorizes("opencl"));
  }
  EXPECT_GE(count, kCases / 4);
  EXPECT_LE(count, kCases * 3 / 4);
}

TEST(RandomGpuSchedule, DependsOnTheSeedAloneAndSurvivesAsText) {
  const Program program = op_program("rms_norm");
  std::set<std::string> distinct;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Steps steps = random_schedule(program, gpu("cuda"), seed);
    EXPECT_EQ(steps, random_schedule(program, gpu("cuda"), seed));
    EXPECT_EQ(steps, parse_schedule({"schedule", to_string(steps)}, program));
    distinct.insert(to_string(steps));
  }
  EXPECT_GE(distinct.size(), 18);
}

TEST(GpuSketch, NineInTenSamplesOfAnyProgramLower) {
  constexpr int kCases = 120;
  RandomEngine random(3);
  int good = 0;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    const Program program = generated(1000 + seed);
    const Target target = all_gpus()[seed / 2 % 4];
    Steps steps;
    const DecisionPath path = sample_point(
        [&](Chooser& chooser) { steps = sketch(program, target, chooser); }, 0, random);
    EXPECT_EQ(answers_of(path).size(), path.size()) << seed << " asks a question twice";
    good += can_lower(program, steps, target) ? 1 : 0;
  }
  EXPECT_GT(good, kCases * 9 / 10);
}

TEST(GpuDefault, BindsEveryStageOfAnyProgramThatHasAnIndependentAxis) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Program program = generated(seed);
    const Target target = all_gpus()[seed / 2 % 4];
    const Steps steps = default_schedule(program, target);
    EXPECT_NO_THROW(lower(program, steps, target)) << seed;
    const Schedule schedule = make_schedule(program, steps);
    for (const Stage& stage : schedule.program.stages) {
      const Nest& nest = schedule.nests.at(stage.id());
      if (nest.level || part_axes(stage).independent.empty()) continue;
      EXPECT_EQ(nest.loops[0].kind, LoopKind::Block) << to_string(program) << to_string(steps);
      EXPECT_LT(nest.depth_of(LoopKind::Thread), nest.loops.size()) << seed;
    }
  }
}

}  // namespace
}  // namespace strop
