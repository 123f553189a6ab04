#include "core/schedule/text.h"

#include <gmock/gmock.h>

#include <set>

#include "tests/kernels.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

std::string error_of(const std::string& text) {
  try {
    parse_schedule({"s.txt", text}, example("matmul"));
  } catch (const SourceError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(ScheduleText, EveryKindOfStepIsReadBack) {
  const std::string text = R"(schedule 1
C: rfactor k by 64 into P
C: split m by 6 into m.tile m
C: fuse a b into ab
C: reorder n k m
C: vectorize n
C: unroll m
C: unroll k by 4
C: parallel ab
T.1: inline
T: compute_at C ab
C: accumulate_at ab
C: pack B at ab
C: layout A
C: prefetch A at k ahead ab by 2
C: bind ab to blockIdx.x
C: share A at k
C: share B at k pad 4 buffers 2 transposed
C: tensorize m n k
)";
  const Steps steps = parse_steps({"s.txt", text});
  EXPECT_EQ(to_string(steps), text);
  EXPECT_EQ(steps.at(1), (Step{"C", Split{"m", 6, "m.tile", "m"}}));
  std::set<size_t> kinds;
  for (const Step& step : steps) kinds.insert(step.action.index());
  EXPECT_EQ(kinds.size(), std::variant_size_v<Action>);
}

TEST(ScheduleText, CommentsCommasAndSpacingChangeNothing) {
  EXPECT_EQ(parse_steps({"s.txt", "# mine\r\n\r\n\tC :reorder k, n,m  # ü\r\nC:vectorize m"}),
            (Steps{{"C", Reorder{{"k", "n", "m"}}}, {"C", Vectorize{"m"}}}));
}

TEST(ScheduleText, SyntaxErrorsNameThePlaceAndWhatBelongsThere) {
  EXPECT_THAT(error_of("C: split m by six into a b"),
              StartsWith("s.txt:1:15: error: expected a whole number, not `six`"));
  EXPECT_THAT(error_of("\nC: split m by 6 into a"),
              StartsWith("s.txt:2:23: error: expected a name before the end of the line"));
  EXPECT_THAT(error_of("C: tile m"), HasSubstr("one of the steps `split`, `fuse`"));
  EXPECT_THAT(error_of("vectorize n"), HasSubstr("`:` after the stage's name"));
  EXPECT_THAT(error_of("C: parallel m n"), HasSubstr("expected the end of the line, not `n`"));
}

TEST(ScheduleText, ANewerFormatIsRefused) {
  EXPECT_THAT(error_of("schedule 2\n"), HasSubstr("has format 2"));
}

TEST(ScheduleText, AnIllegalStepIsBlamedAtItsOwnLine) {
  EXPECT_THAT(error_of("C: split n by 8 into a b\nC: vectorize b\nC: parallel m\n"),
              StartsWith("s.txt:2:1: error: `b` is not the innermost loop: `k` is"));
}

}  // namespace
}  // namespace strop
