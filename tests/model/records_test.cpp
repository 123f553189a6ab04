// Transfer and explanations, from trials that are written straight into a database.
#include <gmock/gmock.h>

#include "core/ir/serialize.h"
#include "core/schedule/text.h"
#include "core/support/error.h"
#include "search/explain/explanation.h"
#include "search/explain/spills.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "search/tuner/informed_strategy.h"
#include "search/tuner/transfer.h"
#include "tests/kernels.h"

namespace strop {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kMatmul =
    "def matmul(float32(M,K) A, float32(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }";
constexpr const char* kRenamed =
    "def product(float32(Z,Y) L, float32(Y,X) R) -> (P) { P(i,j) +=! L(i,d) * R(d,j) }";
constexpr const char* kRows = "def rows(float32(M,N) A) -> (S) { S(m) +=! A(m,n) }";

class RecordsTest : public testing::Test {
 protected:
  RecordsTest() { target_.caches = {}; }

  RecordId add_workload(const char* text, const Sizes& sizes, const std::string& device = "one") {
    const Program program = kernel(text);
    DeviceRecord record{
        .name = device, .target = target_.name(), .caches = {{"l1", 4096}, {"l2", 65536}}};
    store_limits(record, 1, {.operations_per_second = 1e9});
    return database_.add_workload(
        {.program = database_.add_program({.name = program.name,
                                           .text = serialize(program),
                                           .structure = structure_digest(program)}),
         .device = database_.add_device(record),
         .sizes = sizes,
         .target = target_.name()});
  }

  RecordId add_trial(RecordId workload, const std::string& schedule, const Answers& choices = {},
                     double seconds = 1) {
    return database_.add_trial({.run = database_.add_run({.workload = workload}),
                                .workload = workload,
                                .schedule = schedule,
                                .choices = choices,
                                .status = std::string(kTrialOk),
                                .seconds = seconds,
                                .incumbent = true});
  }

  /// A point of the kernel's space, whichever choices that has.
  struct Point {
    DecisionPath path;
    Steps steps;
  };

  Point sample(const char* text, const Sizes& sizes, uint64_t seed) const {
    Point point;
    RandomEngine random(seed);
    const Program program = kernel(text, sizes);
    const Space space = [&](Chooser& chooser) { point.steps = sketch(program, target_, chooser); };
    point.path = sample_point(space, 0, random);
    return point;
  }

  RecordId add_winner(const char* text, const Sizes& sizes, const std::string& device = "one") {
    const Point point = sample(text, sizes, 1);
    return add_trial(add_workload(text, sizes, device), to_string(point.steps),
                     answers_of(point.path));
  }

  Transfer transfer(const char* text, const Sizes& sizes) {
    return transfer_to(database_, add_workload(text, sizes), kernel(text), target_);
  }

  static Sizes cube(int64_t size) { return {{"M", size}, {"N", size}, {"K", size}}; }

