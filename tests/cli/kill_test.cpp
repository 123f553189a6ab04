// However `strop tune` is stopped, nothing is lost and nothing is left.
#include <gmock/gmock.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <thread>

#include "core/support/files.h"
#include "db/check.h"
#include "tests/temp_folder.h"

namespace strop::cli {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr RecordId kWorkload = 1;

void sleep_for(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

/// False if it is still not so after a minute.
bool await(const std::function<bool()>& condition) {
  for (int look = 0; look < 12'000; ++look) {
    if (condition()) return true;
    sleep_for(0.005);
  }
  return false;
}

std::vector<pid_t> children_of(pid_t parent) {
  std::vector<pid_t> children;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    pid_t id = 0;
    pid_t its_parent = 0;
    std::string name;
    std::string state;
    std::ifstream(entry.path() / "stat") >> id >> name >> state >> its_parent;
    if (its_parent == parent && state != "Z") children.push_back(id);
  }
  return children;
}

/// Runs one command again and again, in a folder that is also its place for temporary files.
class StoppedTuner : public testing::Test {
 protected:
  /// Workers that outlive their tuner become children of the test.
  StoppedTuner() { prctl(PR_SET_CHILD_SUBREAPER, 1); }

  ~StoppedTuner() override {
    if (is_running()) stop(SIGKILL);
    prctl(PR_SET_CHILD_SUBREAPER, 0);
  }

  /// `set_up` is shell code that runs first, in the tuner's process.
  void start(const std::string& set_up = ":", const std::string& wrapper = "") {
    write_file(log_path(), "");
    std::string script = fmt::format(
        "cd '{}'; exec >/dev/null 2>>'{}'; {}; TMPDIR=$PWD exec env --default-signal {} '{}/strop' "
        "tune matmul --size M=48,N=96,K=80 --threads 1 --trials {} --db strop.db --verbose",
        folder_.path(), log_path(), set_up, wrapper, STROP_BIN_DIR, budget_);
    std::array<std::string, 2> shell{"sh", "-c"};
    const std::array<char*, 4> words{shell[0].data(), shell[1].data(), script.data()};
    ASSERT_EQ(posix_spawnp(&tuner_, words[0], nullptr, nullptr, words.data(), environ), 0);
  }

  bool is_running() {
    if (tuner_ != 0 && waitpid(tuner_, &status_, WNOHANG) == tuner_) tuner_ = 0;
    return tuner_ != 0;
  }

  /// Waits for the tuner and all its workers, and returns its status as a shell would.
  int finish() {
    EXPECT_TRUE(await([&] { return !is_running(); })) << log();
    const auto none_left = [] { return waitpid(-1, nullptr, WNOHANG) < 0; };
    EXPECT_TRUE(WIFEXITED(status_) ? none_left() : await(none_left)) << "a worker is left";
    return WIFEXITED(status_) ? WEXITSTATUS(status_) : -WTERMSIG(status_);
  }

  int stop(int signal) {
    if (is_running()) kill(tuner_, signal);
    return finish();
  }

  /// False if it has none just now.
  bool kill_a_worker(std::mt19937& random) {
    const std::vector<pid_t> workers = is_running() ? children_of(tuner_) : std::vector<pid_t>();
    return !workers.empty() && kill(workers[random() % workers.size()], SIGKILL) == 0;
  }

  std::string log_path() const { return logs_ / "log"; }
  std::string log() const { return read_file(log_path()); }

