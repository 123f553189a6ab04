#include <gmock/gmock.h>

#include <algorithm>

#include "core/ir/print.h"
#include "core/schedule/schedule.h"
#include "core/schedule/text.h"
#include "core/support/integers.h"
#include "search/space/sketch.h"
#include "search/strategy/point.h"
#include "tests/kernels.h"
#include "tests/space/gpus.h"

namespace strop {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

std::string untuned(const Program& program, const Target& target = gpu("cuda:sm_90")) {
  return to_string(default_schedule(program, target));
}

std::vector<Launch> untuned_launches(const Program& program,
                                     const Target& target = gpu("cuda:sm_90")) {
  return launches(lower(program, default_schedule(program, target), target));
}

Program op(const std::string& name, const Sizes& sizes, const Defines& values = {}) {
  return specialize(op_program(name, values), sizes);
}

/// One op of each template that has many.
std::vector<std::string> distinct_ops() {
  std::vector<std::string> names = op_names();
  std::erase_if(names, [](const std::string& name) {
    return op_program(name).sizes.size() == 1 && name != "add" && name != "gelu" && name != "cast";
  });
  return names;
}

/// The most words of private memory that are allocated at once.
int64_t private_words(const Stmt& stmt, const Function& function) {
  int64_t words = 0;
  for_each_child(
      stmt, [&](const Stmt& child) { words = std::max(words, private_words(child, function)); });
  const auto* allocate = as<Allocate>(stmt);
  if (allocate == nullptr) return words;
  const Buffer& buffer = function.buffer(allocate->buffer);
  if (buffer.memory != Memory::Private) return words;
  return words + ceil_div(buffer.size.constant() * buffer.type.bytes(), 4);
}

/// Whether the steps lower, with 32 registers a thread to spare for addresses.
bool runs_in_registers(const Program& program, const Steps& steps, const Target& target) {
  try {
    const Function function = lower(program, steps, target);
    return target.gpu->is_processor ||
           std::ranges::all_of(launches(function), [&](const Launch& launch) {
             return private_words(launch.body, function) + 32 <=
                    std::min<int64_t>(255, target.gpu->registers / threads_in(launch));
           });
  } catch (const InputError&) {
    return false;
  }
}

TEST(GpuSketch, NineInTenSamplesOfEachOpLowerAndFitTheRegisters) {
  constexpr int kSamples = 24;
  RandomEngine random(1);
  for (const std::string& name : distinct_ops()) {
    int good = 0;
    for (int n = 0; n < kSamples; ++n) {
      const bool half = n / 12 == 1 && name != "cast";
      const Program symbolic = op_program(name, half ? Defines{{"type", "float16"}} : Defines{});
      const Program program = n % 3 == 0 ? symbolic : with_typical_sizes(symbolic, n % 3 == 1);
      const Target target = all_gpus()[n % 4];
      Steps steps;
      const DecisionPath path = sample_point(
          [&](Chooser& chooser) { steps = sketch(program, target, chooser); }, 0, random);
      EXPECT_EQ(answers_of(path).size(), path.size()) << name << " asks a question twice";
      good += runs_in_registers(program, steps, target) ? 1 : 0;
    }
    EXPECT_GT(good, kSamples * 9 / 10) << name;
  }
}

TEST(GpuSketch, EverySampleIsLegalAtExtremeSizes) {
  RandomEngine random(2);
  for (const char* name : {"matmul", "linear", "softmax", "transpose"}) {
    for (int n = 0; n < 48; ++n) {
      const Program symbolic = op_program(name, {{"type", n / 4 % 2 == 0 ? "float16" : "float64"}});
      Sizes sizes;
      for (const Var size : symbolic.sizes) {
        sizes[symbolic.name_of(size)] = std::array{0, 1, 2, 3, 17, 40, 509, 1 << 20}[random() % 8];
      }
      const Program program = specialize(symbolic, sizes);
      const auto check = [&](Chooser& chooser) {
        const Steps steps = sketch(program, all_gpus()[n % 4], chooser);
        EXPECT_NO_THROW(make_schedule(program, steps)) << to_string(program) << to_string(steps);
      };
      sample_point(check, 0.2, random);
    }
  }
}

TEST(GpuSketch, TakesAnyDepthThatCanBeAddressed) {
  const Program program = op("matmul", {{"M", 32}, {"N", 2}, {"K", (int64_t{1} << 48) + 1}});
  EXPECT_THAT(untuned(program), HasSubstr("share A"));
}

TEST(GpuSketch, HoldsAWellKnownMatmul) {
  const Program program = op("matmul", {{"M", 4096}, {"N", 4096}, {"K", 4096}});
  ReplayChooser chooser({{"C.thread_rows", 8},
                         {"C.thread_columns", 8},
                         {"C.row_threads", 16},
                         {"C.column_threads", 16},
                         {"C.depth_step", 8},
                         {"C.transpose_A", 1},
                         {"C.buffers", 2}});
  const Target target = gpu("cuda:sm_80");
  const Function function = lower(program, sketch(program, target, chooser), target);
  const Launch launch = launches(function).at(0);
  EXPECT_EQ(launch.grid[0], 32 * 32);
  EXPECT_EQ(threads_in(launch), 256);
  EXPECT_EQ(launch.shared_bytes, 2 * 4 * ((8 * (128 + 4)) + (8 * 128)));
  EXPECT_THAT(to_string(function), HasSubstr("C.acc[64]"));
}

TEST(GpuSketch, HoldsWideUnsharedTilesForAProcessor) {
  const Program program = op("matmul", {{"M", 512}, {"N", 512}, {"K", 512}});
  ReplayChooser chooser({{"C.share", 0},
                         {"C.thread_rows", 6},
                         {"C.thread_columns", 16},
                         {"C.row_threads", 1},
                         {"C.column_threads", 1}});
  const Target target = opencl_processor();
  const Function function = lower(program, sketch(program, target, chooser), target);
  EXPECT_EQ(threads_in(launches(function).at(0)), 1);
  EXPECT_EQ(launches(function).at(0).shared_bytes, 0);
  EXPECT_THAT(to_string(function), HasSubstr("C.acc[96]"));
}

TEST(GpuDefault, RunsEachLaunchOfEachOpInParallelAndKeepsWhatGrowsOnX) {
  for (const std::string& name : distinct_ops()) {
    const Program symbolic = op_program(name);
    for (const Target& target : all_gpus()) {
      for (const Program& program : {symbolic, with_typical_sizes(symbolic)}) {
        // The sketch itself, as the default would hide a rule that fails.
        PreferredChooser chooser;
        const Steps steps = sketch(program, target, chooser);
        for (const Launch& launch : launches(lower(program, steps, target))) {
          EXPECT_GE(threads_in(launch), target.gpu->is_processor ? 2 : 32)
              << name << to_string(steps);
          EXPECT_TRUE(launch.grid[1] == 1 && launch.grid[2] == 1) << name;
        }
      }
    }
  }
}

TEST(GpuDefault, SharesBothOperandsOfAContraction) {
  for (const char* name : {"matmul", "batched_matmul_transposed", "linear", "conv2d"}) {
    for (const Target& target : all_gpus()) {
      for (const Program& program :
           {op_program(name), with_typical_sizes(op_program(name), true)}) {
        EXPECT_THAT(untuned(program, target), ContainsRegex("share .*share ")) << name;
      }
    }
  }
}

TEST(GpuDefault, TakesTensorCoresForSixteenBitsWhereThereAreAny) {
  for (const char* name : {"matmul", "matmul_transposed", "batched_matmul", "linear"}) {
    for (const char* type : {"float16", "bfloat16"}) {
      const Program program = op_program(name, {{"type", type}});
      EXPECT_THAT(untuned(program), HasSubstr("tensorize")) << name;
      EXPECT_THAT(untuned(with_typical_sizes(program, true)), HasSubstr("tensorize")) << name;
      EXPECT_THAT(untuned(program, gpu("cuda:sm_75")), Not(HasSubstr("tensorize"))) << name;
    }
    EXPECT_THAT(untuned(op_program(name)), Not(HasSubstr("tensorize"))) << name;
  }
}

TEST(GpuDefault, SeesThroughStagesThatOnlyWiden) {
  const Program program = kernel(R"(def f(half(K,M) A, half(K,N) B) -> (C) {
                                      wide(k,m) = float(A(k,m))
                                      C(m,n) +=! wide(k,m) * float(B(k,n)) })");
  EXPECT_THAT(untuned(program), HasSubstr("tensorize"));
}

