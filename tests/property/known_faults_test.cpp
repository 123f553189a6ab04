// Faults that tensor compilers are prone to, each with an answer that was worked out by hand.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <memory>
#include <numeric>

#include "core/compile/kernel.h"
#include "core/frontend/notation.h"
#include "core/frontend/ops.h"
#include "core/runtime/runtime.h"
#include "core/schedule/text.h"
#include "measure/arguments.h"
#include "search/space/random_schedule.h"
#include "search/space/sketch.h"
#include "search/strategy/point.h"
#include "tests/property/targets.h"

namespace strop {
namespace {

using Values = std::vector<double>;
using Data = std::map<std::string, Values>;
using Expectation = testing::Matcher<const Values&>;
using testing::ElementsAre;
using testing::IsEmpty;

Program parse(const std::string& notation) { return parse_notation({"k.tc", notation}).at(0); }

Kernel compile(const Program& program, const std::string& schedule, const Target& target) {
  return Kernel(compile_object(program, parse_schedule({"schedule", schedule}, program), target));
}

/// `rows` rows of `first`, `first + 1`, and so on.
Values ramps(size_t rows, size_t columns, double first = 1) {
  Values values(rows * columns);
  for (size_t i = 0; i < values.size(); ++i) values[i] = first + static_cast<double>(i % columns);
  return values;
}

Expectation near(const Values& values) {
  return testing::Pointwise(testing::DoubleNear(1e-5), values);
}

/// The last output of one call, which starts out poisoned. An input repeats its values to fill up.
Values call(const Kernel& kernel, const Program& program, const Sizes& sizes, const Data& data) {
  const Program fixed = specialize(program, sizes);
  Inputs inputs;
  for (const Parameter& parameter : fixed.parameters) {
    if (!parameter.read) continue;
    const Tensor& tensor = fixed.tensor(*parameter.read);
    Array& array = inputs[parameter.name] = Array(tensor.type, constant_shape(tensor));
    const Values& values = data.at(parameter.name);
    for (int64_t i = 0; i < array.size(); ++i) array.set_real(i, values[i % values.size()]);
  }
  Arguments arguments(program, sizes);
  arguments.load(inputs);
  const std::span<std::byte> written = arguments.bytes(fixed.parameters.size() - 1);
  std::ranges::fill(written, std::byte{0x7B});
  EXPECT_EQ(kernel(arguments.pointers(), arguments.sizes()), STROP_OK);
  EXPECT_EQ(arguments.find_stray_write(), std::nullopt);

  const Tensor& tensor = fixed.tensor(fixed.parameters.back().tensor());
  Array output(tensor.type, constant_shape(tensor));
  std::ranges::copy(written, output.data());
  Values values;
  for (int64_t i = 0; i < output.size(); ++i) values.push_back(output.real(i));
  return values;
}

/// Runs `check` with constant and symbolic sizes, on a vector shape of each width and masking.
void for_each_build(const std::string& notation, const Sizes& sizes,
                    const std::function<void(const Program&, const Target&)>& check) {
  const Program program = parse(notation);
  const std::vector<Target> targets = vector_shapes(2);
  strop_set_threads(2);
  for (const Target& target : {targets[0], targets[4], targets[8]}) {
    SCOPED_TRACE(fmt::format("{}-byte vectors", target.isa.vector_bytes));
    check(specialize(program, sizes), target);
    SCOPED_TRACE("symbolic sizes");
    if (!sizes.empty()) check(program, target);
  }
}

void expect_result(const std::string& notation, const Sizes& sizes, const Data& data,
                   const std::string& schedule, const Expectation& expected) {
  for_each_build(notation, sizes, [&](const Program& program, const Target& target) {
    EXPECT_THAT(call(compile(program, schedule, target), program, sizes, data), expected)
        << schedule;
  });
}

/// Under the plain nest, the default schedule and some random ones.
void expect_result_always(const std::string& notation, const Sizes& sizes, const Data& data,
                          const Expectation& expected) {
  uint64_t seed = 0;
  for_each_build(notation, sizes, [&](const Program& program, const Target& target) {
    for (const Steps& steps :
         {Steps(), default_schedule(program, target), random_schedule(program, target, ++seed)}) {
      const Kernel kernel(compile_object(program, steps, target));
      EXPECT_THAT(call(kernel, program, sizes, data), expected) << to_string(steps);
    }
  });
}

constexpr const char* kRowSums = "def f(float(R,C) X) -> (Y) { Y(r) +=! X(r,c) }";
constexpr const char* kTotal = "def f(int32(N) X) -> (y) { y +=! X(i) }";

TEST(VectorReduction, AddsUpItsLanes) {
  expect_result(kRowSums, {{"R", 3}, {"C", 20}}, {{"X", ramps(3, 20)}},
                "Y: split c by 8 into co ci\n Y: vectorize ci", ElementsAre(210, 210, 210));
}

TEST(SplitTail, GuardsTheStartValueOfAReduction) {
  for (const std::string more :
       {"", "Y: reorder c ri", "Y: reorder c ri\n Y: vectorize ri", "Y: reorder c ro ri",
        "Y: reorder c ri\n Y: unroll ri\n Y: accumulate_at ro"}) {
    expect_result(kRowSums, {{"R", 5}, {"C", 7}}, {{"X", ramps(5, 7)}},
                  "Y: split r by 4 into ro ri\n" + more, ElementsAre(28, 28, 28, 28, 28));
    expect_result(kRowSums, {{"R", 1}, {"C", 7}}, {{"X", ramps(1, 7)}},
                  "Y: split r by 4 into ro ri\n" + more, ElementsAre(28));
  }
}

TEST(SplitTail, DoesNotRepeatAnUpdate) {
  const std::string splits =
      "Y: split i by 6 into a b\n Y: split b by 4 into c d\n Y: split d by 8 into e f\n";
  for (const std::string more :
       {"", "Y: reorder f e c a", "Y: reorder c a\n Y: vectorize f", "Y.1: compute_at Y c"}) {
    expect_result("def f() -> (Y) { Y(i) = i where i in 0:24  Y(i) += 100 }", {}, {}, splits + more,
                  ramps(1, 24, 100));
  }
}

TEST(Rfactor, PartialSumsOfPartialSumsReadNothingPastTheInput) {
  std::vector<int32_t> input(256, 1'000'000);
  std::iota(input.begin(), input.begin() + 101, 1);
  const std::array<int64_t, 1> sizes{101};
  for (const std::string schedule :
       {"y: rfactor i by 16 into p\n y: rfactor i.block by 3 into q",
        "y: rfactor i by 16 into p\n y: split i.block by 3 into a b\n y: vectorize b",
        "y: rfactor i by 7 into p\n p: split i by 3 into io ii\n p: parallel i.block",
        "y: split i by 16 into io ii\n y: split io by 3 into a b\n y: vectorize ii"}) {
    for_each_build(kTotal, {{"N", 101}}, [&](const Program& program, const Target& target) {
      int32_t total = -1;
      const std::array<void*, 2> arguments{input.data(), &total};
      EXPECT_EQ(compile(program, schedule, target)(arguments, sizes), STROP_OK);
      EXPECT_EQ(total, 5151) << schedule;
    });
  }
}

TEST(VectorReduction, KeepsPaddingLanesOut) {
  const auto eight_lanes = [](const std::string& stage) {
    return fmt::format("{0}: split c by 8 into co ci\n {0}: vectorize ci\n", stage);
  };
  const Sizes sizes{{"R", 1}, {"C", 5}};
  const Data data{{"X", ramps(1, 5, 10)}, {"scale", {1}}, {"shift", {0}}};
  expect_result(
      "def f(float(R,C) X) -> (variance) { mean(r) +=! X(r,c) / C "
      "variance(r) +=! d * d / C where d = X(r,c) - mean(r) }",
      sizes, data, eight_lanes("mean") + eight_lanes("variance"), near({2}));
  expect_result(find_op("layernorm")->text, sizes, data,
                eight_lanes("sum") + eight_lanes("squares") + eight_lanes("Y"),
                near({-1.41421, -0.707105, 0, 0.707105, 1.41421}));
}

TEST(IntegerDivision, FloorsInLoopsVectorsAndFoldedCode) {
  const std::pair<std::string, Values> cases[] = {
      {"(i - 2) % 5", {3, 4, 0, 1, 2}},    {"(i - 2) / 5", {-1, -1, 0, 0, 0}},
      {"(X(i) - 2) % 5", {3, 4, 0, 1, 2}}, {"(X(i) - 2) / 5", {-1, -1, 0, 0, 0}},
      {"X((i - 2) % 5)", {3, 4, 0, 1, 2}}, {"X((i - 2) / 5 + 1) - 1", {-1, -1, 0, 0, 0}},
  };
  for (const auto& [value, expected] : cases) {
    for (const std::string schedule : {"", "Y: unroll i", "Y: vectorize i"}) {
      expect_result("def f(int32(5) X) -> (Y) { Y(i) = " + value + " where i in 0:5 }", {},
                    {{"X", ramps(1, 5, 0)}}, schedule, expected);
    }
  }
}

TEST(EmptyTensors, GiveEmptyOutputs) {
  const std::string twice = "def f(float(R,C) X) -> (Y) { Y(r,c) = 2 * X(r,c) }";
  expect_result_always(twice, {{"R", 0}, {"C", 6}}, {{"X", {1}}}, IsEmpty());
  expect_result_always(twice, {{"R", 6}, {"C", 0}}, {{"X", {1}}}, IsEmpty());
}

TEST(EmptyTensors, SumToZeroAndLeaveTheNextCallWorking) {
  const std::string matmul = find_op("matmul")->text;
  const Sizes empty{{"M", 2}, {"K", 0}, {"N", 3}};
  const Data data{{"A", {1, 2}}, {"B", {3, 4, 5}}};
  expect_result_always(matmul, empty, data, Values(6, 0));

  const Program program = parse(matmul);
  const Target target = parse_target("cpu", 2);
  const Kernel kernel(compile_object(program, default_schedule(program, target), target));
  EXPECT_EQ(call(kernel, program, empty, data), Values(6, 0));
  EXPECT_THAT(call(kernel, program, {{"M", 2}, {"K", 1}, {"N", 3}}, data),
              ElementsAre(3, 4, 5, 6, 8, 10));
}

TEST(Layernorm, SurvivesAMeanThatDwarfsTheSpread) {
  const std::string layernorm = find_op("layernorm")->text;
  expect_result_always(layernorm, {{"R", 1}, {"C", 4}},
                       {{"X", {50000, 50002, 50004, 50006}}, {"scale", {1}}, {"shift", {0}}},
                       near({-1.34164, -0.44721, 0.44721, 1.34164}));
  expect_result_always(layernorm, {{"R", 1}, {"C", 768}},
                       {{"X", {3000}}, {"scale", {1}}, {"shift", {0}}}, Values(768, 0));
}

/// Under the default schedule and some that a search could end with.
void expect_result_when_tuned(const std::string& op, const Sizes& sizes, const Data& data,
                              const Expectation& expected) {
  const Program program = specialize(op_program(op), sizes);
  const Target target = parse_target("cpu", 2);
  RandomEngine random(1);
  for (int sample = 0; sample < 8; ++sample) {
    Steps steps;
    sample_point([&](Chooser& chooser) { steps = sketch(program, target, chooser); },
                 sample == 0 ? 1 : 0.2, random);
    EXPECT_THAT(call(Kernel(compile_object(program, steps, target)), program, sizes, data),
                expected)
        << to_string(steps);
  }
}

/// Multiples of 1/64 from -1.75 to 1.75, whose spread is 1. They are exact beside 10,000.
Values noise(size_t count) {
  RandomEngine random(2);
  Values values(count);
  for (double& value : values) value = (static_cast<double>(random() % 225) - 112) / 64;
  return values;
}

Values repeated(const Values& row, int rows) {
  Values values;
  while (rows-- > 0) values.insert(values.end(), row.begin(), row.end());
  return values;
}

TEST(Layernorm, IsWithinTwoHundredthsAtAMeanOfTenThousandWhenTuned) {
  for (const int64_t columns : {768, 4096}) {
    Values row = noise(columns);
    const auto count = static_cast<double>(columns);
    const double mean = std::reduce(row.begin(), row.end()) / count;
    const double variance =
        (std::inner_product(row.begin(), row.end(), row.begin(), 0.0) / count) - (mean * mean);
    Values expected;
    for (double& value : row) {
      expected.push_back((value - mean) / std::sqrt(variance + 1e-5));
      value += 10'000;
    }
    expect_result_when_tuned("layernorm", {{"R", 5}, {"C", columns}},
                             {{"X", row}, {"scale", {1}}, {"shift", {0}}},
                             testing::Pointwise(testing::DoubleNear(0.02), repeated(expected, 5)));
  }
}

TEST(Softmax, IsAccurateOnLogitsOfTenThousandWhenTuned) {
  for (const auto& [even, odd] : {std::pair(1e4, -1e4), {-1e4, -1e4}}) {
    Values row = noise(1000);
    Values expected;
    for (size_t c = 0; c < row.size(); ++c) {
      row[c] += c % 2 == 0 ? even : odd;
      expected.push_back(std::exp(row[c] - even));
    }
    const double sum = std::reduce(expected.begin(), expected.end());
    for (double& value : expected) value /= sum;
    expect_result_when_tuned("softmax", {{"R", 5}, {"C", 1000}}, {{"X", row}},
                             near(repeated(expected, 5)));
  }
}

TEST(DivisionByASum, SurvivesASumWhoseReciprocalIsOutOfRange) {
  const std::string shares =
      "def f(float(R,C) X) -> (Y) { S(r) +=! X(r,c)\n Y(r,c) = X(r,c) / S(r) }";
  for (const double element : {0x1p-149, 0x1p-133, 0x1.8p123}) {
    expect_result_always(shares, {{"R", 2}, {"C", 16}}, {{"X", {element}}},
                         testing::Each(testing::DoubleNear(0.0625, 1e-8)));
  }
}

TEST(Division, StaysExactForADivisorThatIsNoSum) {
  expect_result_always("def f(float(R,C) X, float(R) S) -> (Y) { Y(r,c) = floor(X(r,c) / S(r)) }",
                       {{"R", 2}, {"C", 16}}, {{"X", {41}}, {"S", {41}}}, Values(32, 1));
}

TEST(BorrowedOutput, IsNotOverwrittenWhileTheTemporaryIsStillRead) {
  const Sizes sizes{{"R", 2}, {"C", 600}};
  const std::string schedule = "T: compute_at Y r";
  Values reversed = ramps(2, 600);
  std::ranges::reverse(reversed);
  expect_result(
      "def f(float(R,C) X) -> (Y) { T(r,c) = X(r,c)\n Y(r,c) = T(r,C-1-c) where c in 0:C }", sizes,
      {{"X", ramps(1, 600)}}, schedule, reversed);
  expect_result(
      "def f(float(R,C) X) -> (Y) { T(r,c) = X(r,c)\n U(r,c) = T(r,0) where c in 0:C\n"
      " Y(r,c) = T(r,c) - U(r,c) }",
      sizes, {{"X", ramps(1, 600)}}, "U: compute_at Y c\n" + schedule, ramps(2, 600, 0));
}

}  // namespace
}  // namespace strop
