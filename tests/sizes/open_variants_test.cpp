#include "search/variants/open_variants.h"

#include <gmock/gmock.h>

#include "core/frontend/ops.h"
#include "core/ir/constant_inputs.h"
#include "core/lower/lower.h"
#include "core/schedule/text.h"
#include "core/target/host.h"
#include "search/space/sketch.h"
#include "search/variants/recorded_kernel.h"
#include "tests/kernels.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;
using testing::UnorderedElementsAre;

Target processor() { return parse_target("cpu", 2); }

Sizes product(int64_t rows, int64_t columns, int64_t depth) {
  return {{"M", rows}, {"N", columns}, {"K", depth}};
}

/// As if the default schedule had won at each shape.
LibraryKernel tuned_at(const Program& program, const std::vector<Sizes>& shapes,
                       const Target& target = processor()) {
  LibraryKernel kernel{.program = program, .gpu = target.gpu};
  for (const Sizes& shape : shapes) {
    kernel.variants.push_back(
        {shape, target.threads, default_schedule(specialize(program, shape), target)});
  }
  open_sizes(kernel, target);
  return kernel;
}

/// The tuned values of one size, among the variants that fix just these.
std::vector<int64_t> family(const LibraryKernel& kernel, const Sizes& fixed,
                            const std::string& size = "M") {
  std::vector<int64_t> values;
  for (const OpenVariant& variant : kernel.open_variants) {
    if (variant.sizes == fixed) values.push_back(variant.tuned.at(size));
  }
  return values;
}

TEST(OpenVariants, KeepConstantWhatASeriesShares) {
  std::vector<Sizes> shapes;
  for (const int64_t rows : {1, 16, 256}) {
    shapes.insert(shapes.end(), {product(rows, 96, 96), product(rows, 384, 96)});
  }
  const LibraryKernel kernel = tuned_at(example("matmul"), shapes);
  EXPECT_THAT(family(kernel, {{"N", 96}, {"K", 96}}), UnorderedElementsAre(16, 256));
  EXPECT_THAT(family(kernel, {{"N", 384}, {"K", 96}}), UnorderedElementsAre(16, 256));
  EXPECT_THAT(family(kernel, {}), Contains(256));
  EXPECT_THAT(family(kernel, {{"M", 1}}), Contains(1)) << "One row stays one row.";
}

TEST(OpenVariants, AreFewHoweverManyShapesWereTuned) {
  std::vector<Sizes> shapes;
  for (int64_t rows = 2; rows < 1'000'000; rows += 1 + (rows / 4)) {
    shapes.push_back({{"R", rows}, {"C", 64}});
  }
  const LibraryKernel kernel = tuned_at(example("softmax"), shapes);
  EXPECT_THAT(family(kernel, {{"C", 64}}, "R"), SizeIs(8));
  EXPECT_THAT(kernel.open_variants, SizeIs(8 + 4));
}

TEST(OpenVariants, PackedWeightsKeepTheirSizesAndShareTheTunedLayout) {
  const Program program = with_constant_inputs(op_program("linear", {}), {"W"});
  const LibraryKernel kernel = tuned_at(program, {product(1600, 384, 96)});
  ASSERT_THAT(family(kernel, {{"N", 384}, {"K", 96}}), ElementsAre(1600));
  const auto packed_size = [&](const Sizes& sizes, const Steps& steps) {
    const Function function = lower(specialize(program, sizes), steps, processor());
    EXPECT_THAT(function.packed, Contains(testing::_));
    return function.buffer(function.packed.at(0)).size;
  };
  const OpenVariant& open = kernel.open_variants.back();
  EXPECT_EQ(packed_size(open.sizes, open.steps), packed_size(open.tuned, kernel.variants[0].steps));
}

TEST(OpenVariants, TheDefaultServesWhatIsFarAboveSmallWinners) {
  const LibraryKernel kernel =
      tuned_at(example("matmul"), {product(2, 96, 96), product(8, 96, 96)});
  EXPECT_THAT(family(kernel, {{"N", 96}, {"K", 96}}), UnorderedElementsAre(8, 64));
  EXPECT_THAT(describe_open_variants(kernel),
              Contains("`matmul` serves sizes near M=64,K=96,N=96 that have K=96,N=96 with the "
                       "default schedule"));
}

