#include "search/tuner/tuner.h"

#include <gmock/gmock.h>

#include <set>
#include <thread>

#include "core/ir/constant_inputs.h"
#include "core/ir/print.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "db/sqlite.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "search/tuner/limit_watch.h"
#include "tests/tuner/tuner_fixture.h"

namespace strop {
namespace {

using testing::HasSubstr;

TEST_F(TunerTest, StartsWithTheDefaultAndReportsEachTrial) {
  std::vector<int64_t> left;
  const TuneResult result = tune_for({.trials = 3}, {.progress = [&](const TuneProgress& now) {
                                       left.push_back(now.trials_left.value());
                                     }});
  EXPECT_EQ(result.end, TuneEnd::TrialsSpent);
  EXPECT_THAT(left, testing::ElementsAre(3, 2, 1, 0));
  ASSERT_THAT(statuses(), testing::ElementsAre("ok", "ok", "ok"));

  const Program program = specialize(request_.program, request_.sizes);
  EXPECT_EQ(trials_[0].schedule, to_string(default_schedule(program, request_.target)));
  EXPECT_GT(result.progress.default_seconds.value(), 0);
  EXPECT_GT(result.progress.share_of_peak.value(), 0);
}

TEST_F(TunerTest, StoresNoTimeBelowThatOfTheBest) {
  script_.set("very_slow slow ok");
  const TuneResult result = tune_for({.trials = 10});
  const TrialRecord best = database_.best_trial(result.workload).value();
  EXPECT_GT(best.id, trials_[1].id);
  EXPECT_EQ(best.schedule, to_string(result.best.value()));
  EXPECT_EQ(best.seconds, result.progress.best_seconds);
  for (const TrialRecord& trial : trials_) EXPECT_GE(trial.seconds.value(), best.seconds.value());
}

TEST_F(TunerTest, GivesTheCrownBackToADefaultThatLostInABadMoment) {
  script_.set("slow_while_busy slow");
  const TuneResult result = tune_in_a_passing_disturbance(2);
  EXPECT_LT(trials_[1].ratio.value(), 1);
  EXPECT_EQ(database_.best_trial(result.workload)->id, trials_[0].id);
  EXPECT_EQ(to_string(result.best.value()), trials_[0].schedule);
  EXPECT_EQ(trials_[0].speedup, 1);
  EXPECT_LE(trials_[0].seconds, trials_[1].seconds);
}

TEST_F(TunerTest, HoldsAFinalRematchOfTheLeadersWithoutCompilingThemAgain) {
  script_.set("very_slow slow_while_busy slow unused last");
  const TuneResult result = tune_in_a_passing_disturbance(3);
  EXPECT_LT(trials_[2].ratio.value(), 1);
  EXPECT_EQ(database_.best_trial(result.workload)->id, trials_[1].id);
  EXPECT_GT(trials_[1].speedup.value(), 100);
  EXPECT_EQ(script_.rest(), "unused last");
}

TEST_F(TunerTest, KeepsTheFasterWinnerOfATunerThatRanMeanwhile) {
  script_.set("slow slow ok");
  const auto run_another = [&](const TuneProgress& now) {
    if (now.trials == 0) return;
    TuneRequest request = request_;
    request.seed = 1;
    Database database = open_database();
    tune(request, database);
  };
  const TuneResult result = tune_for({.trials = 1}, {.progress = run_another});
  ASSERT_EQ(trials_.size(), 2);
  EXPECT_EQ(database_.best_trial(result.workload)->id, trials_[1].id);
  EXPECT_EQ(to_string(result.best.value()), trials_[1].schedule);
}

TEST_F(TunerTest, NeverTimesAKernelBesideACompile) {
  request_.compilers = 2;
  script_.set("needs_quiet slow_compile needs_quiet needs_quiet slow_compile needs_quiet");
  tune_for({.trials = 6});
  EXPECT_THAT(statuses(), testing::AllOf(testing::SizeIs(6), testing::Each("ok")));
}

TEST_F(TunerTest, TriesTheSameSchedulesForASeedWithAnyNumberOfCompilers) {
  request_.strategy = StrategyKind::Random;
  const auto schedules_with = [&](int compilers) {
    request_.compilers = compilers;
    database_ = Database::in_memory();
    tune_for({.trials = 8});
    std::vector<std::string> schedules;
    for (const TrialRecord& trial : trials_) schedules.push_back(trial.schedule);
    return schedules;
  };
  EXPECT_EQ(schedules_with(1), schedules_with(3));
}

TEST_F(TunerTest, ShowsThatItIsAliveDuringALongTrialAndSaysWhyItEnded) {
  script_.set("endless_compile");
  std::atomic<bool> stop = false;
  std::optional<RunRecord> seen;
  std::jthread watcher([&] {
    const Database reader = open_database();
    for (int look = 0; look < 200 && !seen; ++look) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      const std::vector<RunRecord> runs = reader.runs(1);
      if (!runs.empty() && runs[0].updated_at > runs[0].started_at + 1) seen = runs[0];
    }
    stop = true;
  });
  const TuneResult result = tune_for({.trials = 1}, {.stop = &stop});
  watcher.join();
  EXPECT_EQ(seen.value().state, RunState::Running);
  EXPECT_EQ(database_.runs(result.workload).at(0).ending, "interrupted");

