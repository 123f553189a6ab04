#include <gmock/gmock.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <fstream>
#include <functional>
#include <latch>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "core/runtime/cgroup.h"
#include "core/runtime/runtime.h"

namespace strop {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Key;
using Range = std::pair<int64_t, int64_t>;
using Body = std::function<int(int64_t, int64_t)>;

int parallel_for(int64_t count, Body body) {
  const StropTask task = [](void* closure, int64_t begin, int64_t end) {
    return (*static_cast<Body*>(closure))(begin, end);
  };
  return strop_runtime()->parallel_for(task, &body, count);
}

/// How often a loop runs each of its iterations.
std::vector<int> visits(int64_t count) {
  std::vector<int> counts(count);
  parallel_for(count, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) ++counts[i];
    return STROP_OK;
  });
  return counts;
}

/// Runs a loop whose `shares` wait for each other, so that each must be on a thread of its own.
template <typename Observe>
auto observe_shares(int64_t count, int shares, Observe observe) {
  std::map<Range, decltype(observe())> observed;
  std::mutex mutex;
  std::latch all_started(shares);
  parallel_for(count, [&](int64_t begin, int64_t end) {
    all_started.arrive_and_wait();
    const std::lock_guard lock(mutex);
    observed[{begin, end}] = observe();
    return STROP_OK;
  });
  return observed;
}

bool is_asleep(pid_t thread) {
  std::ifstream stat("/proc/self/task/" + std::to_string(thread) + "/stat");
  std::string line;
  std::getline(stat, line);
  return line.find(") S ") != std::string::npos;
}

class Pool : public testing::Test {
  void TearDown() override {
    strop_pin_threads(nullptr, 0);
    strop_set_threads(0);
  }
};

TEST_F(Pool, RunsEachIterationOnce) {
  for (const int threads : {1, 2, 3, 8}) {
    strop_set_threads(threads);
    for (const int64_t count : {1, 2, 3, 7, 8, 9, 1000}) {
      EXPECT_THAT(visits(count), Each(1)) << count << " iterations on " << threads << " threads";
    }
  }
}

TEST_F(Pool, LosesNoShareWhileTheCallerAndWorkersRaceForIt) {
  strop_set_threads(3);
  for (int call = 0; call < 20000; ++call) ASSERT_EQ(visits(3), std::vector(3, 1));
}

TEST_F(Pool, DoesNotCallTheTaskOfAnEmptyLoop) {
  const Body failing = [](int64_t, int64_t) { return STROP_BAD_SIZE; };
  EXPECT_EQ(parallel_for(0, failing), STROP_OK);
  EXPECT_EQ(parallel_for(-3, failing), STROP_OK);
}

TEST_F(Pool, GivesEachThreadTheSameContiguousShareOnEveryCall) {
  strop_set_threads(3);
  const auto first = observe_shares(11, 3, gettid);
  EXPECT_THAT(first, ElementsAre(Key(Range(0, 4)), Key(Range(4, 8)), Key(Range(8, 11))));
  EXPECT_EQ(first.begin()->second, gettid());
  EXPECT_EQ(observe_shares(11, 3, gettid), first);
}

TEST_F(Pool, SplitsTheLargestCountWithoutOverflow) {
  strop_set_threads(2);
  const int64_t half = int64_t{1} << 62;
  EXPECT_THAT(observe_shares(INT64_MAX, 2, gettid),
              ElementsAre(Key(Range(0, half)), Key(Range(half, INT64_MAX))));
}

TEST_F(Pool, RunsOnTheCallerWithOneThread) {
  strop_set_threads(1);
  EXPECT_THAT(observe_shares(9, 1, gettid), ElementsAre(testing::Pair(Range(0, 9), gettid())));
}

TEST_F(Pool, ReportsAFailureOfAnyShareAndThenRecovers) {
  strop_set_threads(4);
  for (int64_t failing = 0; failing <= 4; ++failing) {
    const int status = parallel_for(4, [&](int64_t begin, int64_t) {
      return begin == failing ? STROP_OUT_OF_MEMORY : STROP_OK;
    });
    EXPECT_EQ(status, failing < 4 ? STROP_OUT_OF_MEMORY : STROP_OK);
  }
}

