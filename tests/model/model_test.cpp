#include <gmock/gmock.h>

#include <cmath>
#include <filesystem>
#include <random>

#include "core/schedule/text.h"
#include "search/model/estimate.h"
#include "search/model/ranker.h"
#include "search/space/sketch.h"
#include "search/strategy/point.h"
#include "tests/kernels.h"

namespace strop {
namespace {

using testing::DoubleNear;

/// 8 lanes, 16 registers, and caches of 32 KiB, 512 KiB and 8 MiB.
Target avx2(int threads = 1) {
  Target target = parse_target("cpu:avx2", threads);
  target.caches = {};
  return target;
}

Steps steps(const std::string& text) { return parse_steps({"schedule", text}); }

std::string tiles(int rows, int columns, const std::string& order = "no mo") {
  return fmt::format(
      "C: split m by {} into mo m\nC: split n by {} into no n\nC: reorder {} k m n\n"
      "C: unroll m\nC: vectorize n\n",
      rows, columns, order);
}

Analysis matmul(int64_t m, int64_t n, int64_t k, const std::string& schedule,
                const Target& target = avx2()) {
  return analyze(example("matmul", {{"M", m}, {"N", n}, {"K", k}}), steps(schedule), target);
}

auto near(double value, double share = 1e-9) { return DoubleNear(value, share * value); }

TEST(Analysis, CountsTheInstructionsOfARegisterTile) {
  const LoopWork loop = matmul(60, 64, 100, tiles(6, 16)).loops.front();
  const double steps = 10 * 4 * 100;
  EXPECT_THAT(loop.iterations, near(steps));
  EXPECT_THAT(loop.vector_operations, near(12 * steps));
  EXPECT_THAT(loop.loads, near((6 + 2) * steps));
  EXPECT_THAT(loop.chain, near(steps));
  EXPECT_EQ(loop.stores, 0);
  EXPECT_EQ(loop.registers, 12 + 2 + 1);
}

TEST(Analysis, LoadsAndStoresATileOfSumsOnceForAllItsSteps) {
  const std::string schedule =
      "C: split m by 4 into mo m\nC: split n by 16 into no n\nC: split k by 8 into ko k\n"
      "C: reorder mo ko no k m n\nC: accumulate_at mo\nC: unroll m\nC: vectorize n";
  const LoopWork loop = matmul(4, 640, 80, schedule).loops.front();
  const double visits = 10 * 40;
  EXPECT_THAT(loop.stores, near(8 * visits));
  EXPECT_THAT(loop.loads, near((8 + ((4 + 2) * 8)) * visits));
}

TEST(Analysis, CountsAGroupOfNarrowProductsAsOneVectorInstruction) {
  const Program program = kernel(
      "def f(int16(M,K) A, int16(K,N) B) -> (C) { C(m,n) +=! int32(A(m,k)) * int32(B(k,n)) }",
      {{"M", 60}, {"N", 64}, {"K", 100}});
  const Steps grouped = steps(
      "C: split m by 6 into mo m\nC: split n by 16 into no n\nC: split k by 2 into ko k\n"
      "C: reorder no mo ko m n k\nC: unroll m\nC: vectorize n\nC: unroll k\nC: pack B at no");
  const LoopWork loop = analyze(program, grouped, avx2()).loops.front();
  const double steps = 10 * 4 * 50;
  EXPECT_THAT(loop.vector_operations, near(12 * steps));
  EXPECT_THAT(loop.loads, near((6 + 2) * steps));
  EXPECT_THAT(loop.chain, near(steps));
  EXPECT_EQ(loop.scalar_operations, 0);
  EXPECT_EQ(loop.scattered, 0);
}

TEST(Analysis, CountsRaggedTilesExactly) {
  const LoopWork loop = matmul(61, 35, 100, tiles(6, 16)).loops.front();
  const double vectors = 2 + 2 + 1;
  EXPECT_THAT(loop.vector_operations, near(61 * vectors * 100));
  EXPECT_THAT(loop.masked, near(11 * 100));  // One load of B for each strip and step.
}

TEST(Analysis, CountsThePlainNestAsScalar) {
  const Analysis analysis = matmul(10, 20, 30, "");
  EXPECT_EQ(analysis.total(&LoopWork::vector_operations), 0);
  EXPECT_THAT(analysis.loops.front().scalar_operations, near(10 * 20 * 30));
}

TEST(Analysis, CountsWhatALoopCannotChangeOnlyOnce) {
  const Program program =
      kernel("def f(float32(R,C) X, float32(R) S) -> (Y) { Y(r,c) = X(r,c) * (S(r) * S(r)) }",
             {{"R", 10}, {"C", 64}});
  const Analysis analysis =
      analyze(program, steps("Y: split c by 8 into co c\nY: vectorize c"), avx2());
  EXPECT_THAT(analysis.total(&LoopWork::scalar_operations), near(10));
  EXPECT_THAT(analysis.total(&LoopWork::vector_operations), near(80));
}

TEST(Analysis, FollowsTheBusiestThread) {
  const Analysis analysis = matmul(6, 48, 100, tiles(6, 16) + "C: parallel no", avx2(2));
  EXPECT_THAT(analysis.loops.front().iterations, near(2 * 100));
  EXPECT_EQ(analysis.loops.front().busy, 0.75);
  EXPECT_EQ(analysis.forks, 1);
}

TEST(Analysis, GivesTheFootprintOfEachLoop) {
  const Analysis analysis = matmul(60, 80, 96, tiles(6, 16));
  ASSERT_EQ(analysis.footprints.size(), 3);
  EXPECT_EQ(analysis.footprints[0].loop, "no");
  EXPECT_EQ(analysis.footprints[0].trips, 5);
  EXPECT_THAT(analysis.footprints[0].bytes, near(4 * ((60 * 96) + (96 * 16) + (60 * 16))));
  EXPECT_THAT(analysis.footprints[1].bytes, near(4 * ((6 * 96) + (96 * 16) + (6 * 16))));
}

TEST(Analysis, FetchesAgainOnlyWhatDoesNotStayInACache) {
  // All of A passes by each of the 15 panels of B. It is too large for L2, and fits L3.
  const Analysis analysis = matmul(6000, 240, 80, tiles(6, 16));
  const double a = 4.0 * 6000 * 80;
  const double c = 4.0 * 6000 * 240;
  EXPECT_THAT(analysis.traffic[1].bytes, near((15 * a) + c, 0.02));
  EXPECT_THAT(analysis.traffic[1].written_bytes, near(c, 0.02));
  EXPECT_LT(analysis.traffic[2].bytes, a + c);
  EXPECT_LT(matmul(12, 16, 16, tiles(6, 16)).traffic[0].bytes, 1);
}

TEST(Analysis, DescribesTheLaunchesOfAGpu) {
  const Program program =
      kernel("def f(float32(R,C) X) -> (Y) { Y(r,c) = X(r,c) + 1 }", {{"R", 256}, {"C", 256}});
  const Target gpu = parse_target("cuda:sm_80", 1);
  const Analysis along =
      analyze(program, steps("Y: bind r to blockIdx.x\nY: bind c to threadIdx.x"), gpu);
  const Analysis across = analyze(
      program, steps("Y: reorder c r\nY: bind c to blockIdx.x\nY: bind r to threadIdx.x"), gpu);
  EXPECT_THAT(along.launches, testing::ElementsAre(testing::FieldsAre("Y", 256, 256, 0)));
  EXPECT_EQ(along.total(&LoopWork::scattered), 0);
  EXPECT_GT(estimate_time(across, gpu).seconds, estimate_time(along, gpu).seconds);
}

TEST(TimeEstimate, PrefersWhatEveryBlasDoes) {
  const auto seconds = [](const std::string& schedule) {
    return estimate_time(matmul(1024, 1024, 1024, schedule), avx2()).seconds;
  };
  const std::string pack = "C: pack B at no";
  const double good = seconds(tiles(6, 16) + pack);
  EXPECT_GT(seconds(""), 8 * good);
  EXPECT_GT(seconds(tiles(1, 8) + pack), 2 * good) << "one accumulator waits for itself";
  EXPECT_GT(seconds(tiles(8, 32) + pack), 1.5 * good) << "32 accumulators spill";
  EXPECT_GT(seconds(tiles(6, 16)), 1.3 * good) << "rows 4 KiB apart evict each other";
}

TEST(Features, AreFiniteAndAsManyForAnyKernelShapeAndTarget) {
  const std::vector<Program> programs{
      example("matmul", {{"M", 67}, {"N", 130}, {"K", 300}}),
      example("matmul", {{"M", 1}, {"N", 1}, {"K", 1}}),
      example("matmul", {{"M", 4}, {"N", 0}, {"K", 4}}),
      example("softmax", {{"R", 33}, {"C", 1000}}),
      kernel("def f(float32(N) X, int32(M) I) -> (Y) { Y(i) = X(I(i)) }", {{"N", 9}, {"M", 99}})};
  const size_t count = features_of(programs[0], {}, avx2()).values.size();
  for (const Program& program : programs) {
    for (const char* name : {"cpu:avx512", "cpu:neon", "cuda:sm_90", "opencl"}) {
      const Target target = parse_target(name, 3);
      for (uint64_t seed = 0; seed < 6; ++seed) {
        RandomEngine random(seed);
        Steps sample;
        sample_point([&](Chooser& chooser) { sample = sketch(program, target, chooser); }, 0,
                     random);
        SCOPED_TRACE(to_string(sample));
        const Features features = features_of(program, sample, target);
        EXPECT_TRUE(std::isfinite(features.estimate) && features.estimate > 0);
        EXPECT_EQ(features.values.size(), count);
        EXPECT_TRUE(std::ranges::all_of(features.values, [](float x) { return std::isfinite(x); }));
      }
    }
  }
}

/// The estimate knows the second feature's effect. The first doubles the cost above a half.
SampleGroup timings(double scale, uint64_t seed) {
  RandomEngine random(seed);
  std::uniform_real_distribution<float> uniform;
  SampleGroup group(60);
  for (auto& [features, cost] : group) {
    features.values = {uniform(random), uniform(random)};
    features.estimate = 1 + (0.5 * features.values[1]);
    cost = scale * features.estimate * (features.values[0] > 0.5 ? 2 : 1);
  }
  return group;
}

TEST(Ranker, CorrectsTheEstimateFromWorkloadsOfAnyScale) {
  const Features fast{1.1, {0.2F, 0.2F}};
  const Features slower{1.4, {0.2F, 0.8F}};
  const Features deceptive{1.05, {0.8F, 0.1F}};
  const std::vector<double> scores = Ranker::train({timings(1e-6, 1), timings(10, 2)})
                                         .value()
                                         .scores({&fast, &slower, &deceptive});
  EXPECT_LT(scores[0], scores[1]);
  EXPECT_LT(scores[1], scores[2]);
}

TEST(Ranker, HasNothingToLearnFromLoneTimings) {
  EXPECT_FALSE(Ranker::train({{timings(1, 1).front()}, {timings(1, 2).front()}, {}}));
}

TEST(Ranker, StartsNoThread) {
  const auto threads = [] {
    return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
  };
  const auto before = threads();
  const SampleGroup group = timings(1, 1);
  Ranker::train({group}).value().scores(std::vector(1000, &group.front().features));
  EXPECT_EQ(threads(), before);
}

}  // namespace
}  // namespace strop
