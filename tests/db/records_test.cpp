#include <gmock/gmock.h>

#include <thread>

#include "db/database.h"
#include "db/sqlite.h"
#include "tests/temp_folder.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class Records : public testing::Test {
 protected:
  WorkloadRecord workload_of(int64_t rows, int threads = 1) const {
    return {.program = program,
            .device = device,
            .sizes = {{"M", rows}, {"N", 8}},
            .target = "cpu:avx2",
            .threads = threads};
  }

  TrialRecord trial_of(double seconds, bool incumbent = false) const {
    return {.run = run,
            .workload = workload,
            .schedule = "schedule 1\nC: unroll m\nC: vectorize n\n",
            .status = "ok",
            .seconds = seconds,
            .incumbent = incumbent};
  }

  std::vector<RecordId> visited(const std::vector<RecordId>& workloads,
                                std::optional<int64_t> limit) const {
    std::vector<RecordId> ids;
    database.for_each_trial(workloads, limit,
                            [&](const TrialRecord& trial) { ids.push_back(trial.id); });
    return ids;
  }

  TempFolder folder;
  std::string path = folder / "strop.db";
  Database database = Database::open(path);
  RecordId device = database.add_device({.name = "Chip", .target = "cpu:avx2"});
  RecordId program = database.add_program({.name = "matmul", .text = "first"});
  RecordId workload = database.add_workload(workload_of(4));
  RecordId run = database.add_run({.workload = workload});
};

TEST_F(Records, ATrialComesBackWhole) {
  TrialRecord trial = trial_of(1.25e-6, true);
  trial.choices = {{"rows", 6}, {"block", -1}};
  trial.code_digest = "abc";
  trial.message = "it's \"quoted\"; --";
  trial.ratio = 0.9;
  trial.against = database.add_trial(trial_of(2));
  trial.samples = {0.1, 1e-9};
  trial.error = 0.25;
  trial.compile_seconds = 0.03;
  trial.compiler = "Strop 1, LLVM 2";
  const RecordId id = database.add_trial(trial);

  const TrialRecord stored = Database::open_existing(path)->trial(id);
  const auto fields = [](const TrialRecord& t) {
    return std::tie(t.run, t.workload, t.schedule, t.choices, t.code_digest, t.status, t.message,
                    t.seconds, t.ratio, t.against, t.samples, t.error, t.compile_seconds,
                    t.incumbent, t.compiler);
  };
  EXPECT_EQ(fields(stored), fields(trial));
  EXPECT_GT(stored.created_at, 1.6e9);
}

TEST_F(Records, AFailedTrialHasNoTime) {
  const TrialRecord stored =
      database.trial(database.add_trial({.run = run, .workload = workload, .status = "crash"}));
  EXPECT_EQ(stored.status, "crash");
  EXPECT_FALSE(stored.seconds || stored.ratio || stored.against || stored.error);
}

TEST_F(Records, AWorkloadIsAddedOnce) {
  EXPECT_EQ(database.add_workload(workload_of(4)), workload);
  EXPECT_NE(database.add_workload(workload_of(5)), workload);
  EXPECT_NE(database.add_workload(workload_of(4, 2)), workload);
  EXPECT_EQ(database.workloads().size(), 3);
  EXPECT_THAT(database.workload(workload).sizes, ElementsAre(Pair("M", 4), Pair("N", 8)));
}

TEST_F(Records, AProgramThatIsAddedAgainBecomesTheNewest) {
  const RecordId second = database.add_program({.name = "matmul", .text = "second"});
  EXPECT_EQ(database.add_program({.name = "matmul", .text = "first", .source = "def"}), program);
  EXPECT_THAT(database.programs(),
              ElementsAre(Field(&ProgramRecord::id, second), Field(&ProgramRecord::id, program)));
  EXPECT_EQ(database.find_program("first")->source, "def");
  EXPECT_FALSE(database.find_program("third"));
}

TEST_F(Records, ADeviceKeepsTheLimitsThatAreNotGivenAgain) {
  database.add_device({.name = "Chip", .target = "cpu:avx2", .limits = {{"a", 1}, {"b", 2}}});
  EXPECT_EQ(database.add_device({.name = "Chip", .target = "cpu:avx2", .limits = {{"b", 3}}}),
            device);
  EXPECT_THAT(database.device(device).limits, ElementsAre(Pair("a", 1), Pair("b", 3)));
  EXPECT_FALSE(database.find_device("Chip", "cpu:avx512"));
}

TEST_F(Records, TheBestIsTheLatestIncumbentAndNotTheShortestTime) {
  EXPECT_FALSE(database.best_trial(workload));
  database.add_trial(trial_of(2, true));
  const RecordId winner = database.add_trial(trial_of(3, true));
  database.add_trial(trial_of(1));
  EXPECT_EQ(database.best_trial(workload)->id, winner);
  EXPECT_EQ(database.incumbents(workload).size(), 2);
}

TEST_F(Records, AScheduleCutAtALineEndIsDamagedAndNeverTheBest) {
  const RecordId whole = database.add_trial(trial_of(2, true));
  const RecordId cut = database.add_trial(trial_of(1, true));
  sqlite::Connection(path, sqlite::Access::Existing)
      .execute("UPDATE trials SET schedule = ? WHERE id = ?", "schedule 1\nC: unroll m\n", cut);
  EXPECT_EQ(database.trial(cut).status, kTrialDamaged);
  EXPECT_EQ(database.best_trial(workload)->id, whole);
}