TEST(GpuDefault, FusesRowsAndEpiloguesIntoOneLaunch) {
  for (const char* name :
       {"layernorm", "rms_norm", "softmax", "argmax", "linear", "avg_pool2d", "depthwise_conv2d"}) {
    for (const Target& target : all_gpus()) {
      EXPECT_THAT(untuned_launches(op_program(name), target), SizeIs(1)) << name;
      EXPECT_THAT(untuned_launches(with_typical_sizes(op_program(name)), target), SizeIs(1))
          << name;
    }
  }
}

TEST(GpuDefault, GivesAShortRowAWarpAndALongOneABlock) {
  const auto block = [](int64_t length) {
    return untuned_launches(op("layernorm", {{"R", 16384}, {"C", length}})).at(0).block;
  };
  EXPECT_THAT(block(64), testing::ElementsAre(16, 8, 1));
  EXPECT_THAT(block(768), testing::ElementsAre(32, 4, 1));
  EXPECT_THAT(block(8192), testing::ElementsAre(256, 1, 1));
}

TEST(GpuDefault, SpreadsLongReductionsWithFewResultsOverBlocks) {
  const std::string dot = "def f(float(N) A, float(N) B) -> (Y) { Y +=! A(i) * B(i) }";
  for (const Program& program :
       {kernel(dot, {{"N", 1 << 24}}), op("matmul", {{"M", 1}, {"N", 8192}, {"K", 8192}}),
        op("matmul", {{"M", 32}, {"N", 32}, {"K", 65536}}),
        op("softmax", {{"R", 1}, {"C", 1 << 22}})}) {
    EXPECT_GE(untuned_launches(program).at(0).grid[0].constant(), 108) << untuned(program);
  }
  EXPECT_FALSE(untuned_launches(kernel(dot)).at(0).grid[0].as_constant());
}

