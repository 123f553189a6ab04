#include "search/strategy/strategy.h"

#include <gmock/gmock.h>

#include <algorithm>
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

TEST(Evolution, ConvergesOnTheOptimumOfALargeSpaceAndGoesOnInALaterRun) {
  const auto strategy = make_strategy(StrategyKind::Evolutionary, matmul_space, 0);
  const std::vector<Answers> tried = search(*strategy, matmul_cost, 2000);
  EXPECT_LT(tried.size(), 2000);
  EXPECT_FALSE(strategy->exhausted());
  EXPECT_THAT(tried, testing::Contains(testing::ResultOf(matmul_cost, testing::Optional(1.0))));

  const auto later = make_strategy(StrategyKind::Evolutionary, matmul_space, 0);
  for (const Answers& point : tried) later->observe(point, matmul_cost(point));
  EXPECT_TRUE(later->propose());
}

}  // namespace
}  // namespace strop
