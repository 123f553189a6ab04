// Runs one library on several processors: this one, and those that QEMU emulates.

#include <fmt/core.h>

#include "core/ir/constant_inputs.h"
#include "core/target/family.h"
#include "core/target/host.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Checks the answers, and prints the sums that tell which code ran, or a code that was returned.
constexpr const char* kCaller = R"(
  #include <stdio.h>
  #include <stdlib.h>
  #include "k.h"
  #define CHECK(claim) if (!(claim)) return printf("not so: %s", #claim), 0
  #define CALL(call) if ((code = call) != 0) return printf("code %d", code), 0
  enum { M = 5, K = 30, N = 37 };

  int main(void) {
    int code;
    setenv("STROP_MAX_ISA", "sse2", 1); /* Too late: the library has chosen. */
    static float a[M][K], b[K][N], c[M][N];
    for (int k = 0; k < K; ++k) {
      for (int m = 0; m < M; ++m) a[m][k] = m + 1;
      for (int n = 0; n < N; ++n) b[k][n] = n + k;
    }
    k_matmul_weights *weights;
    k_set_threads(2);
    CALL(k_matmul_pack(*b, K, N, &weights));
    CALL(k_matmul_packed(weights, *a, *c, M, K, N));
    k_matmul_free(weights);
    for (int i = 0; i < M * N; ++i) CHECK(c[i / N][i % N] == (i / N + 1) * (i % N * K + 435));

    const double reals[] = {1.5, -65520};
    const int64_t wide[] = {INT64_C(70000) << 32, -(INT64_C(3) << 31)};
    const int64_t factors[] = {INT64_C(5) << 30, INT64_C(7) << 32};
    uint16_t halves[2], brains[2];
    int64_t products[2];
    CALL(k_narrow(reals, wide, factors, halves, brains, products, 2));
    CHECK(halves[0] == 0x3E00 && halves[1] == 0xFC00 && brains[0] == 0x3FC0 && brains[1] == 0xFF80);
    CHECK(products[0] == INT64_C(87500) << 32 && products[1] == -(INT64_C(21) << 31));

    const float terms[3][12] = {{0x1p24, 1, 1, 1, 1, -0x1p24, 1, 1, 1, 1, 1, 1}};
    for (int rows = 1; rows <= 3; ++rows) {
      float sums[3];
      CALL(k_sum(*terms, sums, rows, 12));
      printf("%g;", sums[0]);
    }
  })";

Isa isa_named(const std::string& name) { return parse_target("cpu:" + name, 1).isa; }

/// The order of a row's terms decides how their sum rounds: in turn it is 6, by fours 7, by
/// fives 10.
Steps sum_by(int stride) {
  return steps_of(fmt::format("S: split i by {} into io ii\nS: reorder ii io", stride));
}

LibraryKernel sum() {
  return {.program = program_of("def sum(float(R,N) X) -> (S) { S(r) +=! X(r,i) }")};
}

/// `kCaller`'s kernels but the sum, with one schedule for all these instruction sets.
std::vector<LibraryKernel> common_kernels(const std::vector<std::string>& other_isas) {
  // Most compilers call helpers of their own library for these conversions and products.
  const Program narrow = program_of(R"(
      def narrow(double(N) X, fixed64_32(N) A, fixed64_32(N) B) -> (H, G, P) {
        H(i) = float16(X(i))
        G(i) = bfloat16(float(H(i)))
        P(i) = fixed64_32(A(i) * B(i))
      })");
  std::vector<LibraryKernel> kernels{
      {.program = narrow},
      {.program = with_constant_inputs(parallel_matmul().program, {"B"}),
       .fallback = steps_of("C: split n by 16 into no n\nC: reorder no m k n\nC: vectorize n\n"
                            "C: parallel no\nC: layout B")}};
  for (LibraryKernel& kernel : kernels) {
    for (const std::string& name : other_isas) {
      kernel.other_cpus.push_back({.isa = isa_named(name), .fallback = kernel.fallback});
    }
  }
  return kernels;
}

class Processors : public ExportTest {
 protected:
  /// Makes the programs `shared` and `static`, which bind every symbol as they start.
  void build_callers(const std::string& compiler) const {
    write_file(path("main.c"), kCaller);
    shell(compiler + " -c main.c -Idist/include");
    shell(compiler + " main.o -o shared -Ldist/lib -lk -Wl,-rpath,dist/lib,-z,now");
    shell(compiler + " main.o -o static dist/lib/libk.a -lm -Wl,-z,now");
  }

  /// QEMU warns of each feature that it lacks.
  void expect_output(const std::string& prefix, const std::string& expected) const {
    for (const char* program : {"shared", "static"}) {
      EXPECT_EQ(shell(fmt::format("{} ./{} 2>warnings", prefix, program)), expected)
          << prefix << ' ' << program;
    }
  }
};