  Database database_ = Database::in_memory();
  Target target_ = parse_target("cpu:avx2", 1);
};

TEST_F(RecordsTest, TransferStartsFromTheNearestShapesOnTheSameDevice) {
  const RecordId far = add_winner(kMatmul, cube(32));
  const RecordId near = add_winner(kMatmul, cube(256));
  add_winner(kMatmul, cube(300), "another");
  add_workload(kMatmul, cube(301));
  add_winner(kRows, {{"M", 300}, {"N", 300}});
  const Transfer found = transfer(kMatmul, cube(300));
  EXPECT_THAT(found.winners, ElementsAre(near, far));
  EXPECT_EQ(found.experience.size(), 3);
}

TEST_F(RecordsTest, TransferGivesTheSameKernelUnderOtherNamesTheSameWinner) {
  const Sizes sizes{{"M", 100}, {"K", 700}, {"N", 300}};
  const Sizes renamed{{"Z", 100}, {"Y", 700}, {"X", 300}};
  add_winner(kMatmul, sizes);
  const DecisionPath same_draws = sample(kRenamed, renamed, 1).path;
  ASSERT_THAT(departures(same_draws), testing::Not(IsEmpty()));
  EXPECT_THAT(transfer(kRenamed, renamed).leads, Contains(answers_of(same_draws)));
}

TEST_F(RecordsTest, TransferPassesOverDamagedWorkloadsAndSchedules) {
  add_trial(add_workload(kMatmul, {{"M", 64}}), "");
  add_trial(add_workload(kMatmul, cube(65)), "C: split nothing by 2 into a b");
  const Transfer found = transfer(kMatmul, cube(64));
  EXPECT_THAT(found.experience, ElementsAre(IsEmpty()));
}

TEST_F(RecordsTest, ChoicesThatNowLeadToAnotherScheduleAreTriedAgain) {
  const TuneRequest request{.program = kernel(kMatmul), .sizes = cube(200), .target = target_};
  const Program program = kernel(kMatmul, cube(200));
  const Point current = sample(kMatmul, cube(200), 1);
  const Answers outdated = answers_of(sample(kMatmul, cube(200), 2).path);
  const RecordId workload = add_workload(kMatmul, cube(200));
  add_trial(workload, to_string(current.steps), answers_of(current.path));
  add_trial(workload, "C: unroll k by 2", outdated);
  SharedHistory history(database_, workload, /*compiler=*/"");
  history.catch_up();

  const auto strategy = informed_strategy(request, program, /*seed=*/0, database_, history,
                                          [](const std::string&) {});
  strategy->propose();  // The default.
  EXPECT_EQ(strategy->propose(), outdated);
  EXPECT_TRUE(strategy->expected_cost(outdated));
}

std::string tiles(int rows, int columns) {
  return fmt::format(
      "C: split m by {} into mo m\nC: split n by {} into no n\nC: reorder no mo k m n\n"
      "C: unroll m\nC: vectorize n\n",
      rows, columns);
}

TEST_F(RecordsTest, ExplanationSetsATrialAgainstTheRecordedMachine) {
  const RecordId workload = add_workload(kMatmul, cube(96));
  const double limit = 2 * 96 * 96 * 96 / 1e9;
  const Explanation explanation =
      explain_trial(database_, add_trial(workload, tiles(6, 16), {}, 4 * limit));
  EXPECT_NEAR(explanation.roofline_share.value(), 0.25, 1e-3);
  EXPECT_EQ(explanation.costs.front().resource, "arithmetic");
  EXPECT_THAT(explanation.tiles,
              Contains(testing::FieldsAre("mo", 16, 4 * ((22 * 96) + (6 * 16)), "L2", 65536)));
  EXPECT_EQ(explanation.spills.value().inner_instructions, 0);
  EXPECT_THAT(explanation.added_steps, Contains("C: split m by 6 into mo m"));
  EXPECT_THAT(explanation.added_steps, testing::Not(Contains("C: unroll m")));
}

TEST_F(RecordsTest, ExplanationNamesWhatHoldsABadScheduleUp) {
  const RecordId workload = add_workload(kMatmul, cube(96));
  EXPECT_EQ(explain_trial(database_, add_trial(workload, tiles(1, 8))).costs.front().resource,
            "latency");

  // 32 accumulators, and 16 registers.
  const Explanation crowded = explain_trial(database_, add_trial(workload, tiles(8, 32)));
  EXPECT_GE(crowded.spills.value().bytes, 16 * 32);
  EXPECT_GE(crowded.spills.value().inner_instructions, 2 * 16);
}

TEST_F(RecordsTest, ExplanationTakesAGpusFirstTrialForItsDefault) {
  target_ = parse_target("opencl", 1);
  const RecordId workload = add_workload(kMatmul, cube(8));
  const std::string blocks = "C: bind m to blockIdx.x\n";
  const Explanation first = explain_trial(database_, add_trial(workload, blocks));
  EXPECT_THAT(first.added_steps, IsEmpty());
  EXPECT_THAT(first.removed_steps, IsEmpty());
  const RecordId second = add_trial(workload, blocks + "C: bind n to threadIdx.x");
  EXPECT_THAT(explain_trial(database_, second).added_steps,
              ElementsAre("C: bind n to threadIdx.x"));
}

TEST_F(RecordsTest, ExplanationRefusesAnIllegalScheduleByItsTrial) {
  const RecordId trial = add_trial(add_workload(kMatmul, cube(8)), "C: parallel k");
  EXPECT_THAT([&] { explain_trial(database_, trial); },
              testing::ThrowsMessage<InputError>(HasSubstr("cannot explain trial 1")));
}

TEST(Spills, AreToldApartByTheirLoop) {
  const Explanation::Spills spills = spills_in_assembly(R"(
	movq	%rdi, 8(%rsp)                   # 8-byte Spill
.LBB0_1:                                # =>This Loop Header: Depth=1
	movq	8(%rsp), %rax                   # 8-byte Reload
.LBB0_3:                                #   in Loop: Header=BB0_2 Depth=2
	vaddps	32(%rsp), %ymm0, %ymm0          # 32-byte Folded Reload
.LBB0_2:                                #   Parent Loop BB0_1 Depth=1
                                        # =>  This Inner Loop Header: Depth=2
	vmovups	%ymm0, 32(%rsp)                 # 32-byte Spill
# %bb.4:                                #   in Loop: Header=BB0_1 Depth=1
	incq	8(%rsp)                         # 8-byte Folded Spill
)");
  EXPECT_EQ(spills.bytes, 48);
  EXPECT_EQ(spills.inner_instructions, 2);
}

}  // namespace
}  // namespace strop
