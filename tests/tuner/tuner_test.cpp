#include "search/tuner/tuner.h"

#include <gmock/gmock.h>

#include <set>

#include "core/frontend/notation.h"
#include "core/schedule/text.h"
#include "db/database.h"
#include "search/space/sketch.h"
#include "search/tuner/device.h"
#include "tests/measure/scripted_worker/script.h"

namespace strop {
namespace {

using testing::HasSubstr;

constexpr const char* kMatmul =
    "def matmul(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }";

class TunerTest : public testing::Test {
 protected:
  TunerTest() {
    set_kernel(kMatmul, {{"M", 24}, {"N", 64}, {"K", 40}});
    DeviceRecord device = host_device(request_.target);
    store_limits(device, 1, {.operations_per_second = 1e12, .bandwidths = {{1024, 1e12}}});
    database_.add_device(device);
  }

  void set_kernel(const std::string& source, const Sizes& sizes) {
    request_.source = source;
    request_.program = parse_notation({"test.tc", source}).front();
    request_.sizes = sizes;
  }

  TuneResult tune_for(Budget budget, const TuneMonitor& monitor = {}) {
    request_.budget = budget;
    TuneResult result = tune(request_, database_, monitor);
    trials_ = database_.trials(result.workload);
    return result;
  }

  TuneResult interrupt_after(int64_t trials, Budget budget) {
    std::atomic<bool> stop = false;
    return tune_for(budget, {.stop = &stop, .progress = [&](const TuneProgress& now) {
                               stop = now.trials >= trials;
                             }});
  }

  std::vector<std::string> statuses() const {
    std::vector<std::string> result;
    for (const TrialRecord& trial : trials_) result.push_back(trial.status);
    return result;
  }

  size_t distinct_codes() const {
    std::set<std::string> digests;
    for (const TrialRecord& trial : trials_) digests.insert(trial.code_digest);
    return digests.size();
  }

  WorkerScript script_;
  Database database_ = Database::open(script_.folder() + "/test.db");
  TuneRequest request_{.target = parse_target("cpu", 1), .worker = script_.command()};
  std::vector<TrialRecord> trials_;
};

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

TEST_F(TunerTest, MeasuresTheSpeedUpAfreshAtTheEnd) {
  // The default loses its trial by far, and is then the faster of the two.
  script_.set("very_slow slow ok");
  const TuneResult result = tune_for({.trials = 2});
  ASSERT_TRUE(trials_[1].incumbent);
  EXPECT_LT(result.progress.default_seconds.value(), result.progress.best_seconds.value());
}

TEST_F(TunerTest, RecordsEachKindOfFailureAndGoesOn) {
  script_.set("ok crash hang ok endless_compile kernel_memory idle ok");
  request_.deadlines.compile = 3;
  const TuneResult result = tune_for({.trials = 8});
  EXPECT_EQ(result.end, TuneEnd::TrialsSpent);
  EXPECT_EQ(result.progress.failures, 5);
  EXPECT_THAT(statuses(), testing::ElementsAre("ok", "crash", "timeout", "ok", "compile_timeout",
                                               "out_of_memory", "wrong", "ok"));
  for (const TrialRecord& trial : trials_) EXPECT_EQ(trial.message.empty(), trial.ok());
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

}  // namespace
}  // namespace strop
