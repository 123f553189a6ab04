// Builds the self-test of an export, and runs it on the library and on faulty ones.

#include <fmt/core.h>

#include "core/ir/constant_inputs.h"
#include "core/target/family.h"
#include "tests/export/export_fixture.h"

namespace strop {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::HasSubstr;

class SelfTest : public ExportTest {
 protected:
  /// What it prints, and then its exit status.
  std::string run(const std::string& arguments = "--check", const std::string& link = "") const {
    return shell(fmt::format(
        "{} -std=c99 -Wall -Wextra -pedantic -Werror dist/test/k_test.c {} dist/lib/libk.a -lm && "
        "{{ ./a.out {}; echo $?; }}",
        STROP_CC, link, arguments));
  }

  /// Runs it on a `k_matmul` that does this after the real one.
  std::string run_with_fault(const std::string& fault) const {
    write_file(path("fault.c"), R"(
      #include <stdint.h>
      typedef int Matmul(const float*, const float*, float*, int64_t, int64_t, int64_t);
      Matmul __real_k_matmul;
      int __wrap_k_matmul(const float* a, const float* b, float* c, int64_t m, int64_t k, int64_t n) {
        const float before = c[m * n / 2];
        int status = __real_k_matmul(a, b, c, m, k, n);
        (void)before;)" + fault + "; return status; }\n");
    return run("--check", "fault.c -Wl,--wrap=k_matmul");
  }
};

TEST_F(SelfTest, ChecksAndTimesTunedShapesTheirNeighboursAndPackedWeights) {
  LibraryKernel packed = parallel_matmul();
  packed.program = with_constant_inputs(packed.program, {"B"});
  packed.open_variants = {{{{"K", 3}, {"N", 5}}, {}, packed.variants[0].sizes}};
  export_as("k", {parallel_matmul(), packed});
  EXPECT_THAT(run("--threads 1"),
              AllOf(ContainsRegex("k_matmul M=4,K=3,N=5: right, in [0-9.]+ [um]s "
                                  "\\(tuned: 250 ms on 2 threads\\)\n"),
                    ContainsRegex("k_matmul M=37,K=35,N=33: right, in [0-9.]+ [um]s\n"),
                    HasSubstr("k_matmul_packed M=5,K=3,N=5: right"),
                    EndsWith("5 right, 0 failed, 0 unchecked\n0\n")));
  EXPECT_THAT(run("--threads none"), AllOf(HasSubstr("usage:"), EndsWith("\n2\n")));
}

TEST_F(SelfTest, KnowsEveryKindOfElementAndOfData) {
  std::vector<LibraryKernel> kernels;
  for (const char* source : {
           "def halves(float16 a, float16(N) X) -> (Y) { Y(i) = a * X(i) }",
           "def brains(bfloat16(N) X) -> (Y) { Y(i) = X(i) * X(i) }",
           "def fixed(fixed24_10(N) X, int8 b) -> (Y) { Y(i) = X(i) * b }",
           R"(def wide(int64(N) X, uint64(N) U) -> (Y, V) {
                Y(i) = X(i) * 4611686018427387905
                V(i) = U(i) * U(i)
              })",
           "def less(double(N) X, bool on) -> (Y) { Y(i) = on && X(i) < 0.5 }",
           "def logs(float(N) X) -> (Y) { Y(i) = log(X(i)) / (X(i) - 1) }",
           "def folds(float(M,N) X) -> (float(M) Y) { Y(i) += X(i,j) }",
           "def pick(float(V,D) T, int32(N) I) -> (Y) { Y(n,d) = T(I(n),d) }",
           "def head(float(N) X) -> (Y) { Y(i) = X(i) where i in 0:100 }",
           "def filler(uint8(3) X) -> (Y) { Y(i) = uint8(165) where i in 0:3 }",
       }) {
    kernels.push_back({program_of(source)});
  }
  export_as("k", kernels);
  EXPECT_THAT(run(), EndsWith("10 right, 0 failed, 0 unchecked\n0\n"));
}

