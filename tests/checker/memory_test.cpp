#include <algorithm>
#include <cstdint>
#include <limits>

#include "core/runtime/abi.h"
#include "core/support/error.h"
#include "tests/checker/candidates.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int64_t kLength = 100;

/// Doubles the elements [begin, end).
KernelCall doubling(int64_t begin, int64_t end) {
  return candidate([=](const Call& call) {
    for (int64_t i = begin; i < end; ++i) call.tensor(1)[i] = 2 * call.tensor(0)[i];
  });
}

/// A right answer, and then some mischief.
template <typename Mischief>
KernelCall doubling_then(Mischief mischief) {
  return candidate([=](const Call& call) {
    doubling(0, kLength)(call.pointers, call.sizes);
    mischief(call);
  });
}

class Doubling : public testing::Test {
 protected:
  Program program = parse("def f(float(N) X) -> (Y) { Y(i) = 2 * X(i) }");
  Checker checker{program, {{"N", kLength}}};
};

TEST_F(Doubling, OneCandidatesOutputDoesNotHideTheNextOnesFault) {
  EXPECT_THAT(checker.check(doubling(0, kLength)), passes());
  EXPECT_THAT(checker.check(doubling(0, kLength - 8)), fails_with("Y[92] was not written"));
  EXPECT_THAT(checker.check(doubling(0, 0)), fails_with("Y[0] was not written"));
  EXPECT_THAT(checker.check(doubling(0, kLength), Rigor::Thorough), passes());
}

TEST_F(Doubling, CatchesAWritePastEitherEnd) {
  EXPECT_THAT(checker.check(doubling(0, kLength + 1)),
              fails_with("past the end of `Y`, at offset 100"));
  EXPECT_THAT(checker.check(doubling(-1, kLength)),
              fails_with("before the start of `Y`, at offset -1"));
  EXPECT_THAT(checker.check(doubling(0, kLength)), passes());
}

TEST_F(Doubling, CatchesAGuardThatIsCopiedOrAddedTo) {
  const auto copy = [](const Call& call) { call.tensor(1)[kLength] = call.tensor(0)[kLength]; };
  const auto add = [](const Call& call) { call.tensor(1)[kLength + 15] += 1; };
  EXPECT_THAT(checker.check(doubling_then(copy)), fails_with("past the end of `Y`"));
  EXPECT_THAT(checker.check(doubling_then(add)), fails_with("past the end of `Y`, at offset 115"));
}

TEST_F(Doubling, CatchesAStrayReadEvenTimesZero) {
  const auto read = [](const Call& call) { call.tensor(1)[3] += 0 * call.tensor(0)[kLength]; };
  EXPECT_THAT(checker.check(doubling_then(read)), fails_with("Y[3] is nan"));
}

TEST_F(Doubling, CatchesAModifiedInput) {
  EXPECT_THAT(checker.check(doubling_then([](const Call& call) { call.tensor(0)[7] = 0; })),
              fails_with("modified the input `X`, at offset 7"));
  EXPECT_NE(static_cast<float*>(checker.timing_arguments().pointers()[0])[7], 0);
}

