#include "search/variants/even_blocks.h"

#include <gmock/gmock.h>

#include "core/schedule/regions.h"
#include "core/schedule/text.h"
#include "tests/kernels.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

Steps steps_of(const std::string& text) { return parse_steps({"test.schedule", text}); }

/// The length of a block of a split of `Y(i)`, at that extent.
int64_t block_length(const std::string& split, int64_t extent, bool symbolic) {
  const Program program =
      kernel("def f(float(N) X) -> (Y) { Y(i) = X(i) }", symbolic ? Sizes{} : Sizes{{"N", extent}});
  const Schedule schedule = make_schedule(program, steps_of("Y: split i by " + split));
  const Placements placements = infer_regions(schedule, nonempty_facts(program));
  const auto& [stage, nest] = *schedule.nests.begin();
  const Index end = placements.at(stage).domain.bounds(nest.loops[1].var, {}).end;
  return evaluate(end, [&](Var) { return extent; });
}

TEST(SplitInParts, FollowsTheExtentUpToItsFactor) {
  const std::map<int64_t, int64_t> lengths{{1, 1},     {12, 6},    {13, 12},   {300, 150},
                                           {516, 258}, {517, 132}, {1032, 258}};
  for (const bool symbolic : {false, true}) {
    for (const auto& [extent, length] : lengths) {
      EXPECT_EQ(block_length("258 into o i parts 2 unit 6", extent, symbolic), length) << extent;
    }
    EXPECT_EQ(block_length("100 into o i parts 3", 10, symbolic), 4);
  }
}

TEST(SplitInParts, KeepsItsFactorForAnExtentThatIsAFormula) {
  const Program program = kernel("def f(float(N) X, float(K) W) -> (Y) { Y(i) +=! X(i+k) * W(k) }");
  const Schedule schedule = make_schedule(program, steps_of("Y: split i by 64 into o i parts 2"));
  const Placements placements = infer_regions(schedule, nonempty_facts(program));
  const auto& [stage, nest] = *schedule.nests.begin();
  const Index end = placements.at(stage).domain.bounds(nest.loops[0].var, {}).end;
  EXPECT_EQ(evaluate(end, [&](Var size) { return program.name_of(size) == "N" ? 40 : 1; }), 1);
}

TEST(SplitInParts, IsSavedAndChecked) {
  const std::string text = "schedule 1\nC: split m by 12 into o m parts 2 unit 6\n";
  EXPECT_EQ(to_string(steps_of(text)), text);
  const std::map<std::string, std::string> refusals{{"parts 2 unit 5", "must divide the factor"},
                                                    {"parts 2 unit -6", "must divide the factor"},
                                                    {"unit 6", "needs `parts`"},
                                                    {"parts -1", "from 1 to 1024 parts"},
                                                    {"parts 1025", "from 1 to 1024 parts"}};
  for (const auto& refusal : refusals) {
    const Steps steps = steps_of("C: split m by 12 into o m " + refusal.first);
    EXPECT_THAT([&] { make_schedule(example("matmul"), steps); },
                ThrowsMessage<ScheduleError>(HasSubstr(refusal.second)));
  }
}

TEST(EvenBlocks, KeepTheTunedPartitionAndWholeTiles) {
  const Steps tuned = steps_of(R"(C: split m by 258 into mb m
                                  C: split n by 256 into nb n
                                  C: split k by 128 into kb k
                                  C: split m by 6 into mt m
                                  C: split n by 16 into nt n
                                  C: reorder mb nb kb mt nt k m n
                                  C: fuse mb nb into block
                                  C: parallel block
                                  C: unroll m
                                  C: vectorize n)");
  const Sizes sizes{{"M", 512}, {"N", 768}, {"K", 768}};
  Steps expected = tuned;
  EXPECT_EQ(with_even_blocks(tuned, example("matmul", sizes), sizes, 2), expected);
  expected[0] = steps_of("C: split m by 258 into mb m parts 2 unit 6")[0];
  EXPECT_EQ(with_even_blocks(tuned, example("matmul", {{"N", 768}}), sizes, 2), expected);
  expected[1] = steps_of("C: split n by 256 into nb n parts 1 unit 16")[0];
  EXPECT_EQ(with_even_blocks(tuned, example("matmul"), sizes, 2), expected);
}

}  // namespace
}  // namespace strop
