#include "search/campaign/campaign.h"

#include <gmock/gmock.h>

#include <map>

#include "core/frontend/notation.h"
#include "db/database.h"
#include "db/error.h"
#include "db/sqlite.h"
#include "db/time_stamp.h"
#include "measure/allowance.h"
#include "search/campaign/ledger.h"
#include "search/campaign/profile.h"
#include "search/campaign/visit.h"
#include "search/tuner/device.h"
#include "search/tuner/owner.h"
#include "search/tuner/run_account.h"
#include "tests/measure/scripted_worker/script.h"

namespace strop {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kRowSums = "def sums(float(R,C) X) -> (Y) { Y(r) +=! X(r,c) }";

class CampaignTest : public testing::Test {
 protected:
  CampaignTest() {
    DeviceRecord device = host_device(parse_target("cpu", 1));
    store_limits(device, 1, {.operations_per_second = 1e12, .bandwidths = {{1024, 1e12}}});
    database_.add_device(device);
  }

  TuneRequest& add_workload(std::optional<int64_t> trials) {
    const TuneRequest request{
        .program = parse_notation({"test.tc", kRowSums}).front(),
        .sizes = {{"R", 16 * (1 + std::ssize(campaign_.workloads))}, {"C", 96}},
        .target = parse_target("cpu", 1),
        .budget = {.trials = trials},
        .worker = script_.command()};
    return campaign_.workloads.emplace_back(request).request;
  }

  CampaignResult run(const CampaignMonitor& monitor = {}) const {
    return run_campaign(campaign_, path_, monitor);
  }

  CampaignResult interrupt_when_one_finishes() const {
    std::atomic<bool> stop = false;
    return run({.stop = &stop, .finished = [&](size_t, const TuneResult&) { stop = true; }});
  }

  /// Runs it until a write such as `UPDATE ON runs` fails, as on a full disk.
  void run_out_of_room_at(const std::string& write) {
    const std::string trigger =
        "CREATE TRIGGER full BEFORE " + write + " BEGIN SELECT raise(ABORT, 'no room'); END";
    database_.connection().execute_script(trigger.c_str());
    EXPECT_THROW(run(), DatabaseError);
    database_.connection().execute_script("DROP TRIGGER full");
  }

  static std::vector<TuneEnd> ends(const CampaignResult& result) {
    std::vector<TuneEnd> all;
    for (const TuneResult& workload : result.workloads) all.push_back(workload.end);
    return all;
  }

  /// For each workload, how many trials each of its runs has.
  std::vector<std::vector<int64_t>> trials_by_run() const {
    std::vector<std::vector<int64_t>> all;
    for (const WorkloadRecord& workload : database_.workloads()) {
      all.emplace_back();
      for (const RunRecord& run : database_.runs(workload.id))
        all.back().push_back(run.spent_trials);
    }
    return all;
  }

  WorkerScript script_;
  std::string path_ = script_.folder() + "/test.db";
  Database database_ = Database::open(path_);
  Campaign campaign_{.jobs = 1};
};

TEST_F(CampaignTest, EvenNoTimeLeavesAClosedResultForEach) {
  add_workload(std::nullopt);
  add_workload(std::nullopt);
  campaign_.seconds = 3600;
  campaign_.deadline = 1e9;  // In 2001.
  const CampaignResult result = run();
  EXPECT_FALSE(result.interrupted);
  EXPECT_THAT(ends(result), ElementsAre(TuneEnd::TimeSpent, TuneEnd::TimeSpent));
  for (const TuneResult& workload : result.workloads) {
    EXPECT_TRUE(workload.best);
    EXPECT_GT(workload.progress.default_seconds.value(), 0);
  }
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(1), ElementsAre(1)));
}

TEST_F(CampaignTest, BrokenWorkloadsAreReportedAtOnceAndTheOthersGoOn) {
  const WorkerScript failing;
  failing.set("compiler_error");
  add_workload(2).worker = {script_.folder() + "/absent"};
  add_workload(2).sizes.erase("C");
  add_workload(2).worker = failing.command();
  add_workload(2);
  std::vector<size_t> order;
  const CampaignResult result =
      run({.finished = [&](size_t workload, const TuneResult&) { order.push_back(workload); }});

  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3));
  ASSERT_THAT(ends(result),
              ElementsAre(TuneEnd::Failed, TuneEnd::Failed, TuneEnd::Failed, TuneEnd::TrialsSpent));
  EXPECT_THAT(result.workloads[0].cause, HasSubstr("cannot start the worker"));
  EXPECT_THAT(result.workloads[1].cause, HasSubstr("`C`"));
  EXPECT_THAT(result.workloads[2].cause, HasSubstr("no such instruction"));
  EXPECT_EQ(result.workloads[2].progress.failures, 2);
  EXPECT_EQ(database_.runs(result.workloads[0].workload).back().state, RunState::Finished);
}

