// The allocator and the lanes, on simulated workloads and machines.
#include "search/campaign/allocator.h"

#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <set>

#include "search/tuner/closing.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr double kForever = std::numeric_limits<double>::infinity();
constexpr GpuId kFirstGpu{GpuApi::Cuda, 0};
constexpr GpuId kSecondGpu{GpuApi::Cuda, 1};

/// As Linux numbers them: with two threads, core 3 of 8 has 3 and 11.
Allowance machine_of(int cores, int threads_of_core = 1) {
  Allowance machine{.threads = cores * threads_of_core, .memory_bytes = 1000};
  for (int core = 0; core < cores; ++core) {
    machine.cores.emplace_back();
    for (int i = 0; i < threads_of_core; ++i) machine.cores.back().push_back(core + (i * cores));
  }
  return machine;
}

std::vector<Lane> lanes_for(const std::vector<Demand>& demands, const Allowance& machine,
                            int jobs = 100) {
  std::vector<size_t> all(demands.size());
  std::iota(all.begin(), all.end(), 0);
  return assign_lanes(all, demands, machine, jobs);
}

TEST(Lanes, FourWorkloadsOfFourThreadsShareSixteenCores) {
  const std::vector<Lane> lanes = lanes_for(std::vector(6, Demand{4}), machine_of(16, 2));
  ASSERT_EQ(lanes.size(), 4);
  EXPECT_THAT(lanes[1].mask, ElementsAre(4, 20, 5, 21, 6, 22, 7, 23));
}

TEST(Lanes, CoresThatAreOverGoToTheCompilersOfTheNarrowest) {
  EXPECT_THAT(lanes_for({{4}, {1}, {1}}, machine_of(7), 2),
              ElementsAre(Lane{0, {0, 1, 2, 3}}, Lane{1, {4, 5, 6}}));
  EXPECT_THAT(lanes_for({{1}}, machine_of(2, 2)), ElementsAre(Lane{0, {0, 2, 1, 3}}));
}

TEST(Lanes, AWorkloadThatDoesNotFitIsPassedOverUnlessItIsTheFirst) {
  EXPECT_THAT(lanes_for({{1}, {8}, {1}}, machine_of(2)), ElementsAre(Lane{0, {0}}, Lane{2, {1}}));
  EXPECT_THAT(lanes_for({{8}, {1}}, machine_of(2)), ElementsAre(Lane{0, {0, 1}}));
  EXPECT_THAT(lanes_for({{1, {}, 600}, {1, {}, 600}, {1, {}, 400}}, machine_of(2)),
              ElementsAre(Lane{0, {0}}, Lane{2, {1}}));
}

TEST(Lanes, EachGpuHasOneWorkloadAndACoreBesideTheCpuWorkloads) {
  const Demand any{1, {kFirstGpu, kSecondGpu}};
  EXPECT_THAT(lanes_for({any, {1, {kFirstGpu}}, any, any, {2}}, machine_of(4)),
              ElementsAre(Lane{0, {0}, kFirstGpu}, Lane{2, {1}, kSecondGpu}, Lane{4, {2, 3}}));
}

TEST(Lanes, TogetherTheyStayWithinAQuota) {
  Allowance machine = machine_of(32, 2);
  machine.threads = 3;
  EXPECT_THAT(lanes_for({{2}, {2}, {1}}, machine), ElementsAre(Lane{0, {0, 1}}, Lane{2, {2}}));
}

TEST(Lanes, NeverShareAPhysicalCoreOrAGpu) {
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) {
    const int cores = 1 + static_cast<int>(random() % 24);
    std::vector<Demand> demands(1 + (random() % 12));
    for (Demand& demand : demands) {
      demand.cores = 1 + static_cast<int>(random() % 6);
      for (int gpu = 0; gpu < 3; ++gpu) {
        if (random() % 4 == 0) demand.gpus.push_back({GpuApi::Cuda, gpu});
      }
    }
    std::set<int> taken_cores;
    std::set<int> taken_gpus;
    for (const Lane& lane : lanes_for(demands, machine_of(cores, 2))) {
      const Demand& demand = demands[lane.workload];
      std::set<int> own;
      for (const int thread : lane.mask) own.insert(thread % cores);
      EXPECT_GE(std::ssize(own), std::min(demand.cores, cores));
      for (const int core : own) EXPECT_TRUE(taken_cores.insert(core).second);
      ASSERT_EQ(lane.gpu.has_value(), !demand.gpus.empty());
      if (!lane.gpu) continue;
      EXPECT_THAT(demand.gpus, testing::Contains(*lane.gpu));
      EXPECT_TRUE(taken_gpus.insert(lane.gpu->ordinal).second);
    }
    EXPECT_EQ(std::ssize(taken_cores), cores);
  }
}