  /// The trials that the tuner has said were over.
  std::vector<RecordId> announced() const {
    std::vector<RecordId> ids;
    std::istringstream lines(log());
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("trial ")) ids.push_back(std::stoll(line.substr(6)));
    }
    return ids;
  }

  void await_trials(size_t count) {
    const size_t goal = announced().size() + count;
    EXPECT_TRUE(await([&] { return announced().size() >= goal || !is_running(); })) << log();
  }

  /// Leaves a killed tuner's log for the next tuner to recover.
  void expect_nothing_lost() {
    const std::optional<Database> database = Database::open_untouched(folder_ / "strop.db");
    std::vector<std::string> schedules;
    if (database) {
      EXPECT_THAT(find_damage(*database), testing::IsEmpty());
      for (const TrialRecord& trial : database->trials(kWorkload)) {
        schedules.push_back(trial.schedule);
      }
    }
    for (const RecordId id : announced()) EXPECT_LE(id, std::ssize(schedules));
    EXPECT_TRUE(std::ranges::mismatch(schedules_, schedules).in1 == schedules_.end());
    schedules_ = std::move(schedules);
  }

  /// Returns the number of runs, each of which has spent exactly its budget on new candidates.
  int64_t expect_whole_runs() {
    expect_nothing_lost();
    std::map<RecordId, int64_t> trials_by_run;
    std::set<std::string> codes;
    const Database database = Database::open(folder_ / "strop.db");
    for (const TrialRecord& trial : database.trials(kWorkload)) {
      ++trials_by_run[trial.run];
      EXPECT_TRUE(codes.insert(trial.code_digest).second) << "trial " << trial.id << " is a repeat";
      EXPECT_THAT(trial.status, testing::AnyOf("ok", "timeout")) << trial.message;
    }
    for (const RunRecord& run : database.runs(kWorkload)) {
      EXPECT_EQ(run.ending, "trials");
      EXPECT_EQ(trials_by_run[run.id], budget_);
    }
    return std::ssize(trials_by_run);
  }

  /// The same command again, to its end.
  int64_t go_on() {
    expect_nothing_lost();
    start();
    EXPECT_EQ(finish(), 0) << log();
    const int64_t runs = expect_whole_runs();
    expect_no_other_file();
    return runs;
  }

  void expect_no_other_file() const {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_.path())) {
      EXPECT_EQ(entry.path().filename(), "strop.db");
    }
  }

  TempFolder folder_;
  TempFolder logs_;
  int64_t budget_ = 10;  ///< In trials.
  pid_t tuner_ = 0;
  int status_ = 0;
  std::vector<std::string> schedules_;  ///< Of the trials, when they were last looked at.
};

TEST_F(StoppedTuner, LosesAndRepeatsNothingWhenItOrAWorkerIsKilledAtRandomMoments) {
  const int wanted = std::getenv("STROP_FULL_TESTS") != nullptr ? 100 : 10;
  std::mt19937 random(7);
  std::uniform_real_distribution moment(0.0, 0.6);
  for (int kills = 0; kills < wanted && !HasFailure();) {
    start();
    if (random() % 2 == 0) {
      sleep_for(moment(random));
      if (kill_a_worker(random)) ++kills;
      await_trials(1);
    }
    sleep_for(moment(random));
    const int status = stop(SIGKILL);
    EXPECT_THAT(status, testing::AnyOf(0, -SIGKILL)) << log();
    if (status == -SIGKILL) ++kills;
    expect_nothing_lost();
  }
  go_on();
}

TEST_F(StoppedTuner, SaysThatASignalStoppedItAndGoesOnWithWhatRemains) {
  budget_ = 24;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    start();
    await_trials(1);
    EXPECT_EQ(stop(signal), 128 + signal);
    EXPECT_THAT(log(), HasSubstr("the same command goes on"));
    expect_no_other_file();
    expect_nothing_lost();
  }
  EXPECT_EQ(go_on(), 1);
}

TEST_F(StoppedTuner, OutlastsAHangUpUnderNohup) {
  start(":", "nohup");
  await_trials(1);
  EXPECT_EQ(stop(SIGHUP), 0);
  EXPECT_EQ(expect_whole_runs(), 1);
}

TEST_F(StoppedTuner, FinishesWithNowhereToPrint) {
  budget_ = 2;
  start("exec >&-");
  EXPECT_EQ(finish(), 1);
  EXPECT_THAT(log(), HasSubstr("cannot write the output"));

  start("mkfifo pipe; exec 3<>pipe >pipe 2>&1 3<&-; rm pipe");  // It has no reader.
  EXPECT_EQ(finish(), 1);
  EXPECT_EQ(expect_whole_runs(), 2);
}

TEST_F(StoppedTuner, SaysThatTheDiskIsFullAndGoesOnOnceThereIsRoom) {
  start("ulimit -f 600");
  EXPECT_EQ(finish(), 1);
  EXPECT_THAT(log(), AllOf(HasSubstr("cannot write the database strop.db"),
                           HasSubstr("the same command goes on")));
  EXPECT_THAT(announced(), testing::Not(testing::IsEmpty()));
  EXPECT_EQ(go_on(), 1);
}

}  // namespace
}  // namespace strop::cli
