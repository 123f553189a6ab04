#include <gmock/gmock.h>

#include <random>
#include <sstream>

#include "core/codegen/llvm/emit.h"
#include "core/interp/functions.h"
#include "core/lower/lower.h"
#include "tests/math/subjects.h"

namespace strop {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::IsNan;
using testing::Not;

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();

/// The special values, then others of every size in no order, so that vectors hold a mixture.
template <typename Real>
Inputs<Real> mixed_inputs(int arity) {
  Inputs<Real> inputs = special_inputs<Real>(arity);
  std::mt19937 bits(1);
  const auto random = [&] {
    const Real mantissa = std::uniform_real_distribution<Real>(-1, 1)(bits);
    const int reach = bits() % 4 == 0 ? 128 : 8;
    return std::ldexp(mantissa, std::uniform_int_distribution(-reach, reach)(bits));
  };
  for (int i = 0; i < 3001; ++i) {
    const Real first = random();
    inputs.add(first, random());
  }
  return inputs;
}

std::vector<float> results_of(const std::string& expression, const Target& target,
                              const std::vector<float>& values) {
  return Map<float>(expression, target)({values, values});
}

template <typename Real>
void expect_like_reference(const Subject& subject) {
  const Inputs<Real> inputs = mixed_inputs<Real>(subject.arity);
  // C leaves open which of two zeros is the greater.
  const bool any_zero_will_do = subject.name == "fmax" || subject.name == "fmin";
  for (const Target& target : runnable_targets()) {
    const auto results = Map<Real>(call_of(subject.name, subject.arity), target)(inputs);
    for (size_t i = 0; i < results.size(); ++i) {
      const Real a = inputs.a[i];
      const Real b = inputs.b[i];
      const double exact = subject.reference(a, b);
      if (any_zero_will_do && a == 0 && b == 0 && results[i] == 0) continue;
      ASSERT_LE(ulps_between(results[i], exact), subject.ulps)
          << target.name() << " gives " << results[i] << " at (" << a << ", " << b << ")";
    }
  }
}

using InlineFunction = testing::TestWithParam<Subject>;

TEST_P(InlineFunction, TreatsSpecialValuesAsCDoes) { expect_like_reference<float>(GetParam()); }
TEST_P(InlineFunction, WorksInFloat64) { expect_like_reference<double>(GetParam()); }

TEST_P(InlineFunction, GivesTheSameInScalarAndVectorCode) {
  const std::string call = call_of(GetParam().name, GetParam().arity);
  const Inputs<float> inputs = mixed_inputs<float>(GetParam().arity);
  for (const Target& target : runnable_targets()) {
    const std::vector<float> vectors = Map<float>(call, target)(inputs);
    const std::vector<float> scalars = Map<float>(call, target, {})(inputs);
    for (size_t i = 0; i < vectors.size(); ++i) {
      ASSERT_EQ(ulps_between(vectors[i], scalars[i]), 0)
          << target.name() << " at (" << inputs.a[i] << ", " << inputs.b[i] << ")";
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Math, InlineFunction, testing::ValuesIn(inline_subjects()), name_of);

TEST(Math, SigmoidAndTanhSaturateAtTheExtremes) {
  const std::vector<float> x{-kInfinity, -200, 0, 200, kInfinity, kNan};
  for (const Target& target : runnable_targets()) {
    EXPECT_THAT(results_of("sigmoid(A(i))", target, x), ElementsAre(0, 0, 0.5, 1, 1, IsNan()));
    EXPECT_THAT(results_of("tanh(A(i))", target, x), ElementsAre(-1, -1, 0, 1, 1, IsNan()));
    EXPECT_THAT(results_of("erf(A(i))", target, x), ElementsAre(-1, -1, 0, 1, 1, IsNan()));
  }
}

TEST(Math, FamiliarValuesAreExact) {
  for (const Target& target : runnable_targets()) {
    const auto of = [&](const std::string& call, const std::vector<float>& values) {
      return results_of(call, target, values);
    };
    EXPECT_THAT(of("exp(A(i)) + cos(A(i))", {0}), ElementsAre(2));
    EXPECT_THAT(of("exp2(A(i))", {-149, -1, 10, 127}), ElementsAre(0x1p-149, 0.5, 1024, 0x1p127));
    EXPECT_THAT(of("log2(A(i))", {0x1p-149, 0.5, 1024, 0x1p127}), ElementsAre(-149, -1, 10, 127));
    EXPECT_THAT(of("exp10(A(i))", {0, 1, 3, 10}), ElementsAre(1, 10, 1000, 1e10));
    EXPECT_THAT(of("log10(A(i))", {1, 10, 1000, 1e10}), ElementsAre(0, 1, 3, 10));
    EXPECT_THAT(of("pow(A(i), B(i))", {-2, 1, 3, 5, 7}), ElementsAre(0.25, 1, 27, 3125, 823543));
    EXPECT_THAT(of("pow(A(i), 0.5)", {4, 81, 1e10}), ElementsAre(2, 9, 1e5));
  }
}

// LLVM works the first term out while compiling, and must round as the instructions do.
TEST(Math, AConstantArgumentGivesTheSameAsData) {
  for (const Target& target : runnable_targets()) {
    for (const char* name : {"exp", "log", "tanh", "erf", "sin"}) {
      for (const float x : {0.8125F, 1.375F, 100000.5F}) {
        const std::string same = fmt::format("float({0}(float({1})) == {0}(A(i)))", name, x);
        EXPECT_THAT(results_of(same, target, {x}), ElementsAre(1)) << same;
      }
    }
  }
}

std::string assembly(const std::string& expression, const Isa& isa) {
  const Target target{isa, Caches{}, 1};
  return emit_kernel(lower(map_program(expression, "float"), vector_steps(), target), target,
                     "kernel", CodeFormat::Assembly);
}

/// The symbols that the assembly calls or jumps to, less its own.
std::vector<std::string> callees(const std::string& text) {
  std::vector<std::string> names;
  std::istringstream words(text);
  for (std::string word, next; words >> word;) {
    const bool transfers = word == "callq" || word == "jmp" || word == "bl" || word == "b";
    if (transfers && words >> next && !next.starts_with(".L") && !next.starts_with("f.loops")) {
      names.push_back(next);
    }
  }
  return names;
}

TEST(MathAssembly, CallsNothingOnAnyInstructionSet) {
  std::string sum = "0";
  for (const Subject& subject : inline_subjects()) {
    sum += " + " + call_of(subject.name, subject.arity);
  }
  for (const Isa& isa : all_isas()) {
    EXPECT_THAT(callees(assembly(sum, isa)), testing::IsEmpty()) << isa.name;
    EXPECT_THAT(callees(assembly("cbrt(A(i))", isa)), Not(testing::IsEmpty())) << isa.name;
  }
}

TEST(MathAssembly, ASquareOrACubeIsOnlyProducts) {
  const Isa isa = parse_target("cpu:avx2", 1).isa;
  EXPECT_THAT(assembly("pow(A(i), 2) + pow(B(i), 3)", isa), Not(ContainsRegex("vdivpd")));
  EXPECT_THAT(assembly("pow(A(i), 2.5)", isa), ContainsRegex("vdivpd"));
}

template <typename Real>
void expect_admitted(const Builtin& builtin, Type type) {
  const Inputs<Real> inputs = mixed_inputs<Real>(builtin.arity);
  for (const Target& target : runnable_targets()) {
    const auto results = Map<Real>(call_of(builtin.name, builtin.arity), target, {})(inputs);
    for (size_t i = 0; i < results.size(); ++i) {
      const Estimate a{.real = inputs.a[i]};
      const std::array arguments{a, Estimate{.real = inputs.b[i]}, a};
      const Estimate expected =
          interp::apply(builtin, type, std::span(arguments).first(builtin.arity));
      ASSERT_TRUE(admits(type, expected, {.real = results[i]}))
          << builtin.name << "(" << a.real << ", " << inputs.b[i] << ") is " << results[i] << " on "
          << target.name() << ", not " << expected.real << " within " << expected.error;
    }
  }
}

TEST(InterpretersBound, AdmitsEitherSignOfANan) {
  const std::array arguments{Estimate{.real = 2}, Estimate{.real = kNan}};
  const Estimate result = interp::apply(*find_builtin("copysign"), Type::float32(), arguments);
  EXPECT_TRUE(admits(Type::float32(), result, {.real = 2}));
  EXPECT_TRUE(admits(Type::float32(), result, {.real = -2}));
}

TEST(InterpretersBound, AdmitsWhatEveryBuiltInComputes) {
  for (const Builtin& builtin : builtins()) {
    expect_admitted<float>(builtin, Type::float32());
    expect_admitted<double>(builtin, Type::float64());
  }
}

}  // namespace
}  // namespace strop
