// Constant inputs, from tuning to a C program.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using ConstantInputs = CliTest;

/// Exits with 0 if one set of weights serves tuned and untuned rows, and no other depth.
constexpr const char* kCaller = R"(
#include <kernels.h>

static float x[4096], w[4096], bias[64], y[4096], plain[4096];

static int is_right(int K, int N) {
  kernels_linear_weights *weights;
  if (kernels_linear_pack(w, bias, K, N, &weights) != KERNELS_OK) return 0;
  int right = kernels_linear_packed(weights, x, y, 8, K + 1, N) == KERNELS_WRONG_WEIGHTS;
  for (int M = 0; M < 20; ++M) {
    right &= kernels_linear_packed(weights, x, y, M, K, N) == KERNELS_OK;
    right &= kernels_linear(x, w, bias, plain, M, K, N) == KERNELS_OK;
    for (int i = 0; i < M * N; ++i) {
      float sum = bias[i % N];
      for (int k = 0; k < K; ++k) sum += x[i / N * K + k] * w[i % N * K + k];
      right &= y[i] == sum && plain[i] == sum;
    }
  }
  kernels_linear_free(weights);
  return right;
}

int main(void) {
  for (int i = 0; i < 4096; ++i) x[i] = i % 7, w[i] = i % 5 - 1, bias[i % 64] = i % 3;
  return !(is_right(16, 48) && is_right(19, 53));
}
)";

TEST_F(ConstantInputs, MakeAWorkloadOfTheirOwnAndAPackedFunction) {
  const std::string tune = "tune linear --size M=8,K=16,N=48 --threads 1 --trials 1";
  strop(tune + " --constant W --constant bias");
  EXPECT_THAT(shell("strop show linear --size M=8,K=16,N=48 --verbose").err,
              HasSubstr("using the default schedule"));
  EXPECT_THAT(shell("strop export").err, HasSubstr("tuned only with --constant"));
  strop(tune);
  const json best = strop_json("best");
  ASSERT_EQ(best.size(), 2);
  EXPECT_EQ(best[0].at("constants"), json::array({"W", "bias"}));
  EXPECT_THAT(best[0].at("schedule").get<std::string>(), HasSubstr("layout W"));
  EXPECT_EQ(best[1].at("constants"), json::array());
  EXPECT_THAT(strop("log"), HasSubstr("constant W"));
  EXPECT_EQ(strop_json("best --constant W").size(), 1);

  EXPECT_THAT(strop("export"), HasSubstr("kernels_linear_packed"));
  write("main.c", kCaller);
  const Outcome outcome =
      shell("'" STROP_C_COMPILER "' main.c -Idist/include dist/lib/libkernels.a -lm && ./a.out");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST_F(ConstantInputs, MustBeTensorsThatAreOnlyRead) {
  expect_refused("tune matmul --size M=1,K=1,N=1 --constant C", {"`C`", "`A` and `B`"});
  EXPECT_FALSE(exists("strop.db"));
}

TEST_F(ConstantInputs, ChangeNothingOnAGpu) {
  const std::string show = "show matmul --size M=64,K=64,N=64 --emit cuda";
  EXPECT_EQ(strop(show + " --constant B"), strop(show));
}

}  // namespace
}  // namespace strop::cli
