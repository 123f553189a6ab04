#include "search/space/random_schedule.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/frontend/notation.h"
#include "core/frontend/ops.h"
#include "core/schedule/schedule.h"
#include "core/schedule/text.h"
#include "tests/property/kernel_generator.h"
#include "tests/property/program_generator.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

using Features = std::set<std::string>;

bool splits_a_fused_loop(const Nest& nest) {
  std::set<Var> fused;
  return std::ranges::any_of(nest.relations, [&](const Relation& relation) {
    if (const auto* fuse = std::get_if<FuseRelation>(&relation)) fused.insert(fuse->whole);
    const auto* split = std::get_if<SplitRelation>(&relation);
    return split != nullptr && fused.contains(split->whole);
  });
}

bool accumulates_in_blocks(const Nest& nest) {
  if (!nest.accumulator) return false;
  const auto inside = nest.loops.begin() + static_cast<ptrdiff_t>(nest.accumulator_depth());
  return std::ranges::any_of(nest.loops.begin(), inside, &Loop::reduced) &&
         std::ranges::any_of(inside, nest.loops.end(), &Loop::reduced);
}

/// The kinds of step that a schedule has, and the combinations that are hard to lower.
Features features_of(const Program& program, const Steps& steps) {
  Features features;
  for (const Step& step : steps) features.insert("kind " + std::to_string(step.action.index()));
  const Schedule schedule = make_schedule(program, steps);
  for (const auto& [stage, nest] : schedule.nests) {
    if (nest.level && program.is_output(stage)) features.insert("an output at a loop");
    if (splits_a_fused_loop(nest)) features.insert("a fused loop split again");
    if (accumulates_in_blocks(nest)) features.insert("an accumulator in a reduced loop");
    for (const Loop& loop : nest.loops) {
      if (loop.reduced && loop.kind == LoopKind::Vector) features.insert("a vector reduction");
    }
  }
  return features;
}

/// How the constructs that the notation lacks are scheduled, and the families of types that occur.
Features constructs_of(const Program& program, const Steps& steps) {
  Features features;
  const Schedule schedule = make_schedule(program, steps);
  for (const Stage& stage : schedule.program.stages) {
    const Nest& nest = schedule.nests.at(stage.id());
    const std::string sort = stage.effect                            ? "statements"
                             : !whole_reads(stage).empty()           ? "a gather"
                             : stage.results.size() == 1             ? "a plain stage"
                             : stage.reduction->reducer.is_ordered() ? "an ordered reducer"
                                                                     : "a reducer";
    for (const Loop& loop : nest.loops) {
      if (loop.kind == LoopKind::Vector) features.insert(sort + " in vectors");
      if (loop.kind == LoopKind::Parallel) features.insert(sort + " on threads");
    }
    const Type type = schedule.program.lane_type(stage);
    features.insert(type.is_bool()       ? "bool"
                    : type.is_float()    ? to_string(type)
                    : type.fraction > 0  ? "fixed point"
                    : type.bits % 8 != 0 ? "an odd width"
                                         : "an integer");
  }
  return features;
}

Program library_op(const std::string& name) { return parse_notation(find_op(name).value()).at(0); }

TEST(RandomSchedule, OftenHasEachKindOfStepAndEachHardCombination) {
  constexpr int kCases = 400;
  std::map<std::string, int> counts;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    const PropertyCase drawn = draw_case(random_kernel(seed), seed);
    for (const std::string& feature : features_of(drawn.program, drawn.steps)) ++counts[feature];
  }
  constexpr size_t kGpuKinds = 3;  // Bind, share and tensorize, which tests/space counts.
  EXPECT_EQ(counts.size(), std::variant_size_v<Action> - kGpuKinds + 4);
  for (const auto& [feature, count] : counts) EXPECT_GE(count, kCases / 50) << feature;
}

TEST(RandomSchedule, OftenVectorizesAndThreadsEachConstructAndMeetsEachType) {
  constexpr int kCases = 800;
  std::map<std::string, int> counts;
  for (uint64_t seed = 0; seed < kCases; ++seed) {
    const PropertyCase drawn = draw_case(random_program(seed), seed);
    for (const std::string& feature : constructs_of(drawn.program, drawn.steps)) ++counts[feature];
  }
  EXPECT_EQ(counts.size(), (5 * 2) + 8);
  for (const auto& [feature, count] : counts) EXPECT_GE(count, kCases / 100) << feature;
}

TEST(RandomSchedule, DependsOnTheSeedAlone) {
  const Program program = library_op("layernorm");
  const Target target = parse_target("cpu", 2);
  std::set<std::string> distinct;
  for (uint64_t seed = 0; seed < 20; ++seed) {
    const Steps steps = random_schedule(program, target, seed);
    EXPECT_EQ(steps, random_schedule(program, target, seed));
    EXPECT_EQ(steps, parse_schedule({"schedule", to_string(steps)}, program));
    distinct.insert(to_string(steps));
  }
  EXPECT_GE(distinct.size(), 18);
}

}  // namespace
}  // namespace strop
