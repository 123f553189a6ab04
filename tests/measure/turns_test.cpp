#include "measure/turns.h"

#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>

#include "core/support/files.h"
#include "core/target/host.h"
#include "measure/allowance.h"
#include "tests/temp_folder.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Another process, which has had a turn and is now stopped.
class StoppedTuner {
 public:
  explicit StoppedTuner(const std::vector<Claim>& claims) : pid_(fork()) {
    if (pid_ == 0) {
      Turns turns(claims, [] {}, {});
      turns.take();
      std::raise(SIGSTOP);
      _exit(0);
    }
    waitpid(pid_, nullptr, WUNTRACED);
  }
  ~StoppedTuner() {
    kill(pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  pid_t pid() const { return pid_; }

 private:
  pid_t pid_;
};

class TurnsTest : public testing::Test {
 protected:
  std::vector<Claim> cores(const std::vector<int>& numbers,
                           LockMode mode = LockMode::Exclusive) const {
    std::vector<Claim> claims;
    for (const int number : numbers) {
      const std::string folder = root_ / std::to_string(number);
      if (std::filesystem::create_directory(folder)) write_file(folder + "/uevent", "");
      claims.push_back({fmt::format("core {}", number), folder, mode});
    }
    return claims;
  }

  Turns patient(const std::vector<Claim>& claims) {
    return {claims, [] {}, [this](const std::string& line) { notices_.push_back(line); }};
  }

  static bool must_wait(const std::vector<Claim>& claims) {
    try {
      Turns(claims, [] { throw Cancelled(); }, {}).take();
      return false;
    } catch (const Cancelled&) {
      return true;
    }
  }

  TempFolder root_;
  std::vector<std::string> notices_;
};

TEST_F(TurnsTest, WaitsOnlyForCoresThatAreTakenAndHoldsNothingOnceCancelled) {
  Turns holder = patient(cores({1, 2}));
  holder.take();
  EXPECT_TRUE(must_wait(cores({0, 1})));
  EXPECT_TRUE(must_wait(cores({2}, LockMode::Shared)));
  EXPECT_FALSE(must_wait(cores({0, 3})));
  holder.leave();
  EXPECT_FALSE(must_wait(cores({0, 1, 2})));
}

TEST_F(TurnsTest, LetsTunersForGpusShareCoresOnWhichNothingIsTimed) {
  Turns holder = patient(cores({0}, LockMode::Shared));
  holder.take();
  EXPECT_FALSE(must_wait(cores({0}, LockMode::Shared)));
  EXPECT_TRUE(must_wait(cores({0})));
}

TEST_F(TurnsTest, GivesEachOfThreeGreedyTunersItsTurnsAlone) {
  std::atomic<int> at_work = 0;
  std::atomic<int> unserved = 3;
  const auto tune = [&](const std::vector<Claim>& claims) {
    Turns turns(claims, [] {}, {});
    for (int turn = 1; unserved > 0; ++turn) {
      turns.take();
      EXPECT_EQ(++at_work, 1);
      if (turn == 2) --unserved;
      while (!turns.is_up() && unserved > 0) usleep(1'000);
      --at_work;
      turns.leave();
    }
  };
  const std::jthread first(tune, cores({0, 1}));
  const std::jthread second(tune, cores({1, 2}));
  const std::jthread third(tune, cores({0, 2}));
}

TEST_F(TurnsTest, NamesTheProcessThatKeepsItWaitingAndKeepsATurnThatNobodyWants) {
  Turns holder = patient(cores({4}));
  holder.take();
  Turns waiter(cores({4}), [] {}, [](const std::string& line) { throw Error(line); });
  EXPECT_THAT([&] { waiter.take(); }, testing::ThrowsMessage<Error>(fmt::format(
                                          "waiting for core 4, which process {} has", getpid())));
  EXPECT_FALSE(holder.is_up());
}

TEST_F(TurnsTest, PassesAStoppedTunerWithOneNoticeAndStillKeepsOthersOut) {
  const StoppedTuner stopped(cores({0, 1}));
  Turns turns = patient(cores({0, 1}));
  turns.take();
  turns.leave();
  turns.take();
  EXPECT_THAT(
      notices_,
      ElementsAre(HasSubstr(fmt::format("process {} has core 0 but is stopped", stopped.pid()))));
  EXPECT_FALSE(FileLock(root_ / "1/uevent").try_take(LockMode::Exclusive));
}

TEST_F(TurnsTest, PassesAHolderThatIsNoTunerOrHasLongBeenSilent) {
  Turns turns = patient(cores({0, 1, 2}));
  const std::array locks{FileLock(root_ / "0"), FileLock(root_ / "1/uevent"),
                         FileLock(root_ / "2")};
  for (const FileLock& lock : locks) ASSERT_TRUE(lock.try_take(LockMode::Exclusive));
  locks[2].raise_mark(1);
  turns.take();
  EXPECT_THAT(notices_, ElementsAre(HasSubstr("has core 0 but is not tuning")));
  for (const char* own : {"0/uevent", "1", "2/uevent"}) {
    EXPECT_FALSE(FileLock(root_ / own).try_take(LockMode::Exclusive)) << own;
  }
}

TEST_F(TurnsTest, RenewsTheMarksOnWhatItHoldsWhileItWaitsForTheRest) {
  Turns holder = patient(cores({1}));
  holder.take();
  const FileLock folder(cores({0}).front().folder);
  const FileLock gate(root_ / "1/uevent");
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  const int64_t later = std::chrono::ceil<std::chrono::seconds>(now).count() + 1;
  const auto pulse = [&] {
    if (folder.sees_mark(later) && gate.sees_mark(later)) throw Cancelled();
  };
  EXPECT_THROW(Turns(cores({0, 1}), pulse, {}).take(), Cancelled);
  EXPECT_FALSE(folder.sees_mark(1));
}

TEST_F(TurnsTest, IsFreedByAKill) {
  std::optional<StoppedTuner> other(cores({0}));
  EXPECT_TRUE(must_wait(cores({0})));
  other.reset();
  EXPECT_FALSE(must_wait(cores({0})));
}

TEST_F(TurnsTest, GoesWithoutWhatTheSystemDoesNotShow) {
  const std::vector<Claim> claims = claims_for(parse_target("cpu", 1), root_.path());
  Turns holder = patient(claims);
  holder.take();
  EXPECT_FALSE(must_wait(claims));
  EXPECT_TRUE(std::filesystem::is_empty(root_.path()));
}

TEST_F(TurnsTest, ClaimsTheWholePhysicalCoreOfEachThreadInTheMask) {
  const int thread = host_cores().back();
  const std::string topology = root_ / fmt::format("devices/system/cpu/cpu{}/topology", thread);
  std::filesystem::create_directories(topology);
  write_file(topology + "/thread_siblings_list", fmt::format("2000,{}\n", thread));
  std::jthread([&] {
    confine_thread({thread});
    EXPECT_THAT(claims_for(parse_target("cpu", 1), root_.path()),
                ElementsAre(testing::FieldsAre("core 2000", root_ / "devices/system/cpu/cpu2000",
                                               LockMode::Exclusive)));
  }).join();
}

}  // namespace
}  // namespace strop