TEST_F(SelfTest, FailsOnEachKindOfFault) {
  export_as("k", {parallel_matmul()});
  for (const auto& [fault, report] : {
           std::pair("c[m * n - 1] -= a[m * k - 1] * b[k * n - 1]", "on small integers, C[19] is"),
           {"c[0] *= 1.001f", "C[0] is"},
           {"if (m > 4) c[m * n / 2] = before", "C[610] was not written"},
           {"c[m * n] = 0", "it wrote outside C"},
           {"status = 3", "would read out of bounds"},
       }) {
    EXPECT_THAT(run_with_fault(fault), AllOf(HasSubstr(report), EndsWith(" 0 unchecked\n1\n")));
  }
}

TEST_F(SelfTest, DoesNotPassWhereItCanCheckNothing) {
  export_as("k", {parallel_matmul()});
  EXPECT_THAT(run_with_fault("status = 5"), AllOf(HasSubstr("unchecked: this processor lacks"),
                                                  EndsWith("0 right, 0 failed, 2 unchecked\n2\n")));
}

TEST_F(SelfTest, SaysSoWhereItCannotMakeUpData) {
  export_as("k",
            {{program_of("def f(float(V) T, int32(N) I) -> (Y) { Y(n) = T(I(n) * I(n) + 99) }")}});
  EXPECT_THAT(run(), AllOf(HasSubstr("no valid data"), EndsWith("\n2\n")));
}

TEST_F(SelfTest, IsRunByTheExportOnTheCodeOfEachInstructionSet) {
  const Isa host = parse_target("cpu", 1).isa;
  const auto export_sum = [&](const char* sum, const char* folder) {
    LibraryKernel kernel{program_of(fmt::format("def f(float(N) X) -> (Y) {{ Y(i) = {} }}", sum))};
    if (host.name != baseline_of(host).name) kernel.other_cpus = {{baseline_of(host)}};
    const Verification checks = export_library({"k", host, {kernel}}, path(folder), "").checks;
    EXPECT_EQ(checks.right, 1 + kernel.other_cpus.size());
    EXPECT_TRUE(checks.unchecked.empty());
  };
  export_sum("X(i) + 1", "dist");
  export_sum("X(i) + 2", "other");
  EXPECT_THAT([&] { verify_library(path("dist/manifest.json"), path("other/lib/libk.so"), ""); },
              testing::ThrowsMessage<Error>(
                  AllOf(HasSubstr("k_f N=37 for cpu:"), HasSubstr("on small integers, Y[0] is"))));
}

TEST_F(SelfTest, IsNotRunByTheExportOfAnotherArchitecture) {
  const bool is_arm = parse_target("cpu", 1).isa.name == "neon";
  const Verification checks =
      export_as("k", {parallel_matmul()}, is_arm ? "cpu:sse2" : "cpu:neon").checks;
  EXPECT_EQ(checks.right, 0);
  ASSERT_EQ(checks.unchecked.size(), 1);
  EXPECT_EQ(checks.unchecked[0].reason, "this processor does not run that code");
}

TEST_F(SelfTest, ShrinksALargeShapeThatWasNeverTimed) {
  LibraryKernel kernel = parallel_matmul();
  kernel.open_variants = {{{{"K", 3}}, {}, {{"M", 16384}, {"K", 3}, {"N", 8192}}}};
  EXPECT_EQ(export_as("k", {kernel}).checks.right, 3);
  EXPECT_THAT(read_file(path("dist/test/k_test.c")), HasSubstr("M=4097,K=3,N=2049"));
}

TEST_F(SelfTest, StaysSmallForTensorsThatNoMemoryHolds) {
  LibraryKernel huge = parallel_matmul();
  huge.variants[0].sizes = {{"M", 4096}, {"K", 1 << 16}, {"N", 1 << 14}};
  huge.variants.push_back({.sizes = {{"M", 1}, {"K", int64_t{1} << 40}, {"N", 1}}});
  EXPECT_EQ(export_as("k", {huge}).checks.unchecked.size(), 2);
  const std::string text = read_file(path("dist/test/k_test.c"));
  EXPECT_LT(text.size(), 50'000);
  EXPECT_THAT(text, HasSubstr("{67108863, "));  // The last element's expected value.
}

}  // namespace
}  // namespace strop
