#include "measure/pairing.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>
#include <utility>

#include "measure/canary.h"

namespace strop {
namespace {

/// A machine on a fake clock, which only the samples move.
class FakeMachine {
 public:
  explicit FakeMachine(double jitter) : jitter_(jitter) {}

  Sampler kernel(double seconds) {
    return [this, seconds] {
      const double taken = seconds * slowdown(now) * std::exp(jitter_ * normal_(random_));
      now += taken;
      unhindered_ += seconds;
      ++samples;
      return taken;
    };
  }

  /// One that sees all that has slowed the samples.
  Canary canary() {
    return Canary([this] {
      const double seconds = now - std::exchange(last_reading_, now);
      return CanaryReading{seconds / std::exchange(unhindered_, 0), seconds};
    });
  }

  bool chance(double probability) { return std::bernoulli_distribution(probability)(random_); }

  std::function<double(double)> slowdown = [](double) { return 1.0; };
  double now = 0;
  int samples = 0;

 private:
  double jitter_;
  double last_reading_ = 0;
  double unhindered_ = 0;
  std::mt19937_64 random_{1};
  std::normal_distribution<double> normal_;
};

/// Of 100 candidates that take `ratio` times the incumbent's time, those that would replace it.
int winners(FakeMachine& machine, double ratio, double seconds = 1e-3) {
  Pairing pairing(1);
  const Sampler candidate = machine.kernel(ratio * seconds);
  const Sampler incumbent = machine.kernel(seconds);
  int count = 0;
  for (int i = 0; i < 100; ++i) {
    const bool won = pairing.screen(candidate, incumbent, 2 * seconds).faster &&
                     pairing.rematch(candidate, incumbent, 2 * seconds).faster;
    count += won ? 1 : 0;
  }
  return count;
}

TEST(Median, IsTheMiddleValueOrTheMeanOfTheMiddleTwo) {
  EXPECT_EQ(median({9, 1, 4}), 4);
  EXPECT_EQ(median({9, 1, 4, 2}), 3);
}

TEST(Pairing, RanksRightWhileTheMachineDriftsByAFactorOfTwo) {
  FakeMachine machine(0.01);
  machine.slowdown = [](double now) { return 1.5 + (0.5 * std::sin(now * 10)); };
  EXPECT_EQ(winners(machine, 0.95), 100);
  EXPECT_EQ(winners(machine, 1.05), 0);
}

TEST(Pairing, MeasuresTheRatioThroughSuddenChangesOfSpeed) {
  FakeMachine machine(0.005);
  machine.slowdown = [](double now) { return std::fmod(now, 0.04) < 0.02 ? 1.0 : 2.0; };
  const Series result = Pairing(1).rematch(machine.kernel(0.8e-3), machine.kernel(1e-3), 2e-3);
  EXPECT_TRUE(result.faster);
  EXPECT_NEAR(result.ratio, 0.8, 0.01);
}

TEST(Pairing, CallsTheSameKernelATie) {
  FakeMachine machine(0.01);
  EXPECT_EQ(winners(machine, 1), 0);
}

TEST(Pairing, CallsTheSameKernelATieWhenAQuarterOfTheSamplesAreDisturbed) {
  FakeMachine machine(0.005);
  machine.slowdown = [&](double) { return machine.chance(0.25) ? 4.0 : 1.0; };
  EXPECT_EQ(winners(machine, 1), 0);
}

TEST(Pairing, RarelyLetsLuckWinOnAVeryNoisyMachine) {
  FakeMachine machine(0.1);
  EXPECT_LE(winners(machine, 1), 2);
  EXPECT_LE(winners(machine, 1, 0.2), 2);
}

TEST(Pairing, FindsAGainOfOnePercent) {
  FakeMachine machine(0.007);
  EXPECT_GE(winners(machine, 0.99), 85);
}

TEST(Pairing, PlaysMoreRoundsWhenTheyAreNoisy) {
  FakeMachine quiet(0.002);
  FakeMachine noisy(0.05);
  winners(quiet, 0.98);
  winners(noisy, 0.98);
  EXPECT_GT(noisy.samples, 2 * quiet.samples);
}

TEST(Pairing, DropsASlowCandidateAfterThreeShortRounds) {
  FakeMachine machine(0.01);
  const Series result = Pairing(1).screen(machine.kernel(1.3e-3), machine.kernel(1e-3), 2e-3);
  EXPECT_FALSE(result.faster);
  EXPECT_EQ(result.rounds.size(), 3);
}

TEST(Pairing, DropsASlowLongCandidateOnTheRoundThatItIsGiven) {
  FakeMachine machine(0.01);
  const Series result = Pairing(1).screen(machine.kernel(0.26), machine.kernel(0.2), 0.46,
                                          {{.candidate = 0.26, .incumbent = 0.2}});
  EXPECT_FALSE(result.faster);
  EXPECT_DOUBLE_EQ(result.ratio, 1.3);
  EXPECT_EQ(machine.samples, 0);
}

TEST(Pairing, MakesTheRematchLongerThanTheScreen) {
  FakeMachine machine(0.01);
  for (const double seconds : {1e-3, 0.02, 0.2, 5.0}) {
    Pairing pairing(1);
    const Sampler candidate = machine.kernel(seconds / 2);
    const Sampler incumbent = machine.kernel(seconds);
    EXPECT_LT(pairing.screen(candidate, incumbent, 1.5 * seconds).rounds.size(),
              pairing.rematch(candidate, incumbent, 1.5 * seconds).rounds.size());
  }
}

TEST(Pairing, FindsInAPlayOffAGainThatNoiseHidesFromTheSearch) {
  FakeMachine machine(0.03);
  const auto play_off_winners = [&](double ratio) {
    Pairing pairing(1);
    int count = 0;
    for (int i = 0; i < 100; ++i) {
      count += pairing.play_off(machine.kernel(ratio * 1e-3), machine.kernel(1e-3), 2e-3, 1).faster;
    }
    return count;
  };
  EXPECT_LE(winners(machine, 0.99), 60);
  EXPECT_GE(play_off_winners(0.99), 85);
  EXPECT_EQ(play_off_winners(1.01), 0);
}

TEST(Series, InterpolatesTheQuantilesOfItsRatios) {
  const Series series{.rounds = {{8, 2}, {1, 1}, {6, 2}, {2, 1}}};
  EXPECT_DOUBLE_EQ(series.quantile(0.25), 1.75);
  EXPECT_DOUBLE_EQ(series.quantile(1), 4);
}

TEST(Pairing, LetsEachKernelGoFirstEquallyOftenInNoFixedPattern) {
  std::string order;
  const auto kernel = [&](char name) {
    return [&order, name] {
      order += name;
      return 1e-3;
    };
  };
  Pairing(1).compare(kernel('c'), kernel('i'), 2e-3);
  order.resize(40);
  EXPECT_THAT(order, testing::MatchesRegex("(ciic|icci)*"));
  EXPECT_THAT(order, testing::Not(testing::MatchesRegex("(ciic)*|(icci)*")));
}

TEST(Pairing, LearnsTheNoiseFromOneKernelsSamples) {
  FakeMachine machine(0.05);
  std::vector<double> samples(200);
  std::ranges::generate(samples, machine.kernel(1e-3));
  Pairing pairing(1);
  pairing.calibrate(samples);
  EXPECT_NEAR(pairing.noise(), 0.05 * std::sqrt(2), 0.015);
}

class CanaryTest : public testing::Test {
 protected:
  struct Trial {
    Series series;
    Conditions conditions;
  };