TEST(GpuDefault, SharesReadsThatAreTransposedOrOverlap) {
  EXPECT_THAT(untuned(op_program("transpose")), ContainsRegex("share X at .* pad 1"));
  EXPECT_THAT(untuned(kernel(R"(def blur(float(H,W) X) -> (Y) {
                                  Y(y,x) +=! X(y + i, x + j) where i in 0:5, j in 0:5 })")),
              HasSubstr("share X"));
  EXPECT_THAT(untuned(op_program("add")), AllOf(Not(HasSubstr("share")), HasSubstr("vectorize")));
}

TEST(GpuDefault, FoldsOnlyTheWindowsThatAThreadStores) {
  const Program program = op_program("avg_pool2d");
  const Target target = gpu("cuda:sm_90");
  EXPECT_THAT(to_string(lower(program, default_schedule(program, target), target)),
              HasSubstr("local float32 sum[4]"));
}

TEST(GpuDefault, UnrollsTheDepthForAProcessorOnlyIfTilesAreFull) {
  const Program program = op_program("matmul");
  const Target target = opencl_processor();
  EXPECT_THAT(untuned(with_typical_sizes(program), target), HasSubstr("unroll k"));
  EXPECT_THAT(untuned(with_typical_sizes(program, true), target), Not(HasSubstr("unroll k")));
  EXPECT_THAT(untuned(program, target), Not(HasSubstr("unroll k")));
}

TEST(GpuDefault, FollowsStructureAndNotNames) {
  const Program shortest_paths =
      kernel("def paths(float(M,K) A, float(K,N) B) -> (C) { C(m,n) min=! A(m,k) + B(k,n) }");
  EXPECT_EQ(untuned(shortest_paths), untuned(op_program("matmul")));
}

TEST(GpuDefault, KeepsWithinASmallDevice) {
  Target target = gpu("opencl");
  target.gpu->most_threads = 48;
  target.gpu->most_block = {48, 4, 1};
  target.gpu->shared_bytes = 256;
  for (const std::string& name : distinct_ops()) {
    for (const Launch& launch : untuned_launches(op_program(name), target)) {
      EXPECT_GT(threads_in(launch), 1) << name;
    }
  }
}

TEST(GpuDefault, GivesUpOnlyTheLaunchThatDoesNotLower) {
  Target target = gpu("cuda:sm_90");
  target.gpu->most_grid[0] = 1000;
  const Program program = kernel(R"(def f(float(M,K) A, float(K,N) B, float(L) X) -> (C, Y) {
                                      C(m,n) +=! A(m,k) * B(k,n)
                                      Y(i) = 2 * X(i) })",
                                 {{"M", 512}, {"N", 512}, {"K", 64}, {"L", 1 << 28}});
  EXPECT_THAT(untuned(program, target), AllOf(HasSubstr("C: share A"), Not(HasSubstr("Y: bind"))));
}

}  // namespace
}  // namespace strop