TEST_F(Doubling, FindsTheFirstFaultInAnyPartOfALargeTensor) {
  constexpr int64_t kLarge = 1'000'003;
  Checker large(program, {{"N", kLarge}});
  EXPECT_THAT(large.check(doubling(0, kLarge)), passes());
  EXPECT_THAT(large.check(doubling(0, kLarge - 1)), fails_with("Y[1000002] was not written"));
  EXPECT_THAT(large.check(doubling(0, 131'072)), fails_with("Y[131072] was not written"));
  const auto meddle = [](const Call& call) { call.tensor(0)[kLarge - 1] = 0; };
  EXPECT_THAT(large.check(candidate(meddle)), fails_with("input `X`, at offset 1000002"));
}

TEST_F(Doubling, ReportsAFailingStatus) {
  EXPECT_THAT(checker.check([](auto, auto) { return int{STROP_OUT_OF_MEMORY}; }),
              fails_with("returned the status 4"));
}

TEST_F(Doubling, OnlyFinalistsMeetUnalignedBuffers) {
  const KernelCall needs_alignment = doubling_then([](const Call& call) {
    if (reinterpret_cast<uintptr_t>(call.pointers[0]) % 64 != 0) call.tensor(1)[0] = 0;
  });
  EXPECT_THAT(checker.check(needs_alignment), passes());
  EXPECT_THAT(checker.check(needs_alignment, Rigor::Thorough), fails_with("unaligned"));
}

TEST_F(Doubling, RunsASlowCandidateOnce) {
  EXPECT_EQ(checker.check(doubling(0, kLength)).calls, 2);
  EXPECT_EQ(checker.check(doubling(0, kLength), Rigor::Quick, -1).calls, 1);
}

TEST_F(Doubling, TimingBuffersAreAlignedAndBenignAfterAnyCheck) {
  checker.check(doubling_then([](const Call& call) { call.tensor(1)[0] = 0; }), Rigor::Thorough);
  const Arguments& arguments = checker.timing_arguments();
  EXPECT_THAT(arguments.sizes(), testing::ElementsAre(kLength));
  for (void* pointer : arguments.pointers()) {
    EXPECT_EQ(reinterpret_cast<uintptr_t>(pointer) % 64, 0);
  }
  const auto* x = static_cast<const float*>(arguments.pointers()[0]);
  EXPECT_TRUE(std::all_of(x, x + kLength, [](float value) { return value > 0.01 && value <= 1; }));
}

TEST_F(Doubling, RefusesGivenDataThatDoesNotFit) {
  const auto give = [&](const char* name, int64_t length) {
    return [=, this] {
      Checker(program, {{"N", kLength}}, {{name, Array(Type::float32(), {length})}});
    };
  };
  EXPECT_THAT(give("Z", kLength), ThrowsMessage<InputError>(HasSubstr("no input `Z`")));
  EXPECT_THAT(give("X", 3), ThrowsMessage<InputError>(HasSubstr("must be float32(100)")));
}

TEST_F(Doubling, ChecksAndTimesOnGivenData) {
  Array x(Type::float32(), {kLength});
  x.set_real(5, 1234);
  Checker with_data(program, {{"N", kLength}}, {{"X", x}});
  const auto clamp = [](const Call& call) {
    call.tensor(1)[5] = std::min(call.tensor(1)[5], 99.F);
  };
  EXPECT_THAT(with_data.check(doubling_then(clamp)),
              fails_with("on the given data, Y[5] is 99; expected 2468 with tolerance 0"));
  EXPECT_EQ(static_cast<float*>(with_data.timing_arguments().pointers()[0])[5], 1234);
}

TEST_F(Doubling, AcceptsEmptyTensors) {
  Checker empty(program, {{"N", 0}});
  EXPECT_THAT(empty.check(doubling(0, 0), Rigor::Thorough), passes());
  EXPECT_THAT(empty.check(doubling(0, 1)), fails_with("past the end"));
}

template <typename Element>
void expect_unwritten_element_caught(const std::string& type, int value) {
  Checker checker(parse(fmt::format("def f(float(N) X) -> (Y) {{ Y(i) = {}({}) where i in 0:N }}",
                                    type, value)),
                  {{"N", 9}});
  const auto fill = [=](int64_t count) {
    return candidate([=](const Call& call) {
      std::fill_n(call.tensor<Element>(1), count, static_cast<Element>(value));
    });
  };
  EXPECT_THAT(checker.check(fill(9)), passes()) << type << " " << value;
  EXPECT_THAT(checker.check(fill(8)), fails_with("Y[8] was not written")) << type << " " << value;
}

TEST(Poison, NeverEqualsTheRightValue) {
  for (int value = 0; value < 256; ++value)
    expect_unwritten_element_caught<uint8_t>("uint8", value);
  for (const int value : {0, 1}) {
    expect_unwritten_element_caught<bool>("bool", value);
    expect_unwritten_element_caught<int16_t>("int16", -value);
    expect_unwritten_element_caught<int64_t>("int64", -value);
    expect_unwritten_element_caught<double>("double", value);
  }
}

TEST(Poison, DoesNotPassForAnExpectedNan) {
  Checker checker(parse("def f(float(N) X) -> (Y) { Y(i) = sqrt(X(i) - 100) }"), {{"N", 4}});
  const auto fill = [](int64_t count) {
    return candidate([=](const Call& call) {
      std::fill_n(call.tensor(1), count, std::numeric_limits<float>::quiet_NaN());
    });
  };
  EXPECT_THAT(checker.check(fill(4)), passes());
  EXPECT_THAT(checker.check(fill(3)), fails_with("Y[3] was not written"));
}

TEST(InPlaceOutput, IsRestoredBeforeEveryCheckAndOnRequest) {
  Checker checker(parse("def f(float(N) X) -> (Y) { Y(i) += X(i) }"), {{"N", 10}});
  const auto adding = [](float times) {
    return candidate([=](const Call& call) {
      for (int i = 0; i < 10; ++i) call.tensor(1)[i] += times * call.tensor(0)[i];
    });
  };
  EXPECT_THAT(checker.check(adding(1), Rigor::Thorough), passes());
  EXPECT_THAT(checker.check(adding(2)), fails_with("Y[0]"));
  EXPECT_THAT(checker.check(adding(1)), passes());

  Arguments& arguments = checker.timing_arguments();
  EXPECT_TRUE(checker.is_repeatable());
  const auto* y = static_cast<const float*>(arguments.pointers()[1]);
  const float before = y[0];
  adding(1)(arguments.pointers(), arguments.sizes());
  EXPECT_NE(y[0], before);
  arguments.restore();
  EXPECT_EQ(y[0], before);
}

}  // namespace
}  // namespace strop