/// A search whose best falls from `least * (1 + excess)` towards `least`, half-way at `half_life`.
struct Simulated {
  double weight = 1;
  double least = 1e-3;
  double excess = 1;
  double half_life = 20;
  double set_up = 1;
  double ends_after = kForever;
  bool broken = false;

  double searched = 0;
  double spent = 0;
  int set_ups = 0;
  int closings = 0;

  double best() const { return least * (1 + (excess / (1 + (searched / half_life)))); }
};

/// Thirty workloads whose stakes span three orders of magnitude, as those of a model do.
std::vector<Simulated> model(unsigned seed) {
  std::mt19937 random(seed);
  const auto between = [&](double low, double high) {
    return low * std::pow(high / low, static_cast<double>(random()) / std::mt19937::max());
  };
  std::vector<Simulated> workloads(30);
  for (Simulated& workload : workloads) {
    workload = {.weight = between(1, 48),
                .least = between(1e-5, 1e-2),
                .excess = between(0.05, 2),
                .half_life = between(3, 60),
                .set_up = between(0.5, 1)};
  }
  return workloads;
}

/// The weighted time that more search could still have saved.
double regret(const std::vector<Simulated>& workloads) {
  double total = 0;
  for (const Simulated& one : workloads) total += one.weight * (one.best() - one.least);
  return total;
}

struct Simulation {
  Simulation(std::vector<Simulated> given, double budget, int cores = 1)
      : workloads(std::move(given)) {
    std::vector<Prospect> prospects;
    for (const Simulated& one : workloads) prospects.emplace_back(one.weight, one.least);
    Allocator allocator(prospects, std::vector<Demand>(workloads.size()), machine_of(cores), 100,
                        budget);
    while (const std::optional<Round> round = allocator.next(std::max(budget - elapsed, 0.0))) {
      double longest = 0;
      for (const Lane& lane : round->lanes)
        longest = std::max(longest, hold(allocator, *round, lane));
      elapsed += longest;
      if (round->task == Task::Close) closing += longest;
      rounds.push_back(*round);
    }
  }

  double hold(Allocator& allocator, const Round& round, const Lane& lane) {
    Simulated& one = workloads[lane.workload];
    const bool stays = !rounds.empty() && std::ranges::count(rounds.back().lanes, lane) == 1;
    const double set_up = stays ? 0 : one.set_up;
    one.set_ups += stays ? 0 : 1;
    if (one.broken || round.task == Task::Close) {
      allocator.retire(lane.workload);
      if (one.broken) return set_up;
      ++one.closings;
      return set_up + std::min(round.seconds, closing_seconds(one.spent, one.best()));
    }
    const double useful =
        std::min(std::max(round.seconds - set_up, 0.0), one.ends_after - one.searched);
    one.searched += useful;
    one.spent += set_up + useful;
    allocator.report(lane.workload, {.seconds = set_up + useful,
                                     .set_up_seconds = one.set_up,
                                     .best_seconds = one.best(),
                                     .share_of_peak = 0.8 * one.least / one.best(),
                                     .ended = one.searched >= one.ends_after - 1e-9});
    return set_up + useful;
  }

  std::vector<Simulated> workloads;
  std::vector<Round> rounds;
  double elapsed = 0;
  double closing = 0;
};

/// It pays for one set-up and one closing in each workload, which is the least that can be paid.
std::vector<Simulated> split_evenly(std::vector<Simulated> workloads, double budget) {
  const double each = budget / static_cast<double>(workloads.size());
  for (Simulated& one : workloads) {
    one.searched = std::max(each - one.set_up - closing_seconds(each, one.least), 0.0);
  }
  return workloads;
}

