#include "measure/pairing.h"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>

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
      ++samples;
      return taken;
    };
  }

  bool chance(double probability) { return std::bernoulli_distribution(probability)(random_); }

  std::function<double(double)> slowdown = [](double) { return 1.0; };
  double now = 0;
  int samples = 0;

 private:
  double jitter_;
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

}  // namespace
}  // namespace strop
