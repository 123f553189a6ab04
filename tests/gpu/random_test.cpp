// STROP_PROPERTY_CASES scales how many random kernels are tried, and STROP_PROPERTY_SEED is the
// first seed. To repeat one failure, set the first to 1 and the second to the seed that was
// printed.

#include <gmock/gmock.h>

#include "core/frontend/ops.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"
#include "tests/gpu/stand_ins.h"
#include "tests/property/kernel_generator.h"
#include "tests/property/program_generator.h"

namespace strop {
namespace {

/// How much a stand-in runs, as each is slow in its own measure.
struct Portion {
  uint64_t seeds;  ///< One in so many of the processor's.
  size_t ops;      ///< One in so many, unless the run is full.
};

Portion portion_of(StandIn stand_in) {
  switch (stand_in) {
    case StandIn::Emulator: return {.seeds = 16, .ops = 1};
    case StandIn::Oclgrind: return {.seeds = 30, .ops = 10};
    default: return {.seeds = 240, .ops = 25};
  }
}

PropertyCase with_default_schedule(PropertyCase subject) {
  subject.steps = default_schedule(subject.program, subject.target);
  return subject;
}

void expect_right(StandIn stand_in, const PropertyCase& subject) {
  const std::string fault = fault_on(stand_in, subject);
  if (!fault.empty()) ADD_FAILURE() << fault;
}

class RandomGpuKernels : public testing::TestWithParam<StandIn> {
 protected:
  /// Every third seed is tried under the default schedule too.
  static void try_seeds(const auto& generate) {
    const uint64_t count = 1 + ((case_count() - 1) / portion_of(GetParam()).seeds);
    for (uint64_t seed = first_seed(); seed < first_seed() + count; ++seed) {
      try {
        const PropertyCase drawn = draw_case(generate(seed), seed, target_of(GetParam()));
        expect_right(GetParam(), drawn);
        if (seed % 3 == 0) expect_right(GetParam(), with_default_schedule(drawn));
      } catch (const Error& error) {
        ADD_FAILURE() << "seed " << seed << ": " << error.what();
      }
    }
  }
};

TEST_P(RandomGpuKernels, PassUnderDefaultAndRandomSchedules) { try_seeds(random_kernel); }

TEST_P(RandomGpuKernels, WithStatementsReducersAndEveryTypePassToo) { try_seeds(random_program); }

const auto kStandIns =
    testing::Values(StandIn::Emulator, StandIn::Nvrtc, StandIn::Pocl, StandIn::Oclgrind);

INSTANTIATE_TEST_SUITE_P(On, RandomGpuKernels, kStandIns, testing::PrintToStringParamName());

/// Large enough for several blocks, and ragged in every tile.
Sizes ragged_sizes(const Program& program) {
  const bool is_image = program.tensor(program.parameters[0].tensor()).shape.size() == 4;
  const Sizes image{{"N", 2}, {"C", 3}, {"F", 5}, {"H", 9}, {"W", 11}, {"KH", 3}, {"KW", 2}};
  const Sizes dense{{"G", 2}, {"M", 35}, {"N", 41}, {"K", 19}, {"R", 5}, {"C", 301},
                    {"L", 7}, {"S", 18}, {"D", 12}, {"E", 9},  {"V", 6}};
  Sizes sizes;
  for (const Var size : program.sizes) {
    const std::string& name = program.name_of(size);
    sizes[name] = program.sizes.size() == 1 ? 1100 : (is_image ? image : dense).at(name);
  }
  return sizes;
}

class GpuOps : public testing::TestWithParam<StandIn> {
 protected:
  /// The default schedule at constant sizes and a random one at symbolic sizes, or the reverse.
  static void try_op(const std::string& name, const Defines& parameters, uint64_t seed) {
    SCOPED_TRACE(name + " " + testing::PrintToString(parameters));
    const Program program = op_program(name, parameters);
    for (const bool symbolic : {false, true}) {
      PropertyCase subject = written_case(GetParam(), program, ragged_sizes(program), symbolic, "");
      subject.seed = seed;
      subject.steps = symbolic == (seed % 2 == 0)
                          ? random_schedule(subject.program, subject.target, seed)
                          : default_schedule(subject.program, subject.target);
      expect_right(GetParam(), subject);
    }
  }

  /// Every stand-in runs the last of the list.
  static void try_ops(const std::vector<std::pair<std::string, Defines>>& ops) {
    const size_t step = is_full_run() ? 1 : portion_of(GetParam()).ops;
    for (size_t i = (ops.size() - 1) % step; i < ops.size(); i += step) {
      try_op(ops[i].first, ops[i].second, first_seed() + i);
    }
  }
};

TEST_P(GpuOps, PassUnderDefaultAndRandomSchedules) {
  std::vector<std::pair<std::string, Defines>> ops;
  for (const std::string& name : op_names()) ops.emplace_back(name, Defines());
  try_ops(ops);
}

TEST_P(GpuOps, PassWithOtherTypesAndParameters) {
  try_ops({{"linear", {{"type", "bfloat16"}, {"activation", "gelu"}}},
           {"matmul", {{"type", "float16"}}},
           {"matmul", {{"type", "int8"}}},
           {"conv2d", {{"type", "float16"}, {"stride", "2"}, {"padding", "1"}}},
           {"batched_matmul_transposed", {{"type", "bfloat16"}}},
           {"attention", {{"type", "float16"}, {"causal", "true"}}},
           {"layernorm", {{"type", "float16"}}},
           {"softmax", {{"type", "float64"}}},
           {"sum", {{"type", "fixed24_8"}}},
           {"avg_pool2d", {{"window", "3"}, {"padding", "1"}, {"ceil_mode", "true"}}},
           {"cast", {{"from", "float64"}, {"to", "bfloat16"}}},
           {"div", {{"type", "int8"}}},
           {"linear", {{"tf32", "true"}, {"activation", "relu"}}},
           {"batched_matmul", {{"tf32", "true"}}},
           {"matmul", {{"type", "fixed24_8"}}}});
}

INSTANTIATE_TEST_SUITE_P(On, GpuOps, kStandIns, testing::PrintToStringParamName());

}  // namespace
}  // namespace strop