#ifdef __x86_64__
TEST_F(Processors, EachTakesTheWidestCodeThatItRuns) {
  // Two rows were tuned for AVX2, which AVX-512 borrows, and three for SSE2, which none does.
  const auto rows = [](int64_t count) { return Sizes{{"R", count}, {"N", 12}}; };
  LibraryKernel telling = sum();
  telling.fallback = sum_by(4);
  telling.other_cpus = {{isa_named("avx2"), {{rows(2), 1, {}}}, sum_by(5)},
                        {isa_named("sse2"), {{rows(3), 1, sum_by(4)}}, {}}};
  telling.open_variants = {{rows(3), sum_by(5), rows(3)}};
  const std::string avx512 = "7;6;10;";
  const std::string avx2 = "10;6;10;";
  const std::string sse2 = "6;6;7;";
  std::vector<LibraryKernel> kernels = common_kernels({"avx2", "sse2"});
  kernels.push_back(telling);
  export_as("k", kernels, "cpu:avx512");
  build_callers(STROP_CC);

  for (const char* model : {"qemu64", "Nehalem", "SandyBridge", "Haswell,-fma", "Haswell,-bmi2",
                            "Haswell,-f16c", "Haswell,-xsave"}) {
    expect_output(fmt::format("qemu-x86_64 -cpu {}", model), sse2);
  }
  for (const char* model : {"Haswell", "EPYC"}) {
    expect_output(fmt::format("qemu-x86_64 -cpu {}", model), avx2);
  }
  expect_output("STROP_MAX_ISA=avx512 qemu-x86_64 -cpu Nehalem", sse2);

  const std::string up_to_avx2 = host_runs(isa_named("avx2")) ? avx2 : sse2;
  const std::string native = host_runs(isa_named("avx512")) ? avx512 : up_to_avx2;
  for (const char* cap : {"", "avx512", "avx", "avx22"}) {
    expect_output(fmt::format("STROP_MAX_ISA={}", cap), native);
  }
  expect_output("STROP_MAX_ISA=avx2+vnni", up_to_avx2);
  expect_output("STROP_MAX_ISA=cpu:sse2", sse2);
}

TEST_F(Processors, TheHeaderListsOnceEachShapeThatAnyWasTunedFor) {
  const TunedVariant two{{{"R", 2}, {"N", 12}}, 1, {}};
  const TunedVariant three{{{"R", 3}, {"N", 12}}, 1, {}};
  LibraryKernel kernel = sum();
  kernel.other_cpus = {{isa_named("avx2"), {two}, {}}, {isa_named("sse2"), {two, three}, {}}};
  export_as("k", {kernel}, "cpu:avx512");
  EXPECT_EQ(shell("grep 'Tuned for' dist/include/k.h"),
            " * Tuned for R=2, N=12, 1 thread.\n * Tuned for R=3, N=12, 1 thread.\n");
}

TEST_F(Processors, OneBelowAllTheCodeGetsAnErrorAndNoFault) {
  std::vector<LibraryKernel> kernels = common_kernels({});
  kernels.push_back(sum());
  export_as("k", kernels, "cpu:avx2");
  build_callers(STROP_CC);
  expect_output("qemu-x86_64 -cpu qemu64", "code 5");
  expect_output("qemu-x86_64 -cpu Haswell", "6;6;6;");
}

TEST_F(Processors, AArch64NeedsNoToolchainToExportFor) {
  std::vector<LibraryKernel> kernels = common_kernels({});
  kernels.push_back(sum());
  export_as("k", kernels, "cpu:neon");
  EXPECT_EQ(shell("readelf -d dist/lib/libk.so | sed -n 's/.*NEEDED.*\\[//p' | grep -v libm.so.6"),
            "libc.so.6]\n");
  build_callers(STROP_CROSS_CC);
  expect_output(STROP_CROSS_RUN " -cpu cortex-a53", "6;6;6;");
}

TEST_F(Processors, CodeThatNoneCouldReachIsRefused) {
  const auto build = [](const char* first, const char* second) {
    LibraryKernel kernel = sum();
    kernel.other_cpus = {{isa_named(second)}};
    return [=] { build_library({"k", isa_named(first), {kernel}}); };
  };
  EXPECT_THAT(build("sse2", "avx2"), ThrowsMessage<InputError>(HasSubstr("none would run it")));
  EXPECT_THAT(build("avx2", "neon"), ThrowsMessage<InputError>(HasSubstr("cannot hold")));
}
#endif

TEST(InstructionSets, IncludeOnlyWhatAllTheirProcessorsHave) {
  const auto has = [](const char* outer, const char* inner) {
    return includes(isa_named(outer), isa_named(inner));
  };
  EXPECT_TRUE(has("avx512+vnni", "avx2"));
  EXPECT_TRUE(has("neon+dot", "neon"));
  EXPECT_FALSE(has("avx512+vnni", "avx2+vnni"));
  EXPECT_FALSE(has("avx2", "avx512"));
  EXPECT_FALSE(has("avx2", "neon"));
}

}  // namespace
}  // namespace strop
