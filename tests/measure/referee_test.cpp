#include "measure/referee.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <algorithm>
#include <memory>
#include <string>
#include <thread>

#include "core/frontend/notation.h"
#include "core/target/host.h"
#include "measure/allowance.h"
#include "tests/measure/scripted_worker/script.h"
#include "tests/program_builder.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kScale = "def scale(float(N) X) -> (Y) { Y(i) = 2 * X(i) + 1 }";

WorkerTask task_for(const std::string& text, int threads = 1) {
  return {.program = parse_notation({"test.tc", text}).front(),
          .sizes = {{"N", 100}},
          .target = parse_target("cpu", threads)};
}

class RefereeTest : public testing::Test {
 protected:
  /// The naive schedule, spoilt as the word says.
  CandidateCode compile(const std::string& word) const { return script_.compile(word, task_); }
  Measurement judge(const std::string& word) { return referee_->judge(compile(word)); }

  void restart(const WorkerTask& task, Deadlines deadlines = {}, Pulse pulse = [] {}) {
    task_ = task;
    referee_ = std::make_unique<Referee>(script_.command(), task, deadlines, std::move(pulse));
  }

  WorkerScript script_;
  WorkerTask task_ = task_for(kScale);
  std::unique_ptr<Referee> referee_ = std::make_unique<Referee>(script_.command(), task_);
};

TEST_F(RefereeTest, MakesTheFirstRightCandidateTheIncumbent) {
  EXPECT_FALSE(judge("idle").won);
  EXPECT_FALSE(referee_->has_incumbent());

  const Measurement first = judge("ok");
  EXPECT_EQ(first.status, TrialStatus::Ok) << first.reason;
  EXPECT_TRUE(first.won);
  EXPECT_FALSE(first.ratio);
  EXPECT_THAT(first.samples,
              testing::AllOf(testing::Not(testing::IsEmpty()), testing::Each(testing::Gt(0))));
  EXPECT_TRUE(referee_->has_incumbent());
}

TEST_F(RefereeTest, TimesAKernelThatOverwritesItsSubscriptsOnFreshOnes) {
  build::Builder builder;
  const build::Handle table = builder.input("T", Type::int32(), {4});
  const build::Handle y = builder.in_place("Y", Type::int32(), {50});
  const Axis i = builder.axis("i", 50);
  restart({.program = builder.finish({i}, build::assign(y(i.var), table[y(i.var)])),
           .target = parse_target("cpu", 1)});
  const Measurement measurement = judge("ok");
  EXPECT_EQ(measurement.status, TrialStatus::Ok) << measurement.reason;
}

TEST_F(RefereeTest, ReplacesTheIncumbentByAFasterCandidateAlone) {
  judge("slow");
  const Measurement faster = judge("ok");
  EXPECT_TRUE(faster.won);
  EXPECT_LT(faster.ratio.value(), 1);

  const Measurement slower = judge("slow");
  EXPECT_EQ(slower.status, TrialStatus::Ok);
  EXPECT_FALSE(slower.won);
  EXPECT_GT(slower.ratio.value(), 1);
}

TEST_F(RefereeTest, RefusesACandidateThatSpillsMoreThanTheIncumbent) {
  EXPECT_TRUE(judge("spills").won);
  EXPECT_EQ(judge("spills").status, TrialStatus::Ok);

  restart(task_for(kScale));
  judge("ok");
  const Measurement spilling = judge("spills");
  EXPECT_EQ(spilling.status, TrialStatus::Refused);
  EXPECT_THAT(spilling.reason, HasSubstr("spills 24 bytes"));
}

TEST_F(RefereeTest, GivesAClearlySlowCandidateOneRound) {
  judge("ok");
  for (const char* word : {"slow", "very_slow"}) {
    const Measurement slow = judge(word);
    EXPECT_EQ(slow.status, TrialStatus::Ok);
    EXPECT_EQ(slow.samples.size(), 1);
  }
}

TEST_F(RefereeTest, DoesNotLetOneCandidatesOutputHideTheNextOnesFault) {
  judge("ok");
  const Measurement partial = judge("skip_tail");
  EXPECT_EQ(partial.status, TrialStatus::Wrong);
  EXPECT_THAT(partial.reason, HasSubstr("92"));
  EXPECT_THAT(partial.samples, testing::IsEmpty());
  EXPECT_EQ(judge("idle").status, TrialStatus::Wrong);
}