TEST_F(Records, CallsInOneTransactionAreUndoneTogether) {
  const auto add_two = [&](RecordId second_run) {
    database.transact([&] {
      database.add_trial(trial_of(1), {.id = run});
      database.add_trial({.run = second_run, .workload = workload});
    });
  };
  EXPECT_THROW(add_two(99), Error);
  EXPECT_EQ(database.count_trials(workload), 0);
  add_two(run);
  EXPECT_EQ(Database::open_existing(path)->count_trials(workload), 2);
}

TEST_F(Records, ARunThatWasCutShortKeepsWhatItSpent) {
  RunRecord record{.workload = workload, .budget_seconds = 60, .seed = ~uint64_t{0}};
  record.id = database.add_run(record);
  record.spent_seconds = 12.5;
  record.spent_trials = 1;
  database.add_trial(trial_of(1), record);

  const RunRecord stored = database.run(record.id);
  EXPECT_EQ(stored.id, record.id);
  EXPECT_EQ(stored.spent_seconds, 12.5);
  EXPECT_EQ(stored.seed, record.seed);
  EXPECT_FALSE(stored.budget_trials);

  record.state = RunState::Finished;
  database.update_run(record);
  EXPECT_EQ(database.run(record.id).state, RunState::Finished);
}

TEST_F(Records, ARunThatHasGoneQuietIsNotLive) {
  RunRecord record = database.runs(workload).at(0);
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  database.update_run(record);
  record = database.runs(workload).at(0);
  EXPECT_GT(record.updated_at, record.started_at);
  EXPECT_TRUE(record.is_live(record.updated_at + 3));
  EXPECT_FALSE(record.is_live(record.updated_at + 60));

  database.update_run({.id = run, .state = RunState::Finished, .ending = "converged"});
  record = database.runs(workload).at(0);
  EXPECT_EQ(record.ending, "converged");
  EXPECT_FALSE(record.is_live(record.updated_at));
}

TEST_F(Records, ACrownedTrialDisplacesLaterIncumbents) {
  const RecordId first = database.add_trial(trial_of(3, true));
  TrialRecord runner_up = database.trial(database.add_trial(trial_of(3)));
  database.add_trial(trial_of(2, true));
  runner_up.seconds = 2;
  runner_up.share_of_peak = 0.5;
  database.crown_trial(runner_up);

  EXPECT_THAT(database.incumbents(workload),
              ElementsAre(Field(&TrialRecord::id, first), Field(&TrialRecord::id, runner_up.id)));
  EXPECT_EQ(database.best_trial(workload)->seconds, 2);
  EXPECT_EQ(database.best_trial(workload)->share_of_peak, 0.5);
}

TEST_F(Records, BaselinesComeFastestFirstAndReplaceTheOldOnes) {
  const RecordId trial = database.add_trial(trial_of(1, true));
  database.set_baselines(trial, {{.message = "no library is installed"}});
  database.set_baselines(trial, {{.library = "A", .message = "it crashed"},
                                 {.library = "B", .ratio = 1.1},
                                 {.library = "C", .ratio = 0.9, .ratio_low = 0.8}});
  const auto named = [](const char* name) { return Field(&BaselineRecord::library, name); };
  EXPECT_THAT(database.baselines(trial), ElementsAre(named("C"), named("B"), named("A")));
  EXPECT_EQ(database.baselines(trial).at(0).ratio_low, 0.8);
}

TEST_F(Records, ATrialThatIsRefusedSpendsNothing) {
  TrialRecord orphan = trial_of(1);
  orphan.workload = 99;
  EXPECT_THROW(database.add_trial(orphan, {.id = run, .spent_trials = 1}), Error);
  EXPECT_EQ(database.runs(workload).at(0).spent_trials, 0);
  EXPECT_EQ(database.count_trials(workload), 0);
}

TEST_F(Records, TrialsOfSeveralWorkloadsAreVisitedInOrder) {
  TrialRecord other = trial_of(1);
  other.workload = database.add_workload(workload_of(5));
  const RecordId first = database.add_trial(trial_of(1));
  const RecordId second = database.add_trial(other);
  const RecordId third = database.add_trial(trial_of(1));
  EXPECT_THAT(visited({workload, other.workload}, {}), ElementsAre(first, second, third));
  EXPECT_THAT(visited({workload, other.workload}, 2), ElementsAre(second, third));
  EXPECT_THAT(visited({workload}, {}), ElementsAre(first, third));
  EXPECT_THAT(visited({}, {}), IsEmpty());
}

TEST_F(Records, AnUnknownIdIsNamed) {
  EXPECT_THAT([&] { database.trial(7); },
              testing::ThrowsMessage<InputError>(HasSubstr("no trial 7")));
}

TEST_F(Records, EightWritersAreNotStoppedByAReader) {
  // In full, the writers take 30 s, and the reader's transaction lasts as long.
  const std::chrono::milliseconds pause(std::getenv("STROP_FULL_TESTS") != nullptr ? 150 : 0);
  const sqlite::Connection reader(path, sqlite::Access::Existing);
  reader.execute("BEGIN");
  ASSERT_EQ(reader.execute("SELECT count(*) FROM trials"), 0);
  {
    std::vector<std::jthread> writers(8);
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] {
        Database own = Database::open(path);
        for (int i = 0; i < 200; ++i) {
          own.add_trial(trial_of(1), {.id = run});
          std::this_thread::sleep_for(pause);
        }
      });
    }
  }
  EXPECT_EQ(reader.execute("SELECT count(*) FROM trials"), 0);
  EXPECT_EQ(database.count_trials(workload), 1600);
}

}  // namespace
}  // namespace strop