TEST_F(CampaignTest, WorkersThatCannotStartEndANightsPlanAtOnce) {
  add_workload(std::nullopt).worker = {script_.folder() + "/absent"};
  add_workload(std::nullopt).worker.pop_back();  // With no script, it exits as it starts.
  campaign_.seconds = 8 * 3600;
  const Stopwatch stopwatch;
  const CampaignResult result = run();
  EXPECT_LT(stopwatch.seconds(), 60);
  EXPECT_THAT(ends(result), Each(TuneEnd::Failed));
  for (const TuneResult& workload : result.workloads)
    EXPECT_THAT(workload.cause, HasSubstr("worker"));
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(0), ElementsAre(0)));
}

TEST_F(CampaignTest, AWorkloadWithNoWinnerFailsBesideAnotherLane) {
  const WorkerScript failing;
  failing.set("compiler_error");
  add_workload(2).worker = failing.command();
  add_workload(2);
  campaign_.jobs = 2;
  const CampaignResult result = run();
  ASSERT_THAT(ends(result), ElementsAre(TuneEnd::Failed, TuneEnd::TrialsSpent));
  EXPECT_THAT(result.workloads[0].cause, HasSubstr("no such instruction"));
}

TEST_F(CampaignTest, AWorkloadWhoseTrialsAllFailedBeforeAnInterruptionHasFailed) {
  script_.set("compiler_error");
  add_workload(1);
  add_workload(1);
  run_out_of_room_at("UPDATE ON runs WHEN new.ending = 'failed'");
  const CampaignResult result = run();
  EXPECT_THAT(ends(result), Each(TuneEnd::Failed));
  EXPECT_THAT(result.workloads[0].cause, HasSubstr("no such instruction"));
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(1), ElementsAre(1)));
}

TEST_F(CampaignTest, WithNoTimeLeftItStillSearchesUntilACandidateWorks) {
  script_.set("compiler_error compiler_error ok");
  add_workload(std::nullopt).compilers = 1;
  add_workload(std::nullopt);
  campaign_.deadline = 1e9;
  for (const TuneResult& workload : run().workloads) EXPECT_TRUE(workload.best);
}

TEST_F(CampaignTest, NothingOutlastsTheOvertime) {
  const WorkerScript endless;
  endless.set("endless_compile");
  add_workload(std::nullopt);
  add_workload(1);
  add_workload(1);
  campaign_.workloads[1].request.worker = endless.command();
  campaign_.workloads[1].request.deadlines.compile = 3600;
  campaign_.deadline = time_stamp() + 3600;
  const CampaignResult result = run({.progress = [&](const CampaignProgress& now) {
    if (now.at_work.empty() || now.at_work[0].index != 1) return;
    campaign_.deadline = 1e9;  // As if the night had passed.
    campaign_.overtime_seconds = 0;
  }});
  EXPECT_FALSE(result.interrupted);
  ASSERT_THAT(ends(result), ElementsAre(Not(TuneEnd::Failed), TuneEnd::Failed, TuneEnd::Failed));
  EXPECT_TRUE(result.workloads[0].best);
  EXPECT_THAT(result.workloads[2].cause, HasSubstr("deadline"));
  EXPECT_EQ(result.workloads[2].progress.trials, 0);
  for (const WorkloadRecord& workload : database_.workloads()) {
    EXPECT_EQ(database_.runs(workload.id).at(0).state, RunState::Finished);
  }
}

TEST_F(CampaignTest, ARunThatWaitsForTheOtherLanesKeepsItsHeartbeat) {
  const TuneRequest& request = add_workload(1);
  const RecordId run = add_paused_run(database_, request);
  Visit visit(request, run, {.mask = host_allowance().cores.at(0)}, path_, {});
  visit.give(Visit::Continue{});
  ASSERT_TRUE(visit.await(600).value().slice);
  const double stamp = database_.run(run).updated_at;
  for (const Stopwatch waited; database_.run(run).updated_at == stamp;) {
    ASSERT_FALSE(visit.await(0.1));
    ASSERT_LT(waited.seconds(), 60);
  }
  EXPECT_EQ(database_.run(run).state, RunState::Running);
}

TEST_F(CampaignTest, ADamagedWinnerDoesNotKeepItFromGoingOn) {
  add_workload(1);
  add_workload(1);
  interrupt_when_one_finishes();
  database_.connection().execute("UPDATE trials SET schedule = '(' || schedule");
  const CampaignResult result = run();
  EXPECT_FALSE(result.workloads[0].best);
  EXPECT_TRUE(result.workloads[1].best);
}

TEST_F(CampaignTest, ALoneWorkloadWithADeadlineGoesOnWithTheRestOfItsTrials) {
  add_workload(3);
  campaign_.deadline = time_stamp() + 3600;
  run_out_of_room_at("INSERT ON trials WHEN new.number = 2");
  EXPECT_THAT(ends(run()), ElementsAre(TuneEnd::TrialsSpent));
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(3)));
}

TEST_F(CampaignTest, AFailureOfTheDatabaseStopsItAndTheSameCampaignGoesOn) {
  add_workload(2);
  add_workload(2);
  run_out_of_room_at("INSERT ON trials WHEN new.number = 2");
  EXPECT_THAT(ends(run()), Each(TuneEnd::TrialsSpent));
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(2), ElementsAre(2)));
}