TEST_F(RefereeTest, KeepsTheIncumbentWhenTheWinnerFailsTheThoroughCheck) {
  judge("slow");
  const Measurement winner = judge("needs_alignment");
  EXPECT_EQ(winner.status, TrialStatus::Wrong);
  EXPECT_FALSE(winner.won);
  EXPECT_TRUE(judge("ok").won);
}

TEST_F(RefereeTest, LetsAFasterRunnerUpTakeOverOnlyIfItPassesTheThoroughCheck) {
  judge("slow");
  EXPECT_THROW(referee_->play_off(compile("needs_alignment"), 0), CandidateFailure);
  EXPECT_LT(referee_->compare(compile("ok"), 0).ratio, 1);
  EXPECT_TRUE(referee_->play_off(compile("ok"), 0).faster);
  EXPECT_GT(referee_->compare(compile("slow"), 0).ratio, 2);
}

TEST_F(RefereeTest, GivesUpOnAFirstCandidateThatNeverReturns) {
  restart(task_for(kScale), {.first_run = 0.2});
  EXPECT_EQ(judge("hang").status, TrialStatus::Timeout);
}

TEST_F(RefereeTest, ChecksAnInPlaceKernelAgainAfterTimingIt) {
  restart(task_for("def add(float(N) X) -> (Y) { Y(i) += X(i) }"));
  EXPECT_EQ(judge("slow").status, TrialStatus::Ok);
  EXPECT_TRUE(judge("ok").won);
  EXPECT_EQ(judge("idle").status, TrialStatus::Wrong);
}

TEST_F(RefereeTest, RunsAParallelSchedule) {
  restart(task_for(kScale, 2));
  const Measurement parallel =
      referee_->judge(script_.compile("ok", task_, {{"Y", Parallel{"i"}}}));
  EXPECT_EQ(parallel.status, TrialStatus::Ok) << parallel.reason;
}

TEST_F(RefereeTest, TakesRealInputsAndRejectsThoseOfTheWrongShape) {
  WorkerTask task = task_for(kScale);
  task.inputs["X"] = Array(Type::float32(), {100});
  restart(task);
  EXPECT_EQ(judge("ok").status, TrialStatus::Ok);

  task.inputs["X"] = Array(Type::float32(), {99});
  restart(task);
  EXPECT_THAT([&] { judge("ok"); }, ThrowsMessage<InputError>(HasSubstr("99")));
}