  Trial enter(const Sampler& candidate, double incumbent_seconds = 1e-3) {
    const Sampler incumbent = machine_.kernel(incumbent_seconds);
    const auto duel = [&] {
      const Series screen = pairing_.screen(candidate, incumbent, 2 * incumbent_seconds);
      return screen.faster ? pairing_.rematch(candidate, incumbent, 2 * incumbent_seconds) : screen;
    };
    Trial trial{duel()};
    trial.conditions = canary_.review(trial.series, duel);
    return trial;
  }

  void slow_by(double factor) {
    machine_.slowdown = [factor](double) { return factor; };
  }

  FakeMachine machine_{0.005};
  Pairing pairing_{1};
  Canary canary_ = machine_.canary();
};

TEST_F(CanaryTest, CallsOneScheduleATieAndTimesAgainThoseBesideABusyLoop) {
  for (int entry = 0; entry < 20; ++entry) {
    const bool busy = entry >= 8 && entry < 13;
    machine_.slowdown = [&](double) { return busy ? (machine_.chance(0.5) ? 3.0 : 1.5) : 1.0; };
    const Trial trial = enter(machine_.kernel(1e-3));
    EXPECT_FALSE(trial.series.faster) << entry;
    EXPECT_EQ(trial.conditions.repeats > 0, busy) << entry;
    EXPECT_EQ(trial.conditions.noisy, busy) << entry;
  }
}

TEST_F(CanaryTest, DoesNotCrownAKernelThatOnlyADisturbanceSuits) {
  // A busy core triples a parallel incumbent's time, and spares a serial kernel that is slower.
  const auto is_busy = [&] { return machine_.now < 0.3; };
  machine_.slowdown = [&](double) { return is_busy() ? 3.0 : 1.0; };
  const Sampler slowed = machine_.kernel(1.5e-3);
  const Trial trial = enter([&] {
    const double spared = is_busy() ? 3 : 1;
    return slowed() / spared;
  });
  EXPECT_FALSE(trial.series.faster);
  EXPECT_NEAR(trial.series.ratio, 1.5, 0.05);
}

TEST_F(CanaryTest, GetsUsedToASteadySlowdownAndStillSaysSo) {
  for (const auto& [seconds, slowdown] : {std::pair(1e-3, 2.0), std::pair(1.0, 4.0)}) {
    slow_by(slowdown);
    int repeats = 0;
    for (int entry = 0; entry < 200; ++entry) {
      const bool is_faster = entry % 10 == 0;
      const Trial trial = enter(machine_.kernel((is_faster ? 0.9 : 1.1) * seconds), seconds);
      EXPECT_EQ(trial.series.faster, is_faster);
      EXPECT_TRUE(trial.conditions.noisy);
      repeats += trial.conditions.repeats;
    }
    EXPECT_LE(repeats, seconds < 1 ? 17 : 1);
  }
}

TEST_F(CanaryTest, DoesNotTimeAHopelessCandidateAgain) {
  slow_by(2);
  EXPECT_EQ(enter(machine_.kernel(10e-3)).conditions.repeats, 0);
  EXPECT_EQ(enter(machine_.kernel(1.1e-3)).conditions.repeats, 2);
}

TEST(Canary, GivesUpOnAWinWhileTheMachineGetsEverSlower) {
  double slowdown = 1;
  Canary canary([&] { return CanaryReading{slowdown *= 1.5, 0.01}; });
  Series series{.ratio = 0.5, .faster = true};
  const Conditions conditions = canary.review(series, [&] { return series; });
  EXPECT_FALSE(series.faster);
  EXPECT_LT(conditions.repeats, 50);
}

}  // namespace
}  // namespace strop
