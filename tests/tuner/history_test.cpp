#include "search/tuner/history.h"

#include <gmock/gmock.h>

namespace strop {
namespace {

class HistoryTest : public testing::Test {
 protected:
  HistoryTest() { add("default", {.samples = {9, 10, 30}, .won = true}); }

  TrialRecord add(const std::string& schedule, const Measurement& measurement) {
    TrialRecord trial{
        .id = history_.size() + 1, .schedule = schedule, .code_digest = "#" + schedule};
    history_.fill_in(trial, measurement);
    history_.add(outline_of(trial));
    if (trial.incumbent) history_.crown(trial);
    return trial;
  }

  static Measurement win(double wall_seconds, double ratio) {
    return {.samples = {wall_seconds}, .ratio = ratio, .won = true};
  }

  TrialHistory history_;
};

TEST_F(HistoryTest, GivesTheFirstTrialItsMedianTime) { EXPECT_EQ(history_.best()->seconds, 10); }

TEST_F(HistoryTest, GivesAWinnerItsWallTime) {
  const TrialRecord winner = add("faster", win(5.2, 0.5));
  EXPECT_EQ(winner.seconds, 5.2);
  EXPECT_EQ(winner.against, 1);
  EXPECT_EQ(history_.best()->id, winner.id);
}

TEST_F(HistoryTest, KeepsAWinnerAheadWhenTheMachineHasSlowed) {
  EXPECT_DOUBLE_EQ(add("faster", win(16, 0.8)).seconds.value(), 10);
}

TEST_F(HistoryTest, KeepsALoserBehindWhenTheMachineHasSpedUp) {
  EXPECT_EQ(add("slower", {.samples = {7.5}, .ratio = 1.5}).seconds, 15);
}

TEST_F(HistoryTest, StoresAnUnprovenGainAsATieButLetsTheStrategyUseIt) {
  const TrialRecord lucky = add("lucky", {.samples = {9.9}, .ratio = 0.99});
  EXPECT_EQ(lucky.seconds, 10);
  EXPECT_EQ(history_.best()->id, 1);
  EXPECT_LT(history_.find_schedule("lucky")->cost.value(), 10);
}

TEST_F(HistoryTest, CountsMostOfALargeGainAndLittleOfManySmallOnes) {
  const RecordId large = add("large", win(5, 0.5)).id;
  EXPECT_THAT(history_.cost(large).value(), testing::AllOf(testing::Gt(5), testing::Lt(5.6)));
  for (int turn = 0; turn < 10; ++turn) add(std::to_string(turn), win(5, 0.98));
  EXPECT_GT(history_.cost(history_.best()->id).value(), 0.95 * history_.cost(large).value());
  EXPECT_DOUBLE_EQ(history_.seconds_of(2 * history_.cost(history_.best()->id).value()).value(), 10);
}

TEST_F(HistoryTest, NeverReportsATimeBelowAllThatWereMeasured) {
  for (int turn = 0; turn < 20; ++turn) add(std::to_string(turn), win(turn % 2 == 0 ? 14 : 9, 0.9));
  EXPECT_EQ(history_.best()->seconds, 9);
}

TEST_F(HistoryTest, RemembersAFailureWithoutACost) {
  const TrialRecord failed = add("bad", {.status = TrialStatus::Crash, .reason = "why"});
  EXPECT_EQ(failed.status, "crash");
  EXPECT_FALSE(failed.seconds);
  EXPECT_FALSE(history_.find_code("#bad")->cost);
  EXPECT_EQ(history_.find_code("#other"), nullptr);
}

}  // namespace
}  // namespace strop