TEST_F(RefereeTest, LeavesNoProcessBehindWhenCancelledDuringAHang) {
  int polls = 0;
  restart(task_for(kScale), {.first_run = 600}, [&] {
    if (++polls > 20) throw Cancelled();
  });
  EXPECT_THROW(judge("hang"), Cancelled);
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

TEST_F(RefereeTest, SaysWhyNoWorkerCanBeSetUp) {
  const auto judge_with = [](const WorkerCommand& command) {
    return [command] { Referee(command, task_for(kScale)).get_ready(); };
  };
  EXPECT_THAT(judge_with({script_.folder() + "/missing"}),
              ThrowsMessage<Error>(HasSubstr("No such file")));
  EXPECT_THAT(judge_with({SCRIPTED_WORKER}),
              ThrowsMessage<Error>(HasSubstr("exited with status 2")));
}

TEST_F(RefereeTest, KillsACandidateThatOutgrowsItsCapAndKeepsTheIncumbent) {
  restart(task_for(kScale), {.run = 600});
  judge("slow");
  const Measurement glutton = judge("devours_memory");
  EXPECT_EQ(glutton.status, TrialStatus::OutOfMemory);
  EXPECT_THAT(glutton.reason, HasSubstr("went over its"));
  EXPECT_LT(judge("ok").ratio.value(), 1);
}

TEST_F(RefereeTest, DoesNotCountAddressesThatAreOnlyReserved) {
  const Measurement measurement = judge("reserves_addresses");
  EXPECT_EQ(measurement.status, TrialStatus::Ok) << measurement.reason;
}

TEST_F(RefereeTest, DoesNotBlameACandidateForASignalFromOutside) {
  judge("slow");
  const Measurement measurement = judge("terminated_once");
  EXPECT_TRUE(measurement.won) << measurement.reason;
}

TEST_F(RefereeTest, MeasuresTheLimitsInAWorkerAndGoesOn) {
  judge("slow");
  const Limits limits = referee_->measure_limits();
  EXPECT_GT(limits.operations_per_second, 1e6);
  EXPECT_LT(limits.bandwidths.at(0).footprint, limits.bandwidths.at(1).footprint);
  EXPECT_LT(judge("ok").ratio.value(), 1);
}

TEST_F(RefereeTest, TimesAgainBesideBusyLoopsOnItsCore) {
  const CandidateCode code = compile("ok");
  referee_->get_ready();
  std::vector<std::jthread> loops;
  for (int loop = 0; loop < 3; ++loop) {
    loops.emplace_back([core = host_cores().front()](const std::stop_token& stop) {
      confine_thread({core});
      while (!stop.stop_requested()) {
      }
    });
  }
  const Measurement first = referee_->judge(code);
  EXPECT_TRUE(first.won) << first.reason;
  EXPECT_GT(first.repeats, 0);
  EXPECT_TRUE(first.noisy);
}

TEST_F(RefereeTest, ChecksAndRanksKernelsWithColdCaches) {
  WorkerTask task = task_for("def add(float(N) X) -> (Y) { Y(i) += X(i) }", 2);
  task.cache = CacheState::Cold;
  restart(task);
  judge("slow");
  EXPECT_TRUE(judge("ok").won);
  EXPECT_EQ(judge("idle").status, TrialStatus::Wrong);
}

/// Reads 64 lines of zeros, each after the last has arrived, in an order that no prefetcher
/// guesses.
void chase(const void* zeros) {
  const auto* bytes = static_cast<const volatile char*>(zeros);
  for (int step = 0, line = 0; step < 64; ++step)
    line = ((line * 37) + 11 + bytes[line * 256]) % 64;
}

/// Noise only adds to a time, and memory is many times further away than a cache.
TEST(CpuBench, TakesTensorsAndPackedWeightsOutOfTheCachesWhenCold) {
  const Array zeros(Type::float32(), {4096});
  Checker checker(task_for(kScale).program, {{"N", 4096}}, {{"X", zeros}});
  const auto fastest = [&](CacheState cache, bool reads_packed) {
    LoadedKernel kernel{.call =
                            [&](auto pointers, auto) {
                              chase(reads_packed ? zeros.data() : pointers[0]);
                              return 0;
                            },
                        .pack = [](auto, auto) { return 0; },
                        .packed = [&] { return std::span(zeros.data(), zeros.size_bytes()); }};
    const auto bench = make_cpu_bench(checker, 1, cache, [&](const auto&) { return kernel; });
    bench->load(Slot::First, "");
    std::vector<double> samples(200);
    std::ranges::generate(samples, [&] { return bench->time(Slot::First, {1, 1}); });
    return std::ranges::min(samples);
  };
  for (const bool reads_packed : {false, true}) {
    EXPECT_GT(fastest(CacheState::Cold, reads_packed),
              1.5 * fastest(CacheState::Warm, reads_packed))
        << reads_packed;
  }
}

struct Fault {
  std::string word;
  TrialStatus status;
  std::string reason;
};

void PrintTo(const Fault& fault, std::ostream* stream) { *stream << fault.word; }

class RefereeFault : public RefereeTest, public testing::WithParamInterface<Fault> {};

TEST_P(RefereeFault, IsNamedAndTheNextCandidateMeetsTheSameIncumbent) {
  judge("slow");
  const Measurement failed = judge(GetParam().word);
  EXPECT_EQ(to_string(failed.status), to_string(GetParam().status));
  EXPECT_THAT(failed.reason, HasSubstr(GetParam().reason));

  const Measurement next = judge("ok");
  EXPECT_TRUE(next.won) << next.reason;
  EXPECT_TRUE(next.ratio);
}

INSTANTIATE_TEST_SUITE_P(Faults, RefereeFault,
                         testing::Values(Fault{"crash", TrialStatus::Crash, "Abort"},
                                         Fault{"hang", TrialStatus::Timeout, "not done after"},
                                         Fault{"killed", TrialStatus::OutOfMemory, "killed"},
                                         Fault{"kernel_memory", TrialStatus::OutOfMemory,
                                               "the kernel failed"}));

}  // namespace
}  // namespace strop
