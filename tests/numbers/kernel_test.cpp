#include <gmock/gmock.h>

#include <array>
#include <cmath>
#include <random>

#include "core/compile/kernel.h"
#include "core/target/host.h"
#include "search/space/sketch.h"
#include "tests/export/export_fixture.h"
#include "tests/kernels.h"
#include "tests/numbers/every_way.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Calls `check` with the results of the default schedule on each instruction set that runs here.
void run_everywhere(const Program& program, const NamedArrays& inputs,
                    const std::function<void(const NamedArrays&)>& check) {
  if (tests_gpu()) return check(run_on_gpu(program, inputs));
  for (const Isa& isa : all_isas()) {
    if (!host_runs(isa)) continue;
    SCOPED_TRACE(isa.name);
    const Target target = parse_target("cpu:" + std::string(isa.name), 1);
    const Steps steps = default_schedule(program, target);
    check(run_object(compile_object(program, steps, target), program, inputs));
  }
}

/// Whole numbers from -128 to 127.
Array random_matrix(Type type, int64_t rows, int64_t columns) {
  std::mt19937 random(rows);
  Array matrix(type, {rows, columns});
  for (int64_t i = 0; i < matrix.size(); ++i) {
    matrix.set_integer(i, static_cast<int64_t>(random() % 256) - 128);
  }
  return matrix;
}

void check_matmul(const std::string& narrow, const std::string& wide) {
  constexpr int64_t kM = 7;
  constexpr int64_t kK = 67;
  constexpr int64_t kN = 37;
  const Program program = kernel(fmt::format("def f({0}(M,K) A, {0}(K,N) B) -> (C) "
                                             "{{ C(m,n) +=! {1}(A(m,k)) * {1}(B(k,n)) }}",
                                             narrow, wide),
                                 {{"M", kM}, {"K", kK}, {"N", kN}});
  const Array a = random_matrix(type_of(narrow), kM, kK);
  const Array b = random_matrix(type_of(narrow), kK, kN);
  run_everywhere(program, {{"A", a}, {"B", b}}, [&](const NamedArrays& results) {
    for (int64_t at = 0; at < kM * kN; ++at) {
      Exact sum = 0;
      for (int64_t k = 0; k < kK; ++k) {
        sum += element_of(a, (at / kN * kK) + k) * element_of(b, (k * kN) + (at % kN));
      }
      ASSERT_EQ(element_of(results.at("C"), at), sum) << at;
    }
  });
}

TEST(WiderAccumulators, HoldWhatInt8CouldNot) { check_matmul("int8", "int32"); }
TEST(WiderAccumulators, HoldWhatFloat16CouldNot) { check_matmul("float16", "float32"); }
TEST(WiderAccumulators, HoldWhatBFloat16CouldNot) { check_matmul("bfloat16", "float32"); }

TEST(OddWidths, WrapInSumsAndBoundMaxima) {
  const Program program = kernel("def f(fixed7_2(100) X) -> (s, m) { s +=! X(i); m max=! X(i) }");
  run_everywhere(program, {{"X", array_of("fixed7_2", std::vector<Exact>(100, -1.25))}},
                 [](const NamedArrays& results) {
                   EXPECT_EQ(element_of(results.at("s"), 0), -125 + (4 * 32));
                   EXPECT_EQ(element_of(results.at("m"), 0), -1.25);
                 });
}

TEST(OddWidths, LoseTheirSpareBitsInATranspose) {
  const Program program = kernel("def f(uint5(64,64) X) -> (Y) { Y(i,j) = X(j,i) }");
  Array x(type_of("uint5"), {64, 64});
  std::fill_n(x.data(), x.size_bytes(), std::byte{0xE3});
  const Target target = parse_target("cpu", 1);
  const std::string object = compile_object(program, steps_of("Y: vectorize j"), target);
  EXPECT_EQ(element_of(run_object(object, program, {{"X", x}}).at("Y"), 0), 3);
}

TEST(WideValues, TakeFloatsWithSaturation) {
  Program program = kernel("def f(double(8) X) -> (Y) { Y(i) = X(i) }");
  const Expr x = program.stages[0].values[0];
  const Array input =
      array_of("float64", {0x1.8p70, -0x1.000000001p65, -2.7, 1e300, -INFINITY, NAN, 0x1p64, 0.1});
  const std::pair<std::string, std::vector<Exact>> cases[] = {
      {"fixed100_2", {0x1.8p70, -0x1.000000001p65, -2.5, 0x1p97, -0x1p97, 0, 0x1p64, 0}},
      {"uint128", {0x1.8p70, 0, 0, 0x1p128, 0, 0, 0x1p64, 0}},
      {"ufixed128_128", {1, 0, 0, 1, 0, 0, 1, 0.1}}};
  for (const auto& [type, expected] : cases) {
    program.stages[0].values = {cast(Type::float64(), cast(type_of(type), x))};
    const auto check = [&](const NamedArrays& results) {
      for (int i = 0; i < 8; ++i) EXPECT_EQ(element_of(results.at("Y"), i), expected[i]) << type;
    };
    run_everywhere(program, {{"X", input}}, check);
    check(interpret(program, {}, {{"X", input}}));
  }
}

Estimate estimate_of(const std::string& type, const std::string& statement,
                     const std::vector<Exact>& values) {
  const Program program =
      kernel(fmt::format("def f({}({}) X) -> (y) {{ {} }}", type, values.size(), statement));
  const NamedArrays inputs{{"X", array_of(type, values)}};
  return Interpreter(program, {}, inputs).element(program.parameters.back().tensor(), 0);
}

