#include "search/strategy/strategy.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <set>

#include "core/support/error.h"
#include "tests/strategy/fake_spaces.h"

namespace strop {
namespace {

using FakeTimer = std::function<std::optional<double>(const Answers&)>;

std::optional<double> tile_cost(const Answers& point) { return point.at("tile"); }

std::vector<Answers> search(Strategy& strategy, const FakeTimer& timer, size_t most_trials) {
  std::vector<Answers> tried;
  while (tried.size() < most_trials) {
    const std::optional<Answers> point = strategy.propose();
    if (!point) break;
    strategy.observe(*point, timer(*point));
    tried.push_back(*point);
  }
  return tried;
}

size_t distinct(const std::vector<Answers>& points) {
  return std::set(points.begin(), points.end()).size();
}

class EveryStrategy : public testing::TestWithParam<std::string> {
 protected:
  static std::unique_ptr<Strategy> make(const Space& space, uint64_t seed = 0) {
    return make_strategy(parse_strategy(GetParam()), space, seed);
  }
};

TEST_P(EveryStrategy, StartsWithTheDefault) {
  EXPECT_EQ(make(matmul_space)->propose(), answers_of(replay(matmul_space, {})));
}

TEST_P(EveryStrategy, TriesAllOfASmallSpaceOnceAndSaysSo) {
  const auto strategy = make(small_space);
  const std::vector<Answers> tried = search(*strategy, tile_cost, 100);
  EXPECT_EQ(tried.size(), kSmallSpaceSize);
  EXPECT_EQ(distinct(tried), kSmallSpaceSize);
  EXPECT_TRUE(strategy->exhausted());
}

TEST_P(EveryStrategy, GoesOnWhenEveryPointFails) {
  const FakeTimer failing = [](const Answers&) { return std::nullopt; };
  EXPECT_EQ(distinct(search(*make(small_space), failing, 100)), kSmallSpaceSize);
}

TEST_P(EveryStrategy, FindsTheOnePointOfASketchThatAsksNothing) {
  const FakeTimer constant = [](const Answers&) { return 1.0; };
  const auto strategy = make([](Chooser&) {});
  EXPECT_THAT(search(*strategy, constant, 100), testing::ElementsAre(Answers{}));
  EXPECT_TRUE(strategy->exhausted());
}

TEST_P(EveryStrategy, RepeatsNothingOfAnEarlierRun) {
  std::vector<Answers> tried = search(*make(matmul_space), matmul_cost, 20);
  const auto resumed = make(matmul_space);
  for (const Answers& point : tried) resumed->observe(point, matmul_cost(point));
  for (const Answers& point : search(*resumed, matmul_cost, 20)) tried.push_back(point);
  EXPECT_EQ(distinct(tried), 40);
}

TEST_P(EveryStrategy, RepeatsNothingWhileResultsAreOutstanding) {
  const auto strategy = make(small_space);
  std::vector<Answers> proposed;
  while (const std::optional<Answers> point = strategy->propose()) proposed.push_back(*point);
  EXPECT_EQ(proposed.size(), kSmallSpaceSize);
  EXPECT_EQ(distinct(proposed), kSmallSpaceSize);
}

TEST_P(EveryStrategy, FollowsFromItsSeed) {
  EXPECT_EQ(search(*make(matmul_space, 5), matmul_cost, 30),
            search(*make(matmul_space, 5), matmul_cost, 30));
}

TEST_P(EveryStrategy, HasTheNameThatItIsReadFrom) {
  EXPECT_EQ(to_string(parse_strategy(GetParam())), GetParam());
}

INSTANTIATE_TEST_SUITE_P(Strategies, EveryStrategy,
                         testing::Values("evolutionary", "random", "exhaustive"));

TEST(StrategyName, ThatIsUnknownIsRefusedWithTheChoices) {
  EXPECT_THAT([] { parse_strategy("annealing"); },
              testing::ThrowsMessage<InputError>(testing::HasSubstr("`exhaustive`")));
}

/// The true cost of the best point tried, when timings are off by 1%. The median over five seeds.
double typical_best(StrategyKind kind, size_t trials) {
  std::vector<double> bests;
  for (uint64_t seed = 0; seed < 5; ++seed) {
    RandomEngine random(seed);
    double best = 100;
    const FakeTimer noisy = [&](const Answers& point) {
      std::optional<double> cost = matmul_cost(point);
      if (!cost) return cost;
      best = std::min(best, *cost);
      return std::optional(*cost * std::normal_distribution(1.0, 0.01)(random));
    };
    search(*make_strategy(kind, matmul_space, seed), noisy, trials);
    bests.push_back(best);
  }
  std::ranges::sort(bests);
  return bests[2];
}

TEST(Evolution, LeavesALocalOptimumAndComesWithinThreePercentIn250Trials) {
  EXPECT_GT(matmul_cost(answers_of(replay(matmul_space, {}))), 1.25);
  EXPECT_LT(typical_best(StrategyKind::Evolutionary, 250), 1.03);
}

TEST(Evolution, BeatsRandomSearchWithATenthOfTheTrials) {
  EXPECT_LT(typical_best(StrategyKind::Evolutionary, 50), typical_best(StrategyKind::Random, 500));
}

/// An estimate that knows of the tile and of packing, and features that show the rest.
std::optional<Features> describe_matmul(const Answers& point) {
  const auto at = [&](const char* name) { return static_cast<float>(point.at(name)); };
  return Features{
      .estimate = (at("pack") == 0 ? 2 : 1) / std::sqrt(at("rows") * at("vectors")),
      .values = {at("vectors"), at("order"), at("depth"), at("depth") * at("width"), at("unroll")}};
}

std::unique_ptr<Strategy> guided(Guidance guidance, uint64_t seed = 0) {
  return make_strategy(StrategyKind::Evolutionary, matmul_space, seed, std::move(guidance));
}

TEST(Evolution, TriesItsLeadsRightAfterTheDefault) {
  const std::vector<Answers> tried =
      search(*guided({.leads = {{{"depth", 500}}, {}, {{"order", 2}}}}), matmul_cost, 3);
  EXPECT_EQ(tried[1], answers_of(replay(matmul_space, {{"depth", 512}})));
  EXPECT_EQ(tried[2], answers_of(replay(matmul_space, {{"order", 2}})));
}

TEST(Evolution, SpendsNoTrialOnAPointThatDoesNotLower) {
  const Describer picky = [](const Answers& point) {
    return point.at("idle") == 0 ? describe_matmul(point) : std::nullopt;
  };
  for (const Answers& point : search(*guided({.describe = picky}), matmul_cost, 30)) {
    EXPECT_EQ(point.at("idle"), 0);
  }
}

TEST(Evolution, LearnsFromOtherWorkloadsWhatTheEstimateMisses) {
  for (const auto& [name, best] : {std::pair("unroll", 4), std::pair("order", 2)}) {
    SampleGroup group;
    for (uint64_t seed = 0; seed < 100; ++seed) {
      RandomEngine random(seed);
      const Answers point = answers_of(sample_point(matmul_space, 0.5, random));
      const Features features = describe_matmul(point).value();
      group.push_back({features, features.estimate * (point.at(name) == best ? 50 : 100)});
    }
    // By the third proposal it has seen all of the default's two dozen neighbours, and no result.
    const auto strategy = guided({.describe = describe_matmul, .experience = {group}});
    std::vector<int64_t> answers(4);
    for (int64_t& answer : answers) answer = strategy->propose().value().at(name);
    EXPECT_THAT(answers, testing::Contains(best)) << name;
  }
}

TEST(Evolution, PredictsCostsAndGainsWithFourResultsOutstanding) {
  const auto strategy = guided({.describe = describe_matmul});
  std::deque<Answers> outstanding;
  std::vector<double> errors;
  double best = 100;
  for (int trial = 0; trial < 80; ++trial, outstanding.pop_front()) {
    while (outstanding.size() < 4) outstanding.push_back(strategy->propose().value());
    const std::optional<double> expected = strategy->expected_cost(outstanding.front());
    const std::optional<double> cost = matmul_cost(outstanding.front());
    strategy->observe(outstanding.front(), cost);
    EXPECT_EQ(expected.has_value(), trial >= 4);
    if (cost && trial >= 40) errors.push_back(std::abs(std::log(expected.value() / *cost)));
    best = std::min(best, cost.value_or(best));
  }
  std::ranges::sort(errors);
  EXPECT_LT(errors[errors.size() / 2], 0.1);
  EXPECT_LT(best, 1.12);
}

TEST(Evolution, ConvergesOnTheOptimumOfALargeSpaceAndGoesOnInALaterRun) {
  const auto strategy = make_strategy(StrategyKind::Evolutionary, matmul_space, 0);
  const std::vector<Answers> tried = search(*strategy, matmul_cost, 2000);
  EXPECT_LT(tried.size(), 2000);
  EXPECT_FALSE(strategy->exhausted());
  EXPECT_THAT(tried, testing::Contains(testing::ResultOf(matmul_cost, testing::Optional(1.0))));

  const auto later = make_strategy(StrategyKind::Evolutionary, matmul_space, 0);
  for (const Answers& point : tried) later->observe(point, matmul_cost(point));
  EXPECT_TRUE(later->propose());

  const auto resumed = make_strategy(StrategyKind::Evolutionary, matmul_space, 0);
  for (const Answers& point : tried) resumed->observe(point, matmul_cost(point));
  resumed->resume(400);
  EXPECT_FALSE(resumed->propose());
}

}  // namespace
}  // namespace strop
