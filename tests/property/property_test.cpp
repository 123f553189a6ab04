// STROP_PROPERTY_CASES sets how many random kernels are tried, and STROP_PROPERTY_SEED the first
// seed. To repeat one failure, set the first to 1 and the second to the seed that was printed.

#include <gmock/gmock.h>

#include "core/frontend/notation.h"
#include "core/ir/print.h"
#include "core/ir/serialize.h"
#include "core/schedule/schedule.h"
#include "search/space/sketch.h"
#include "tests/property/kernel_generator.h"
#include "tests/property/program_generator.h"
#include "tests/property/trial.h"

namespace strop {
namespace {

void expect_right_answer(const auto& kernel, uint64_t seed) {
  try {
    const std::string fault = find_fault(draw_case(kernel, seed));
    if (!fault.empty()) ADD_FAILURE() << fault;
  } catch (const Error& error) {
    ADD_FAILURE() << "seed " << seed << ": " << error.what();
  }
}

class RandomKernels : public testing::TestWithParam<int> {};

TEST_P(RandomKernels, MatchTheReferenceUnderRandomSchedules) {
  for (uint64_t i = GetParam(); i < case_count(); i += kShards) {
    expect_right_answer(random_kernel(first_seed() + i), first_seed() + i);
  }
}

TEST_P(RandomKernels, WithStatementsReducersAndEveryTypeMatchItToo) {
  for (uint64_t i = GetParam(); i < case_count(); i += kShards) {
    expect_right_answer(random_program(first_seed() + i), first_seed() + i);
  }
}

INSTANTIATE_TEST_SUITE_P(Shard, RandomKernels, testing::Range(0, kShards));

class Examples : public testing::TestWithParam<std::string> {};

TEST_P(Examples, MatchTheReferenceUnderRandomSchedules) {
  const Source source = read_source(STROP_SOURCE_DIR "/examples/" + GetParam() + ".tc");
  for (uint64_t i = 0; i <= case_count() / 30; ++i) {
    expect_right_answer(source.text, first_seed() + i);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Examples,
                         testing::Values("matmul", "matmul_transposed", "linear_relu", "layernorm",
                                         "softmax", "conv2d"),
                         [](const auto& test) { return test.param; });

TEST(RandomPrograms, GetALegalScheduleFromTheSketch) {
  PreferredChooser chooser;
  for (uint64_t seed = first_seed(); seed < first_seed() + case_count(); ++seed) {
    for (const PropertyCase& drawn :
         {draw_case(random_kernel(seed), seed), draw_case(random_program(seed), seed)}) {
      EXPECT_NO_THROW(make_schedule(drawn.program, sketch(drawn.program, drawn.target, chooser)))
          << "seed " << seed << '\n'
          << drawn.text;
    }
  }
}

TEST(RandomPrograms, KeepEveryReadWhenNoSizeIsFixed) {
  for (uint64_t seed = first_seed(); seed < first_seed() + std::max<uint64_t>(case_count(), 300);
       ++seed) {
    const Program program = random_program(seed);
    EXPECT_EQ(to_string(specialize(program, {})), to_string(program)) << "seed " << seed;
  }
}

TEST(RandomPrograms, NeverReadOutOfBoundsAndSurviveSerializing) {
  for (uint64_t seed = first_seed(); seed < first_seed() + case_count(); ++seed) {
    SCOPED_TRACE(random_kernel(seed));
    const Program program = parse_notation({"kernel.tc", random_kernel(seed)}).at(0);
    for (const auto& [slack, message] : program.requirements) {
      EXPECT_NE(message.find("does not fit in an int32"), std::string::npos) << message;
      EXPECT_GE(evaluate(slack, [](Var) { return 1000; }), 0) << message;
    }
    EXPECT_EQ(serialize(deserialize_program(serialize(program))), serialize(program));
    const Program other = random_program(seed);
    EXPECT_EQ(to_string(deserialize_program(serialize(other))), to_string(other));
    EXPECT_EQ(serialize(deserialize_program(serialize(other))), serialize(other));
  }
}

}  // namespace
}  // namespace strop