TEST(ShortFloatBounds, AreAboutOneRounding) {
  EXPECT_NEAR(estimate_of("float16", "y = X(0) + X(1)", {1, 0x1p-12}).error, 0x1p-11, 0x1p-20);
  EXPECT_NEAR(estimate_of("bfloat16", "y = X(0) + X(1)", {1, 0x1p-12}).error, 0x1p-8, 0x1p-18);
  EXPECT_LT(estimate_of("float16", "y = X(0) * X(1)", {0x1p-20, 0.3}).error, 0x1p-24);
  EXPECT_TRUE(estimate_of("float16", "y = X(0) + X(0)", {0x1p-24}).is_exact());
  EXPECT_TRUE(estimate_of("float32", "y = float16(X(0))", {0.1}).is_exact());
}

TEST(ShortFloatBounds, KnowOfOverflow) {
  const Estimate sum = estimate_of("float16", "y = X(0) + X(0)", {40000});
  EXPECT_TRUE(std::isinf(sum.real) && sum.is_exact());
  EXPECT_FALSE(estimate_of("float16", "y +=! X(i)", {40000, 40000, -40000}).is_bounded());
}

TEST(ShortFloatBounds, AdmitASumThatStalls) {
  // One at a time, ones add up to 2048 in float16 and to 256 in bfloat16, and no further.
  for (const auto& [type, stall] : {std::pair("float16", 2048.0), std::pair("bfloat16", 256.0)}) {
    const Estimate sum = estimate_of(type, "y +=! X(i)", std::vector<Exact>(3000, 1));
    EXPECT_TRUE(admits(type_of(type), sum, {.real = stall})) << type;
    EXPECT_TRUE(estimate_of(type, "y +=! X(i)", std::vector<Exact>(200, 1)).is_exact()) << type;
  }
}

TEST(FixedPointBounds, AreWholeStepsDownstreamOfAFloat) {
  // The quotient is 1, give or take its rounding, so the cast may fall short by a step.
  const std::vector<Exact> three{3};
  EXPECT_EQ(estimate_of("float32", "y = fixed16_8(X(0) / 3)", three).error, 0x1p-8);
  EXPECT_EQ(estimate_of("float32", "y = fixed16_2(fixed16_8(X(0) / 3))", three).error, 0.25);
  EXPECT_EQ(estimate_of("float32", "y = fixed16_8(X(0) / 3) / fixed4_2(0.25)", three).error,
            0x1p-6);
}

TEST(ShortFloats, NeedOnlyLibmForARemainder) {
  const Program program = kernel("def f(float16 a, float16 b) -> (y) { y = a % b }");
  for (const Isa& isa : all_isas()) {
    const Target target = parse_target("cpu:" + std::string(isa.name), 1);
    EXPECT_THAT(undefined_symbols(compile_object(program, {}, target)), ElementsAre("fmodf"));
  }
}

using NumberExport = ExportTest;

#ifdef __x86_64__
TEST_F(NumberExport, NeedsNoHelperOnBaselineX86) {
  const Program program = program_of(R"(
      def f(double(N) D, fixed64_32(N) A, float16 h, fixed12_4 x) -> (H, F, P, Q) {
        H(i) = float16(D(i)) * h
        F(i) = float(H(i)) + float(bfloat16(A(i)))
        P(i) = fixed64_32(A(i) * A(i))
        Q(i) = double(A(i) * x / A(i))
      })");
  const Steps steps = default_schedule(program, parse_target("cpu:sse2", 1));
  const SharedLibrary library = load({{.program = program, .fallback = steps}}, "cpu:sse2");

  const std::array<double, 2> d{1.5, -4e4};
  const std::array<int64_t, 2> a{int64_t{3} << 31, int64_t{-40000} << 32};
  std::array<uint16_t, 2> h{};
  std::array<float, 2> f{};
  std::array<int64_t, 2> p{};
  std::array<double, 2> q{};
  ASSERT_EQ(library.call("k_f", d.data(), a.data(), uint16_t{0x4000}, int16_t{-40}, h.data(),
                         f.data(), p.data(), q.data(), int64_t{2}),
            0);
  EXPECT_THAT(h, ElementsAre(0x4200, 0xFC00));
  EXPECT_THAT(f, ElementsAre(4.5F, -INFINITY));
  EXPECT_THAT(p, ElementsAre(int64_t{9} << 30, int64_t{1'600'000'000} << 32));
  EXPECT_THAT(q, ElementsAre(-2.5, -2.5));
}
#endif

TEST_F(NumberExport, SaysInItsHeaderWhatTheBitsMean) {
  export_as("k", {{.program = program_of("def f(bfloat16(N) X, fixed24_10 x, uint5 n) -> (Y) "
                                         "{ Y(i) = X(i) * x + n }")}});
  const std::string header = read_file(path("dist/include/k.h"));
  EXPECT_THAT(header, HasSubstr("const uint16_t * /* X(N), read, as the bits of bfloat16 */"));
  EXPECT_THAT(header, HasSubstr("int32_t /* x, as fixed24_10 times 2^10 */"));
  EXPECT_THAT(header, HasSubstr("uint8_t /* n, as uint5 */"));
}

}  // namespace
}  // namespace strop
