#include "measure/limits.h"

#include <gmock/gmock.h>

#include "core/frontend/notation.h"
#include "core/target/host.h"

namespace strop {
namespace {

const Limits kLimits{.operations_per_second = 1e11, .bandwidths = {{8'000, 4e10}, {800'000, 1e10}}};

double negation_bandwidth(int64_t bytes) {
  const Source source{"test.tc", "def negate(float(N) X) -> (Y) { Y(i) = -X(i) }"};
  const Program program = specialize(parse_notation(source).front(), {{"N", bytes / 8}});
  return static_cast<double>(bytes) / roofline_seconds(kLimits, program);
}

double matmul_seconds(const std::string& type) {
  const Source source{"test.tc",
                      "def square(" + type + "(N,N) A) -> (C) { C(m,n) +=! A(m,k) * A(k,n) }"};
  return roofline_seconds(kLimits, specialize(parse_notation(source).front(), {{"N", 1000}}));
}

TEST(Roofline, BoundsAMatmulByItsArithmetic) { EXPECT_DOUBLE_EQ(matmul_seconds("float"), 0.02); }

TEST(Roofline, HalvesThePeakForDoubles) { EXPECT_DOUBLE_EQ(matmul_seconds("double"), 0.04); }

TEST(Roofline, RaisesThePeakByTheGroupOfADotProduct) {
  const Source source{"test.tc",
                      "def f(uint8(N,N) A, int8(N,N) B) -> (C) {"
                      "  C(m,n) +=! int32(A(m,k)) * int32(B(k,n)) }"};
  const Program program = specialize(parse_notation(source).front(), {{"N", 1000}});
  for (const auto& [name, seconds] :
       {std::pair("cpu:neon", 0.02), {"cpu:avx2", 0.01}, {"cpu:avx512+vnni", 0.005}}) {
    Limits limits = kLimits;
    limits.isa = parse_target(name, 1).isa;
    EXPECT_DOUBLE_EQ(roofline_seconds(limits, program), seconds) << name;
  }
}

TEST(Roofline, BoundsAMapByTheBandwidthAtItsFootprint) {
  EXPECT_NEAR(negation_bandwidth(800), 4e10, 1);
  EXPECT_NEAR(negation_bandwidth(80'000), 2.5e10, 1);
  EXPECT_NEAR(negation_bandwidth(8'000'000), 1e10, 1);
}

TEST(Limits, CoverTheNearestCacheToMemoryAndLeaveTheCallerUnpinned) {
  const std::vector<int> cores = host_cores();
  for (const int threads : {1, 3}) {
    const Target target = parse_target("cpu", threads);
    const Limits limits = measure_limits(target);
    EXPECT_GT(limits.operations_per_second, 0);
    EXPECT_THAT(limits.bandwidths,
                testing::Each(testing::Field(&Bandwidth::bytes_per_second, testing::Gt(0))));
    EXPECT_LT(limits.bandwidths.front().footprint, target.caches.l1 * threads);
    EXPECT_GT(limits.bandwidths.back().footprint, target.caches.l2 * threads);
    EXPECT_EQ(host_cores(), cores);
  }
}

}  // namespace
}  // namespace strop