TEST(Allocator, BeatsAnEvenSplit) {
  for (const double budget : {600, 1800, 8 * 3600}) {
    double log_ratio = 0;
    for (unsigned seed = 0; seed < 10; ++seed) {
      const double ratio = regret(Simulation(model(seed), budget).workloads) /
                           regret(split_evenly(model(seed), budget));
      EXPECT_LT(ratio, 1) << budget << " s, seed " << seed;
      log_ratio += std::log(ratio) / 10;
    }
    EXPECT_LT(std::exp(log_ratio), 0.75) << budget << " s";
  }
}

TEST(Allocator, SpendsTheBudgetAndClosesEveryWorkloadInAModestPartOfIt) {
  for (const double budget : {60, 300, 1800, 8 * 3600}) {
    for (const int cores : {1, 4}) {
      SCOPED_TRACE(fmt::format("{} s on {} cores", budget, cores));
      const Simulation run(model(1), budget, cores);
      EXPECT_NEAR(run.elapsed, budget, 0.02 * budget);
      EXPECT_LT(run.closing, 0.25 * budget);
      EXPECT_THAT(run.workloads, testing::Each(Field(&Simulated::closings, 1)));
    }
  }
}

TEST(Allocator, VisitsEveryWorkloadInTheFirstMinute) {
  const Simulation run(model(2), 8 * 3600);
  double seconds = 0;
  for (size_t i = 0; i < 30; ++i) {
    EXPECT_THAT(run.rounds[i].lanes, ElementsAre(Field(&Lane::workload, i)));
    seconds += run.rounds[i].seconds;
  }
  EXPECT_LT(seconds, 60);
}

TEST(Allocator, AShortBudgetPaysForOneSetUpOfEachWorkload) {
  for (const double budget : {0, 60}) {
    const Simulation run(model(3), budget);
    EXPECT_THAT(run.workloads, testing::Each(Field(&Simulated::set_ups, 1)));
    EXPECT_THAT(run.workloads, testing::Each(Field(&Simulated::closings, 1)));
  }
}

TEST(Allocator, SlicesHideEvenALongSetUp) {
  const Simulation run({{.set_up = 20}, {.set_up = 20}, {.set_up = 20}}, 8 * 3600);
  for (const Simulated& one : run.workloads) EXPECT_GT(one.searched, 0.85 * one.spent);
}

TEST(Allocator, TimeFollowsWeightAndGainsAndNoneStarves) {
  const Simulation run({{.weight = 10}, {}, {.excess = 0.01}, {.weight = 1e-9}}, 3600);
  const std::vector<Simulated>& all = run.workloads;
  EXPECT_GT(all[0].spent, 2 * all[1].spent);
  EXPECT_GT(all[1].spent, 1.5 * all[2].spent);
  EXPECT_GT(all[3].spent, 3600 / 4 / 5);
}

TEST(Allocator, WorkloadsThatEndOrFailGiveTheirTimeBack) {
  const Simulation run({{.weight = 100, .ends_after = 30}, {.weight = 100, .broken = true}, {}},
                       600);
  EXPECT_LT(run.workloads[0].spent, 40);
  EXPECT_EQ(run.workloads[0].closings, 1);
  EXPECT_EQ(run.workloads[1].set_ups, 1);
  EXPECT_GT(run.workloads[2].spent, 480);
}

TEST(Allocator, WithNoBudgetItEndsWhenTheSearchesDo) {
  const Simulation run({{.ends_after = 500}, {.ends_after = 7}}, kForever, 2);
  EXPECT_NEAR(run.workloads[0].searched, 500, 1e-6);
  EXPECT_NEAR(run.workloads[1].searched, 7, 1e-6);
}

TEST(Allocator, WorkloadsThatAllFitStayInTheirLanesAndCloseAlone) {
  const Simulation run({{}, {.weight = 1.1}, {.weight = 0.9}}, 3600, 4);
  EXPECT_THAT(run.workloads, testing::Each(Field(&Simulated::set_ups, testing::Le(2))));
  for (const Round& round : run.rounds) {
    EXPECT_EQ(round.lanes.size(), round.task == Task::Search ? 3 : 1);
  }
}

TEST(Shares, GoByWeightAndWorkAboveAFloor) {
  // A quarter is split evenly, and the rest as 1 : 2 : 5.
  EXPECT_THAT(expected_shares({{1, 1e-3}, {4, 1e-3}, {1, 25e-3}}),
              testing::Pointwise(testing::DoubleNear(1e-5), {0.17708, 0.27083, 0.55208}));
}

}  // namespace
}  // namespace strop