TEST_F(CampaignTest, GoesOnAfterAnInterruptionAndThenSpendsANewBudget) {
  add_workload(2);
  add_workload(2);
  campaign_.seconds = 3600;
  const CampaignResult first = interrupt_when_one_finishes();
  EXPECT_TRUE(first.interrupted);
  EXPECT_THAT(ends(first),
              testing::UnorderedElementsAre(TuneEnd::TrialsSpent, TuneEnd::Interrupted));

  double spent = 0;
  double most_left = 0;
  const CampaignResult second = run({.resumed = [&](double seconds) { spent = seconds; },
                                     .progress =
                                         [&](const CampaignProgress& now) {
                                           most_left =
                                               std::max(most_left, now.seconds_left.value());
                                         }});
  EXPECT_GE(spent, first.workloads[0].progress.elapsed_seconds);
  EXPECT_LT(most_left, 3600 - spent);
  for (const TuneResult& workload : second.workloads) EXPECT_EQ(workload.progress.trials, 2);
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(2), ElementsAre(2)));

  const CampaignResult third = run({.resumed = [](double) { ADD_FAILURE() << "it had finished"; }});
  EXPECT_EQ(third.workloads[0].progress.earlier_trials, 2);
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(2, 2), ElementsAre(2, 2)));
}

TEST_F(CampaignTest, AWorkloadThatHadFailedIsTriedAgainOnGoingOn) {
  add_workload(1).worker = {script_.folder() + "/absent"};
  add_workload(1);
  EXPECT_THAT(ends(interrupt_when_one_finishes()),
              ElementsAre(TuneEnd::Failed, TuneEnd::Interrupted));
  campaign_.workloads[0].request.worker = script_.command();
  bool resumed = false;
  EXPECT_THAT(ends(run({.resumed = [&](double) { resumed = true; }})), Each(TuneEnd::TrialsSpent));
  EXPECT_TRUE(resumed);
}

TEST_F(CampaignTest, RefusesADatabaseThatItsLanesCouldNotShare) {
  add_workload(1);
  add_workload(1);
  EXPECT_THROW(run_campaign(campaign_, ":memory:"), InputError);
}

TEST_F(CampaignTest, ALiveTunersAccountsAreItsOwn) {
  add_workload(1);
  std::optional<Ledger> first(std::in_place, campaign_, database_);
  const RecordId run = first->open_run(0);
  Ledger second(campaign_, database_);
  EXPECT_FALSE(second.earlier_seconds());
  EXPECT_NE(second.open_run(0), run);

  first.reset();
  EXPECT_EQ(Ledger(campaign_, database_).open_run(0), run);
  campaign_.workloads[0].weight = 2;
  EXPECT_FALSE(Ledger(campaign_, database_).earlier_seconds());
}

TEST_F(CampaignTest, TakesOverFromAKilledTunerAndPausesItsRun) {
  RunRecord run = database_.run(add_paused_run(database_, add_workload(1)));
  run.state = RunState::Running;
  database_.update_run(run);
  const std::string earlier_process_with_this_id = this_process() + "0";
  database_.save_campaign({.digest = campaign_digest(campaign_),
                           .owner = earlier_process_with_this_id,
                           .runs = {run.id}});
  EXPECT_EQ(Ledger(campaign_, database_).open_run(0), run.id);
  EXPECT_EQ(database_.run(run.id).state, RunState::Paused);
}

TEST_F(CampaignTest, TakesOverFromATunerThatFellSilentOnAnotherHost) {
  add_workload(1);
  campaign_.seconds = 100;
  database_.save_campaign(
      {.digest = campaign_digest(campaign_), .owner = "elsewhere 1 1", .spent_seconds = 70});
  database_.connection().execute("UPDATE campaigns SET updated_at = updated_at - 60");
  EXPECT_EQ(Ledger(campaign_, database_).earlier_seconds(), 70);
}

TEST_F(CampaignTest, LanesSearchOnTheirOwnCoresAndCloseAloneInTheSameRun) {
  add_workload(3);
  add_workload(3);
  campaign_.jobs = 2;
  std::map<size_t, std::vector<std::vector<int>>> first_cores;
  const CampaignResult result = run({.log = [&](size_t workload, const std::string&) {
    first_cores.try_emplace(workload, host_allowance().cores);
  }});

  const Allowance machine = host_allowance();
  const bool has_room_for_two = machine.cores.size() > 1 && machine.threads > 1;
  for (const std::vector<int>& core : first_cores.at(0)) {
    EXPECT_EQ(std::ranges::count(first_cores.at(1), core), has_room_for_two ? 0 : 1);
  }
  EXPECT_THAT(ends(result), Each(TuneEnd::TrialsSpent));
  EXPECT_THAT(trials_by_run(), ElementsAre(ElementsAre(3), ElementsAre(3)));
  for (const TuneResult& workload : result.workloads)
    EXPECT_TRUE(workload.progress.default_seconds);
}

}  // namespace
}  // namespace strop
