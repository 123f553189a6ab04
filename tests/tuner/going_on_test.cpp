// A search that finds the work of others in the database: earlier, stale or under way.
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "core/schedule/text.h"
#include "core/support/text.h"
#include "db/sqlite.h"
#include "search/tuner/compiler_version.h"
#include "search/tuner/owner.h"
#include "search/tuner/search.h"
#include "tests/tuner/tuner_fixture.h"

namespace strop {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Field;

constexpr RecordId kWorkload = 1;

class GoingOn : public TunerTest {
 protected:
  void make_trials(Search& search, int64_t count) {
    const int64_t goal = database_.count_trials(kWorkload) + count;
    while (database_.count_trials(kWorkload) < goal) ASSERT_EQ(search.step(), std::nullopt);
    trials_ = database_.trials(kWorkload);
  }

  void run_sql(const std::string& sql) { database_.connection().execute_script(sql.c_str()); }

  /// Two trials into a budget of three, as a kill would have left it that long ago.
  void leave_running(const std::string& owner, double seconds_ago) {
    interrupt_after(2, {.trials = 3});
    run_sql(
        fmt::format("UPDATE runs SET state = 'running', owner = '{}', updated_at = updated_at - {}",
                    owner, seconds_ago));
  }

  TuneMonitor monitor_;
};

TEST_F(GoingOn, SlicesAndALaterClosingShareOneRun) {
  const RecordId run = add_paused_run(database_, request_);
  for (int slice = 0; slice < 2; ++slice) {
    Search search(request_, database_, monitor_, run);
    search.begin();
    make_trials(search, 2);
    EXPECT_EQ(search.pause().progress.trials, 2);
    EXPECT_EQ(database_.run(run).state, RunState::Paused);
  }
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
  EXPECT_FALSE(database_.best_trial(kWorkload)->speedup);

  Search search(request_, database_, monitor_, run);
  search.begin();
  EXPECT_TRUE(search.close(TuneEnd::TimeSpent, 0.5).progress.default_seconds);
  EXPECT_THAT(database_.runs(kWorkload), ElementsAre(AllOf(Field(&RunRecord::ending, "time"),
                                                           Field(&RunRecord::spent_trials, 4))));
  EXPECT_EQ(distinct_codes(), 4);
}

TEST_F(GoingOn, APausedRunIsLeftToItsPlan) {
  request_.budget = {.trials = 1};
  const RecordId paused = add_paused_run(database_, request_);
  tune_for(request_.budget);
  EXPECT_NE(trials_.at(0).run, paused);
}

TEST_F(GoingOn, AClosingThatWasInterruptedIsHeldByTheNextRun) {
  request_.budget = {.trials = 2};
  std::atomic<bool> stop = false;
  monitor_.stop = &stop;
  {
    Search search(request_, database_, monitor_);
    search.begin();
    make_trials(search, 2);
    stop = true;
    EXPECT_EQ(search.close(TuneEnd::TrialsSpent).end, TuneEnd::Interrupted);
  }
  const TuneProgress progress = tune_for(request_.budget).progress;
  EXPECT_EQ(progress.trials, 0);
  EXPECT_TRUE(progress.default_seconds);
}

TEST_F(GoingOn, ATrialThatCannotBeSavedSpendsNoBudget) {
  interrupt_after(1, {.trials = 3});
  run_sql("CREATE TRIGGER full BEFORE INSERT ON trials BEGIN SELECT raise(FAIL, 'no room'); END");
  EXPECT_THROW(tune_for({.trials = 3}), DatabaseError);
  run_sql("DROP TRIGGER full");
  EXPECT_EQ(tune_for({.trials = 3}).progress.trials, 2);
}

TEST_F(GoingOn, TheRunOfALiveProcessIsNotTakenHoweverLongItHasBeenSilent) {
  leave_running(this_process(), 3600);
  EXPECT_EQ(tune_for({.trials = 3}).progress.trials, 3);
}

TEST_F(GoingOn, TheRunOfAProcessWhoseIdIsNowAnothersIsTaken) {
  leave_running(this_process() + "0", 0);
  EXPECT_EQ(tune_for({.trials = 3}).progress.trials, 1);
}

TEST_F(GoingOn, TheRunOfAnotherHostIsTakenOnceItsHeartbeatIsOverdue) {
  leave_running("elsewhere 1 1", 9.5);
  EXPECT_EQ(tune_for({.trials = 3}).progress.trials, 1);
}

TEST_F(GoingOn, TheRunOfAnotherHostIsNotTakenWhileItsHeartBeats) {
  leave_running("elsewhere 1 1", 0);
  const std::jthread heart([&](const std::stop_token& stop) {
    for (Database own = open_database(); !stop.stop_requested();) {
      own.update_run(own.run(1));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
  });
  EXPECT_EQ(tune_for({.trials = 3}).progress.trials, 3);
}

TEST(Owner, IsDeadBeforeItsParentHasWaitedForIt) {
  const TempFolder folder;
  const pid_t child = fork();
  if (child == 0) {
    write_file(folder / "name", this_process());
    _exit(0);
  }
  siginfo_t ended{};
  ASSERT_EQ(waitid(P_PID, child, &ended, WEXITED | WNOWAIT), 0);
  const std::string name = read_file(folder / "name");
  EXPECT_EQ(liveness_of(name), Liveness::Dead);
  waitpid(child, nullptr, 0);
  EXPECT_EQ(liveness_of(name), Liveness::Dead);
  EXPECT_EQ(liveness_of(this_process()), Liveness::Alive);
  EXPECT_EQ(liveness_of(""), Liveness::Unknown);
}

TEST_F(GoingOn, TwoTunersOfOneRequestKeepTheirOwnRunsAndRepeatNothing) {
  request_.strategy = StrategyKind::Exhaustive;  // So both want the same candidates.
  request_.budget = {.trials = 8};
  request_.compilers = 2;
  const auto tune_alone = [&] {
    Database own = open_database();
    tune(request_, own);
  };
  std::jthread other(tune_alone);
  tune_alone();
  other.join();

  trials_ = database_.trials(kWorkload);
  EXPECT_EQ(distinct_codes(), 16);
  EXPECT_THAT(database_.runs(kWorkload),
              AllOf(testing::SizeIs(2), Each(Field(&RunRecord::spent_trials, 8))));
  for (const TrialRecord& trial : std::span(trials_).subspan(1)) EXPECT_TRUE(trial.against);
}

TEST_F(GoingOn, AnotherTunersWinnerBecomesTheOneToBeat) {
  script_.set("very_slow");
  Search first(request_, database_, monitor_);
  first.begin();
  make_trials(first, 1);

  script_.set("very_slow ok");  // It compiles the best again before its own candidate.
  Search second(request_, database_, monitor_);
  second.begin();
  make_trials(second, 1);
  ASSERT_TRUE(trials_[1].incumbent);

  script_.set("ok slow");
  make_trials(first, 1);
  EXPECT_EQ(trials_[2].against, trials_[1].id);
  EXPECT_FALSE(trials_[2].incumbent);
}

TEST_F(GoingOn, AWriteThatRestsOnOldNewsIsRefused) {
  const RunRecord run = database_.run(add_paused_run(database_, request_));
  SharedHistory ours(database_, kWorkload, "1");
  SharedHistory theirs(database_, kWorkload, "1");
  const auto add = [&](SharedHistory& history, const char* schedule, const char* code, bool wins) {
    TrialRecord trial{
        .schedule = schedule, .code_digest = code, .status = "ok", .seconds = 1, .incumbent = wins};
    history.add(trial, run);
    return trial;
  };
  add(theirs, "a", "#a", false);
  EXPECT_THROW(add(ours, "a", "", false), Overtaken);
  add(theirs, "b", "#b", false);
  EXPECT_THROW(add(ours, "c", "#b", false), Overtaken);
  const TrialRecord first = add(theirs, "d", "#d", true);
  EXPECT_THROW(add(ours, "e", "#e", true), Overtaken);
  const TrialRecord second = add(ours, "e", "#e", true);
  EXPECT_THROW(theirs.crown(first), Overtaken);

  EXPECT_EQ(database_.count_trials(kWorkload), 4);
  EXPECT_EQ(database_.best_trial(kWorkload)->id, second.id);
}

TEST_F(GoingOn, AStaleWinnerIsMeasuredAgainFirstAndItsOldTimeCountsForNothing) {
  script_.set("very_slow slow ok");
  const Steps winner = tune_for({.trials = 3}).best.value();
  EXPECT_EQ(trials_[0].compiler, compiler_version(request_.target));
  run_sql("UPDATE trials SET compiler = 'old', seconds = seconds * 1e-6");

  script_.set("slow ok");
  const TuneResult result = tune_for({.trials = 3});
  ASSERT_EQ(trials_.size(), 6);
  EXPECT_EQ(trials_[3].schedule, to_string(winner));
  EXPECT_GE(trials_[3].seconds, 2e-3);
  EXPECT_EQ(trials_[4].schedule, trials_[0].schedule);  // The default.
  EXPECT_EQ(trials_[4].against, trials_[3].id);
  EXPECT_EQ(trials_[5].schedule, trials_[1].schedule);  // The stale runner-up.
  EXPECT_NE(result.best, winner);

  tune_for({.trials = 1});
  EXPECT_NE(trials_.back().schedule, to_string(winner));
}

TEST_F(GoingOn, AStaleWinnerIsTriedByItsScheduleWhereverItsChoicesNowLead) {
  tune_for({.trials = 1});
  const std::string schedule = "schedule 1\nC: unroll k by 2\n";
  run_sql(fmt::format("UPDATE trials SET compiler = 'old', schedule = '{}', schedule_digest = '{}'",
                      schedule, digest(schedule)));
  const std::string default_schedule = trials_[0].schedule;
  tune_for({.trials = 2});
  EXPECT_EQ(trials_.at(1).schedule, schedule);
  EXPECT_EQ(trials_.at(2).schedule, default_schedule);
}

TEST(StaleTest, ComparesOnlyStropsVersionForAGpuThatIsNotHere) {
  const StaleTest is_stale({.name = "No such card", .target = "cuda:sm_90"});
  EXPECT_THAT(is_stale.version(), testing::MatchesRegex("Strop [0-9.]+\\+[0-9a-f]{8}"));
  EXPECT_FALSE(is_stale({.compiler = is_stale.version() + ", CUDA 12.4, NVRTC 12.4"}));
  EXPECT_TRUE(is_stale({.compiler = "Strop 0.0.1+00000000, CUDA 12.4, NVRTC 12.4"}));
}

}  // namespace
}  // namespace strop