  script_.set("ok");
  tune_for({.trials = 1});
  EXPECT_EQ(database_.runs(result.workload).at(0).ending, "trials");
}

TEST_F(TunerTest, StoresTheLibrarysTimeBesideTheBestOrWhyThereIsNone) {
  script_.set("slow");
  const BaselineRecord fastest = tune_for({.trials = 1}).baselines.at(0);
  EXPECT_EQ(fastest.trial, trials_[0].id);
  EXPECT_LE(fastest.ratio_low, fastest.ratio.value());
  EXPECT_LE(fastest.ratio.value(), fastest.ratio_high);
  EXPECT_LT(fastest.ratio.value(), 1);

  set_kernel("def twice(float x) -> (y) { y = 2 * x }", {});
  EXPECT_EQ(tune_for({.trials = 1}).baselines.at(0).message, "it is not a plain matmul");
}

TEST_F(TunerTest, GivesFourFailuresAmongThirtyTheirOwnReasonsAndGoesOn) {
  script_.set("ok crash ok hang ok endless_compile devours_memory ok");
  request_.deadlines = {.compile = 3, .run = 3};
  const TuneResult result = tune_for({.trials = 30});
  EXPECT_EQ(result.end, TuneEnd::TrialsSpent);
  EXPECT_EQ(result.progress.failures, 4);

  std::vector<std::string> expected{"ok", "crash",           "ok",           "timeout",
                                    "ok", "compile_timeout", "out_of_memory"};
  expected.resize(30, "ok");
  EXPECT_EQ(statuses(), expected);
  std::set<std::string> reasons;
  for (const TrialRecord& trial : trials_) {
    EXPECT_EQ(trial.message.empty(), trial.ok());
    if (!trial.ok()) reasons.insert(trial.message);
  }
  EXPECT_EQ(reasons.size(), 4);
}

TEST_F(TunerTest, RecordsTheFirstElementThatACandidateLeftToTheOneBefore) {
  set_kernel("def scale(float(N) X) -> (Y) { Y(i) = 2 * X(i) + 1 }", {{"N", 1000}});
  script_.set("ok skip_tail idle kernel_memory");
  tune_for({.trials = 4});
  ASSERT_THAT(statuses(), testing::ElementsAre("ok", "wrong", "wrong", "out_of_memory"));
  EXPECT_THAT(trials_[1].message, HasSubstr("Y[992]"));
  EXPECT_THAT(trials_[2].message, HasSubstr("Y[0]"));
}

TEST_F(TunerTest, ReloadsEveryKindOfStepToTheSameCodeBesideARecordThatIsCutShort) {
  const RecordId workload = tune_for({.trials = 1}).workload;
  std::map<RecordId, std::function<void(const std::string&)>> checks;
  std::set<size_t> kinds;
  const Program kernel = parse_notation({"test.tc", R"(def f(half(M,K) A, half(K,N) B) -> (Y) {
    C(m,n) +=! float(A(m,k)) * float(B(k,n))
    T(m,n) = C(m,n) + 1
    Y(m,n) = 2 * T(m,n)
  })"})
                             .front();
  const Program program =
      specialize(with_constant_inputs(kernel, {"B"}), {{"M", 64}, {"N", 64}, {"K", 64}});
  for (uint64_t seed = 0; seed < 1000 && kinds.size() < std::variant_size_v<Action>; ++seed) {
    const Target target = parse_target(seed % 2 == 0 ? "cpu:avx2" : "cuda:sm_90", 2);
    const Steps steps = random_schedule(program, target, seed);
    const size_t known = kinds.size();
    for (const Step& step : steps) kinds.insert(step.action.index());
    if (kinds.size() == known) continue;
    TrialRecord trial = trials_[0];
    trial.schedule = to_string(steps);
    checks[database_.add_trial(trial)] = [&program, steps, target](const std::string& text) {
      EXPECT_EQ(to_string(lower(program, parse_steps({"schedule", text}), target)),
                to_string(lower(program, steps, target)));
    };
  }
  EXPECT_EQ(kinds.size(), std::variant_size_v<Action>);

  database_.connection().execute(
      "UPDATE trials SET schedule = substr(schedule, 1, 20) WHERE id = 1");
  const std::vector<TrialRecord> reloaded = open_database().trials(workload);
  ASSERT_EQ(reloaded.size(), checks.size() + 1);
  EXPECT_EQ(reloaded[0].status, "damaged");
  for (const TrialRecord& trial : std::span(reloaded).subspan(1)) {
    EXPECT_TRUE(trial.ok());
    checks.at(trial.id)(trial.schedule);
  }
}

TEST_F(TunerTest, StopsEarlyWithTheCauseWhenEveryCandidateFails) {
  script_.set("compiler_error");
  const TuneResult result = tune_for({.trials = 30});
  EXPECT_EQ(result.end, TuneEnd::Failed);
  EXPECT_THAT(result.cause, HasSubstr("no such instruction"));
  EXPECT_EQ(trials_.size(), 10);
  EXPECT_FALSE(result.best);
}

TEST_F(TunerTest, FailsWhenASmallBudgetBuysOnlyFailures) {
  script_.set("idle");
  EXPECT_EQ(tune_for({.trials = 2}).end, TuneEnd::Failed);
}

TEST_F(TunerTest, FailsWhenItGoesOnFromFailuresWithNoBudgetLeft) {
  script_.set("compiler_error");
  tune_for({.trials = 2});
  RunRecord run = database_.runs(trials_.at(0).workload).at(0);
  run.state = RunState::Interrupted;
  database_.update_run(run);
  for (const Budget& budget : {Budget{.trials = 2}, Budget{.seconds = 1e-9}}) {
    const TuneResult result = tune_for(budget);
    EXPECT_EQ(result.progress.trials, 0);
    EXPECT_EQ(result.end, TuneEnd::Failed);
    EXPECT_THAT(result.cause, HasSubstr("no such instruction"));
  }
}

TEST_F(TunerTest, SpendsANewBudgetOnNewCandidatesAfterAFinishedRun) {
  for (const auto strategy :
       {StrategyKind::Evolutionary, StrategyKind::Random, StrategyKind::Exhaustive}) {
    request_.strategy = strategy;
    tune_for({.trials = 3});
    EXPECT_EQ(tune_for({.trials = 3}).progress.trials, 3);
  }
  EXPECT_EQ(trials_.size(), 18);
  EXPECT_EQ(distinct_codes(), 18);
  for (const TrialRecord& trial : std::span(trials_).subspan(1)) EXPECT_TRUE(trial.against);
}

TEST_F(TunerTest, GoesOnWithWhatWasLeftAfterAnInterruption) {
  EXPECT_EQ(interrupt_after(2, {.trials = 5}).end, TuneEnd::Interrupted);
  EXPECT_EQ(trials_.size(), 2);

  const TuneResult result = tune_for({.trials = 5});
  EXPECT_EQ(result.progress.earlier_trials, 2);
  EXPECT_EQ(result.progress.trials, 3);
  EXPECT_EQ(distinct_codes(), 5);
  EXPECT_EQ(database_.runs(result.workload).size(), 1);
}

TEST_F(TunerTest, CountsTheTimeBeforeAnInterruptionAsSpent) {
  const double left = interrupt_after(1, {.seconds = 1000}).progress.seconds_left.value();
  const TuneProgress resumed = interrupt_after(1, {.seconds = 1000}).progress;
  EXPECT_LT(resumed.seconds_left.value(), left);
  EXPECT_GT(1000 - resumed.seconds_left.value(), resumed.elapsed_seconds);
}

TEST_F(TunerTest, StartsAfreshWhenTheBudgetDiffersFromTheInterruptedOne) {
  interrupt_after(2, {.trials = 5});
  EXPECT_EQ(tune_for({.trials = 4}).progress.trials, 4);
}

TEST_F(TunerTest, TriesTheDefaultEvenWithNoTimeToSpare) {
  const TuneResult result = tune_for({.seconds = 1e-6});
  EXPECT_EQ(result.end, TuneEnd::TimeSpent);
  EXPECT_THAT(statuses(), testing::ElementsAre("ok"));

  EXPECT_EQ(tune_for({.seconds = 1e-6}).best, result.best);
  EXPECT_EQ(trials_.size(), 1);
}

TEST_F(TunerTest, DoesNotBlameACandidateForTheEndOfTheBudget) {
  script_.set("ok endless_compile");
  request_.deadlines.compile = 600;
  EXPECT_EQ(tune_for({.seconds = 1}).end, TuneEnd::TimeSpent);
  EXPECT_THAT(statuses(), testing::ElementsAre("ok"));
}

TEST_F(TunerTest, FindsANewBestWhenTheStoredOneNoLongerWorks) {
  tune_for({.trials = 1});
  script_.set("crash ok");
  const TuneResult result = tune_for({.trials = 1});
  ASSERT_THAT(statuses(), testing::ElementsAre("ok", "ok"));
  EXPECT_EQ(database_.best_trial(result.workload)->id, trials_[1].id);
}

TEST_F(TunerTest, SaysWhenEveryScheduleHasBeenTried) {
  set_kernel("def twice(float x) -> (y) { y = 2 * x }", {});
  EXPECT_EQ(tune_for({}).end, TuneEnd::Exhausted);
  EXPECT_EQ(distinct_codes(), trials_.size());

  const TuneResult again = tune_for({});
  EXPECT_EQ(again.end, TuneEnd::Exhausted);
  EXPECT_EQ(again.progress.trials, 0);
}

TEST_F(TunerTest, TunesAnInPlaceKernelOnTheCallersData) {
  set_kernel("def update(float(M,K) A, float(K,N) B) -> (C) { C(m,n) += A(m,k) * B(k,n) }",
             request_.sizes);
  request_.inputs["C"] = Array(Type::float32(), {24, 64});
  request_.inputs["C"].set_real(5, 7);
  tune_for({.trials = 4});
  EXPECT_THAT(statuses(), testing::ElementsAre("ok", "ok", "ok", "ok"));
}

TEST_F(TunerTest, RefusesAMissingSizeBeforeItRecordsAnything) {
  request_.sizes.erase("K");
  EXPECT_THAT([&] { tune_for({.trials = 1}); }, testing::ThrowsMessage<InputError>(HasSubstr("K")));
  EXPECT_THAT(database_.workloads(), testing::IsEmpty());
}

TEST_F(TunerTest, MeasuresTheLimitsOnceForEachThreadCount) {
  const Target two_threads = parse_target("cpu", 2);
  const Limits measured = host_limits(database_, two_threads);
  const Limits stored = host_limits(database_, two_threads);
  EXPECT_EQ(stored.operations_per_second, measured.operations_per_second);
  ASSERT_EQ(stored.bandwidths.size(), measured.bandwidths.size());
  EXPECT_EQ(stored.bandwidths.back().footprint, measured.bandwidths.back().footprint);
  EXPECT_EQ(host_limits(database_, request_.target).operations_per_second, 1e12);
}

TEST_F(TunerTest, LimitsThatWereMeasuredUnderLoadRiseLaterAndNeverFall) {
  const auto after_measuring = [&](double peak, double bandwidth) {
    host_limits(database_, request_.target, [&] {
      return Limits{.operations_per_second = peak, .bandwidths = {{1024, bandwidth}}};
    });
    const Limits stored = stored_limits(database_.devices().at(0), 1).value();
    return std::pair(stored.operations_per_second, stored.bandwidths.at(0).bytes_per_second);
  };
  EXPECT_EQ(after_measuring(9e12, 9e12), std::pair(1e12, 1e12));

  DeviceRecord device = database_.devices().at(0);
  device.limits.at("threads=1 measured at") -= 3600;
  database_.add_device(device);
  EXPECT_EQ(after_measuring(2e12, 1e9), std::pair(2e12, 1e12));
  EXPECT_EQ(after_measuring(9e12, 9e12), std::pair(2e12, 1e12));
}

/// The limits on record allow 1 s, and each series is one round.
bool is_at_limit(int64_t trials, double best_seconds, const std::vector<PairedRound>& rounds) {
  size_t next = 0;
  return LimitWatch().is_reached(trials, best_seconds, 1, [&](double) {
    const PairedRound& round = rounds.at(next++);
    return Series{.rounds = {round}, .ratio = round.ratio()};
  });
}

TEST(LimitWatch, StopsOnlyWhenTwoMeasurementsAgreeOnThePeak) {
  EXPECT_TRUE(is_at_limit(100, 1.05, {{1, 1.01}, {1, 1.015}}));
  EXPECT_FALSE(is_at_limit(100, 1.05, {{1, 1.01}, {1, 1.04}}));
  EXPECT_FALSE(is_at_limit(100, 1, {{1.5, 1}}));
  EXPECT_FALSE(is_at_limit(100, 2, {}));
  EXPECT_FALSE(is_at_limit(10, 1, {}));
}

TEST(LimitWatch, IsNotFooledByABusyMachineThatSlowsTheProbe) {
  EXPECT_FALSE(is_at_limit(100, 1.1, {{1.3, 1.3}, {1.3, 1.3}}));

  // The limits on record are from a busy moment too, and one round shows it.
  const auto measure = [](double) { return Series{.rounds = {{1, 1}, {0.75, 1}, {1, 1}}}; };
  EXPECT_FALSE(LimitWatch().is_reached(100, 1, 1, measure));
}

}  // namespace
}  // namespace strop