TEST_F(Pool, IdleWorkersSleepAndWakeForTheNextLoop) {
  strop_set_threads(2);
  const pid_t worker = observe_shares(2, 2, gettid).at({1, 2});
  while (!is_asleep(worker)) std::this_thread::yield();
  EXPECT_EQ(observe_shares(2, 2, gettid).at({1, 2}), worker);
}

TEST_F(Pool, TheCallerRunsTheShareOfAWorkerThatCannot) {
  strop_set_threads(2);
  const pid_t worker = observe_shares(2, 2, gettid).at({1, 2});
  // A signal handler holds the worker, as the loss of its core would.
  static std::atomic<bool> held;
  const auto previous = std::signal(SIGFPE, [](int) {
    held = true;
    while (held) sched_yield();
  });
  tgkill(getpid(), worker, SIGFPE);
  while (!held) std::this_thread::yield();
  EXPECT_THAT(visits(10), Each(1));
  held = false;
  std::signal(SIGFPE, previous);
  EXPECT_EQ(observe_shares(2, 2, gettid).at({1, 2}), worker);
}

TEST_F(Pool, TheCallerSleepsUntilASlowShareEnds) {
  strop_set_threads(2);
  const pid_t caller = gettid();
  std::atomic<bool> started = false;
  bool finished = false;
  parallel_for(2, [&](int64_t begin, int64_t) {
    if (begin == 1) {
      started = true;
      while (!is_asleep(caller)) std::this_thread::yield();
      finished = true;
    }
    while (!started) std::this_thread::yield();
    return STROP_OK;
  });
  EXPECT_TRUE(finished);
}

TEST_F(Pool, RunsANestedLoopOnItsCaller) {
  strop_set_threads(2);
  for (const auto& [range, inner] : observe_shares(2, 2, [] { return visits(5); })) {
    EXPECT_THAT(inner, Each(1));
  }
}

TEST_F(Pool, ServesConcurrentCallersWhileItIsResized) {
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> callers;
  for (int threads = 1; threads <= 4; ++threads) {
    callers.emplace_back([&, threads] {
      for (int call = 0; call < 2000; ++call) {
        strop_set_threads(threads);
        if (visits(13) != std::vector(13, 1)) ++wrong;
      }
    });
  }
  callers.clear();
  EXPECT_EQ(wrong, 0);
}

TEST_F(Pool, AChildForkedDuringALoopStartsItsOwnWorkers) {
  strop_set_threads(2);
  std::latch running(2);
  std::latch forked(1);
  const std::jthread busy([&] {
    parallel_for(2, [&](int64_t, int64_t) {
      running.count_down();
      forked.wait();
      return STROP_OK;
    });
  });
  running.wait();
  const pid_t child = fork();
  if (child == 0) _exit(observe_shares(2, 2, gettid).size() == 2 ? 0 : 1);
  forked.count_down();
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST_F(Pool, DefaultsToTheCoresOfTheAffinityMask) {
  cpu_set_t cores;
  ASSERT_EQ(sched_getaffinity(0, sizeof cores, &cores), 0);
  strop_set_threads(5);
  EXPECT_EQ(strop_threads(), 5);
  strop_set_threads(-1);
  EXPECT_EQ(strop_threads(), strop_cores_within_quota("", CPU_COUNT(&cores)));
}

TEST_F(Pool, PinsOldAndNewWorkersAndReleasesThem) {
  const int available = strop_available_cores();
  const int core = sched_getcpu();
  strop_set_threads(2);
  visits(2);
  ASSERT_EQ(strop_pin_threads(&core, 1), 0);
  strop_set_threads(12);
  EXPECT_THAT(observe_shares(12, 12, sched_getcpu), Each(testing::Pair(testing::_, core)));
  ASSERT_EQ(strop_pin_threads(nullptr, 0), 0);
  EXPECT_THAT(observe_shares(12, 12, strop_available_cores),
              Each(testing::Pair(testing::_, available)));
}

TEST_F(Pool, RefusesACoreThatDoesNotExist) {
  const int available = strop_available_cores();
  const int core = 1 << 20;
  EXPECT_EQ(strop_pin_threads(&core, 1), EINVAL);
  EXPECT_EQ(strop_available_cores(), available);
}

}  // namespace
}  // namespace strop
