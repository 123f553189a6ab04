// Exports for processors that nothing was tuned on, and runs the self-test on them under QEMU.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

#ifdef __x86_64__
class OtherProcessors : public CliTest {
 protected:
  /// Smaller shapes would get a second schedule for large sizes, which takes time to compile.
  void tune_a_model() const {
    write("product.tc", R"(def product(int8(M,K) A, int8(N,K) B) -> (C) {
                             C(m,n) +=! int32(A(m,k)) * int32(B(n,k)) })");
    strop("tune product.tc --size M=65,K=64,N=66 --trials 1");
    strop("tune matmul --size M=65,K=64,N=66 --trials 1");
    strop("tune softmax --size R=64,C=67 --trials 1");
  }

  void build_self_test(const std::string& compiler) const {
    const Outcome outcome =
        shell(compiler +
              " dist/test/kernels_test.c -Idist/include dist/lib/libkernels.a -lm -o self_test");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }

  void expect_right(const std::string& emulator) const {
    const Outcome outcome = shell(emulator + " ./self_test --check");
    EXPECT_EQ(outcome.status, 0) << emulator << '\n' << outcome.out << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(" 0 failed, 0 unchecked")) << emulator;
  }

  /// Those in the names of the library's kernels, each followed by a space.
  std::string instruction_sets() const {
    return shell(
               "nm -j dist/lib/libkernels.a | sed -n 's/^kernels_[a-z_]*\\.\\([^.]*\\)\\..*/\\1/p' "
               "| LC_ALL=C sort -u | tr '\\n' ' '")
        .out;
  }
};

TEST_F(OtherProcessors, OfTheArchitectureShareOneLibrary) {
  tune_a_model();
  strop("export");
  EXPECT_THAT(instruction_sets(),
              AllOf(HasSubstr("avx512 "), HasSubstr("avx2 "), HasSubstr("sse2 ")));
  build_self_test(STROP_C_COMPILER);
  for (const char* emulator : {"", "qemu-x86_64 -cpu Haswell", "qemu-x86_64 -cpu qemu64"}) {
    expect_right(emulator);
  }
}

TEST_F(OtherProcessors, OfAArch64GetDefaultSchedulesWithAndWithoutDotProducts) {
  tune_a_model();
  const Outcome outcome = shell("strop export --target cpu:neon+dot");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("nothing was tuned for `cpu:neon+dot`"));
  EXPECT_EQ(instruction_sets(), "neon neon+dot ");
  build_self_test(STROP_CROSS_CC);
  expect_right(STROP_CROSS_RUN " -cpu cortex-a53");
  expect_right(STROP_CROSS_RUN " -cpu neoverse-n1");
}

TEST_F(OtherProcessors, AboveTheTargetGetNoCodeAndLendNoSchedule) {
  strop("tune relu --size N=64 --trials 1");
  run_sql("UPDATE workloads SET target = 'cpu:avx512'; UPDATE trials SET seconds = 0.125");
  strop("export");
  EXPECT_THAT(shell("cat dist/manifest.json").out, HasSubstr("0.125"));
  strop("export --target cpu:avx2");
  EXPECT_EQ(instruction_sets(), "avx2 sse2 ");
  EXPECT_THAT(shell("cat dist/manifest.json").out, Not(HasSubstr("0.125")));
}

TEST_F(OtherProcessors, RunTheWinnersOfANarrowerSetWhereTheyHaveNone) {
  strop("tune relu --size N=64 --trials 1");
  run_sql("UPDATE workloads SET target = 'cpu:avx2'");
  strop("export");
  // The shape needs no code for AVX-512, and other sizes do.
  const std::string symbols = shell("nm -j dist/lib/libkernels.a").out;
  EXPECT_THAT(symbols, AllOf(HasSubstr("relu.avx2.tuned"), HasSubstr("relu.avx512.open")));
  const json kernel = json::parse(shell("cat dist/manifest.json").out).at("kernels").at(0);
  for (const json& variant : kernel.at("open_variants")) EXPECT_EQ(variant.at("sizes").size(), 0);
}

TEST_F(OtherProcessors, AreBuiltAgainFromTheManifestWithTheSameBytes) {
  strop("tune relu --size N=64 --trials 1");
  for (const std::string target : {"cpu", "cpu:neon"}) {
    strop("export --target " + target);
    strop("export --from dist/manifest.json --out again");
    EXPECT_EQ(shell("diff -r dist again").status, 0) << target;
  }
}
#endif

TEST_F(CliTest, ARecordOfAnUnknownTargetIsLeftOutOfAnExport) {
  strop("tune relu --size N=64 --size N=32 --trials 1");
  run_sql("UPDATE workloads SET target = 'cpu:rvv' WHERE id = 2");
  const Outcome outcome = shell("strop export");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("workload 2"), HasSubstr("`cpu:rvv`")));
}

}  // namespace
}  // namespace strop::cli