TEST(OpenVariants, ATileOfFewRowsGivesWayToATallerOneNearby) {
  const auto serving = [](int64_t larger) {
    const std::vector shapes{product(4, 96, 96), product(larger, 96, 96), product(512, 96, 96)};
    return family(tuned_at(example("matmul"), shapes), {{"N", 96}, {"K", 96}});
  };
  EXPECT_THAT(serving(16), UnorderedElementsAre(16, 512));
  EXPECT_THAT(serving(64), UnorderedElementsAre(4, 64, 512));
}

TEST(OpenVariants, ASizeThatTheScheduleNeedsStaysConstant) {
  LibraryKernel kernel{.program = example("matmul"),
                       .variants = {{product(64, 8, 3), 1, parse_steps({"steps", "C: unroll k"})}}};
  open_sizes(kernel, processor());
  EXPECT_THAT(family(kernel, {{"K", 3}}), ElementsAre(64));
  EXPECT_NO_THROW(lower(kernel.program, kernel.fallback, processor()));
}

TEST(OpenVariants, SoDoesOneThatATileWouldDivideBy) {
  const Steps steps = parse_steps({"steps", R"(C: fuse m n into both
                                               C: split both by 8 into tile both
                                               C: reorder k both
                                               C: vectorize both)"});
  LibraryKernel kernel{.program = example("matmul"), .variants = {{product(64, 6, 64), 1, steps}}};
  open_sizes(kernel, processor());
  EXPECT_THAT(family(kernel, {{"N", 6}}), ElementsAre(64));
}

TEST(OpenVariants, AKernelWithNoUsefulWinnerHasOnlyItsFallback) {
  const LibraryKernel kernel = tuned_at(example("matmul"), {product(0, 8, 8)});
  EXPECT_THAT(kernel.open_variants, IsEmpty());
  EXPECT_THAT(kernel.fallback, testing::Not(IsEmpty()));
}

TEST(OpenVariants, EveryOpsFallbackLowers) {
  for (const std::string& name : op_names()) {
    const LibraryKernel kernel = tuned_at(op_program(name), {});
    EXPECT_NO_THROW(lower(kernel.program, kernel.fallback, processor())) << name;
  }
}

TEST(OpenVariants, AGpusWinnersServeOtherSizesToo) {
  const Target gpu = parse_target("cuda:sm_80", 1);
  const LibraryKernel kernel =
      tuned_at(example("layernorm"), {{{"R", 64}, {"C", 768}}, {{"R", 4096}, {"C", 768}}}, gpu);
  EXPECT_THAT(family(kernel, {{"C", 768}}, "R"), UnorderedElementsAre(64, 4096));
  for (const OpenVariant& variant : kernel.open_variants) {
    EXPECT_NO_THROW(lower(specialize(kernel.program, variant.sizes), variant.steps, gpu));
  }
}

TEST(OpenVariants, TheNearestIsTheOneThatAnExportWouldRun) {
  const auto shape = [](int64_t rows, int64_t columns) {
    return Sizes{{"R", rows}, {"N", columns}};
  };
  const Sizes length{{"N", 12}};
  LibraryKernel kernel{.open_variants = {{length, {}, shape(4, 12), 2},
                                         {length, {}, shape(64, 12), 2},
                                         {length, {}, shape(4, 12), 8},
                                         {{}, {}, shape(3, 12), 2}}};
  const auto position = [&](int threads, int64_t rows, int64_t columns) {
    return nearest_open_variant(kernel, shape(rows, columns), threads) -
           kernel.open_variants.data();
  };
  for (const int rows : {0, 3, 15}) EXPECT_EQ(position(2, rows, 12), 0) << rows;
  for (const int rows : {16, 1000}) EXPECT_EQ(position(2, rows, 12), 1) << rows;
  EXPECT_EQ(position(5, 64, 12), 2);
  EXPECT_EQ(position(2, 4, 13), 3);
  kernel.open_variants.pop_back();
  EXPECT_EQ(nearest_open_variant(kernel, shape(4, 13), 2), nullptr);
}

TEST(RecordedKernel, PrefersMoreConstantsThenThisMachineThenTheNewestWorkload) {
  const Program program = with_constant_inputs(op_program("matmul", {}), {"B"});
  const Target target = parse_target("cpu:sse2", 1);
  const std::string host = host_cpu_name();
  std::vector<RecordedWinner> winners;
  const auto choice_after = [&](const std::string& device, std::set<std::string> constants) {
    const RecordId id = std::ssize(winners) + 1;
    winners.push_back({{.id = id,
                        .sizes = product(4, 4, 4),
                        .target = target.name(),
                        .constants = std::move(constants)},
                       device,
                       {.trial = {.seconds = id}}});
    const LibraryKernel kernel = recorded_kernel(program, winners, target, target.isa);
    EXPECT_THAT(kernel.variants, SizeIs(1));
    return kernel.variants.at(0).seconds;
  };
  EXPECT_EQ(choice_after(host, {}), 1);
  EXPECT_EQ(choice_after("another", {}), 1);
  EXPECT_EQ(choice_after(host, {}), 3);
  EXPECT_EQ(choice_after("another", {"B"}), 4);
  EXPECT_EQ(choice_after(host, {}), 4);
}

TEST(NearestSchedule, IsTheNearestWinnersOrElseTheDefault) {
  const Program program = example("matmul");
  const auto split = [](int factor) {
    return parse_steps({"steps", fmt::format("C: split m by {} into o m", factor)});
  };
  const auto nearest = [&](const std::vector<TunedVariant>& winners, int64_t rows) {
    return nearest_schedule(program, winners, product(rows, 8, 8), processor());
  };
  const TunedVariant small{product(4, 8, 8), 2, split(2)};
  const TunedVariant large{product(256, 8, 8), 2, split(3)};
  EXPECT_EQ(nearest({small, large}, 7), split(2));
  EXPECT_EQ(nearest({small, large}, 100), split(3));
  for (const int rows : {17, 63, 1025}) {
    EXPECT_EQ(nearest({small, large}, rows),
              default_schedule(specialize(program, product(rows, 8, 8)), processor()));
  }
}

/// Small caches give little problems blocks, bands and packing.
void expect_right_at(const Program& program, const Sizes& tuned, const std::vector<Sizes>& calls) {
  Target target = parse_target("cpu", 3);
  target.caches = {.l1 = 512, .l2 = 4096, .l3 = 32768};
  const LibraryKernel kernel = tuned_at(program, {tuned}, target);
  const OpenVariant& variant = kernel.open_variants.at(0);
  ASSERT_THAT(to_string(variant.steps), testing::HasSubstr(" parts "));
  for (const Sizes& sizes : calls) {
    EXPECT_EQ(find_fault({.text = program.name,
                          .sizes = sizes,
                          .symbolic = true,
                          .target = target,
                          .program = specialize(program, variant.sizes),
                          .steps = variant.steps}),
              "");
  }
}

TEST(OpenVariants, MatchTheReferenceFarFromTheirShape) {
  const std::vector calls{product(1, 5, 3), product(131, 301, 70)};
  expect_right_at(example("matmul"), product(72, 96, 64), calls);
  expect_right_at(with_constant_inputs(op_program("linear", {}), {"W"}), product(72, 96, 64),
                  calls);
}

TEST(OpenVariants, OneRowOfALinearLayerMatchesTheReferenceAtOtherWidths) {
  const Program program = with_constant_inputs(op_program("linear", {}), {"W"});
  const LibraryKernel kernel = tuned_at(program, {product(1, 512, 256)});
  const OpenVariant& variant = *nearest_open_variant(kernel, product(1, 301, 70), 2);
  ASSERT_EQ(variant.sizes, (Sizes{{"M", 1}}));
  EXPECT_EQ(find_fault({.text = program.name,
                        .sizes = product(1, 301, 70),
                        .symbolic = true,
                        .target = processor(),
                        .program = specialize(program, variant.sizes),
                        .steps = variant.steps}),
            "");
}

}  // namespace
}  // namespace strop
