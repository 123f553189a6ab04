#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "core/support/files.h"
#include "tests/dsl_modules/helpers.h"
#include "tests/temp_folder.h"

namespace strop::dsl {
namespace {

/// Runs a command in the folder, expects it to succeed and returns all that it printed.
std::string shell(const TempFolder& folder, const std::string& command) {
  const int status =
      std::system(fmt::format("cd '{}' && ({}) >log 2>&1", folder.path(), command).c_str());
  std::string output = read_file(folder / "log");
  EXPECT_EQ(status, 0) << command << "\n" << output;
  return output;
}

/// What a `main` of that body prints, when linked with the library `dist/lib/libk.a`.
std::string run_c(const TempFolder& folder, const std::string& body) {
  std::ofstream(folder / "main.c")
      << "#include <stdio.h>\n#include \"k.h\"\nint main(void) {" << body << "}\n";
  return shell(folder, STROP_CC " main.c -Idist/include dist/lib/libk.a -lm && ./a.out");
}

/// Adds the number of values over 5 in each row to what `counts` holds.
Function imperative_kernel() {
  Builder k(Int(32));
  const Expr rows = k.var("rows");
  const Expr columns = k.var("columns");
  const Tensor a = k.placeholder({rows, columns}, "A");
  const Tensor counts = k.placeholder({rows}, "counts");
  const Tensor limit = k.const_tensor({5, 100}, "limit");
  k.mutate({rows}, [&](const Expr& x) {
    k.for_(0, columns, [&](const Expr& y) { k.if_(a(x, y) > limit(0), [&] { counts(x) += 1; }); });
  });
  return k.function("count", {a, counts});
}

constexpr const char* kCallCount = R"(
  int32_t a[] = {6, 1, 9, 5, 5, 7}, tuned[] = {10, 20}, other[] = {0, 0, 0};
  int status = k_count(a, tuned, 2, 3) + k_count(a, other, 3, 2);
  printf("%d: %d %d, %d %d %d", status, tuned[0], tuned[1], other[0], other[1], other[2]);)";

constexpr const char* kLayerNorm = R"(
def layernorm(float(T,B,C) I) -> (O, mean, centered, var) {{
  mean(t,b) +=! I(t,b,c) / C
  centered(t,b,c) = I(t,b,c) - mean(t,b)
  var(t,b) +=! centered(t,b,c) * centered(t,b,c)
  var(t,b) = (var(t,b) + {eps}) / C
  O(t,b,c) = centered(t,b,c) / rsqrt(var(t,b))
}})";

/// O, mean, centered and var.
std::vector<std::vector<double>> plain_layernorm(const std::vector<double>& input, size_t width) {
  std::vector<std::vector<double>> outputs(4);
  for (size_t row = 0; row < input.size(); row += width) {
    double mean = 0;
    double squares = 0;
    for (size_t c = 0; c < width; ++c) mean += input[row + c] / width;
    for (size_t c = 0; c < width; ++c) squares += std::pow(input[row + c] - mean, 2);
    const double variance = (squares + 1e-5) / width;
    for (size_t c = 0; c < width; ++c) {
      outputs[0].push_back((input[row + c] - mean) * std::sqrt(variance));
      outputs[2].push_back(input[row + c] - mean);
    }
    outputs[1].push_back(mean);
    outputs[3].push_back(variance);
  }
  return outputs;
}

/// The stages that are computed at the top, each in a pass of its own.
std::vector<std::string> passes(const Schedule& schedule) {
  const std::string text = to_string(schedule);
  std::vector<std::string> stages = schedule.stages();
  std::erase_if(stages, [&](const std::string& stage) {
    return text.find("\n" + stage + ": compute_at ") != std::string::npos;
  });
  return stages;
}

class ApiLayerNorm : public testing::Test {
 protected:
  ApiLayerNorm() {
    std::mt19937 random(14);
    for (float& value : input_.elements<float>()) {
      value = std::uniform_real_distribution<float>(0, 2)(random);
    }
  }

  void expect_right_in_one_pass(const Schedule& schedule) const {
    EXPECT_THAT(passes(schedule), ElementsAre("O")) << schedule;
    expect_right(schedule);
  }

  void expect_right(const Schedule& schedule) const {
    const std::vector<Buffer> outputs{poisoned({7, 32, 64}), poisoned({7, 32}),
                                      poisoned({7, 32, 64}), poisoned({7, 32})};
    build(schedule)({input_, outputs[0], outputs[1], outputs[2], outputs[3]});
    const auto expected = plain_layernorm(input_.to_float64(), 64);
    for (size_t i = 0; i < outputs.size(); ++i) {
      EXPECT_THAT(outputs[i].to_float64(),
                  testing::Pointwise(testing::DoubleNear(1e-5), expected[i]));
    }
  }

  const Function layernorm_ = Notation(kLayerNorm, {{"eps", "1e-05"}}).function();
  const Sizes sizes_{{"T", 7}, {"B", 32}, {"C", 64}};
  const Buffer input_{float32, {7, 32, 64}};
};

TEST_F(ApiLayerNorm, FusesByDefaultThoughItsIntermediatesAreOutputs) {
  expect_right_in_one_pass(Schedule::default_for(layernorm_, test_target(), sizes_));
}

TEST_F(ApiLayerNorm, IsRightUnderRandomSchedules) {
  std::set<std::string> drawn;
  for (const uint64_t seed : {1, 2, 3}) {
    const Schedule schedule = Schedule::random(layernorm_, seed, test_target(), sizes_);
    EXPECT_TRUE(drawn.insert(to_string(schedule)).second);
    expect_right(schedule);
  }
}

TEST_F(ApiLayerNorm, StaysFusedWhenTuned) {
  const TuneResult tuned =
      tune(layernorm_, {.target = test_target(), .inputs = {{"I", input_}}, .trials = 6});
  EXPECT_EQ(tuned.trials, 6);
  EXPECT_EQ(tuned.failures, 0);
  EXPECT_GT(tuned.seconds, 0);
  EXPECT_GT(tuned.default_seconds.value(), 0);
  EXPECT_EQ(tuned.schedule.sizes(), sizes_);
  expect_right_in_one_pass(tuned.schedule);
}

TEST(ApiTune, LeavesTheCallersDataAlone) {
  const Function f = def(R"(def f(float(M,K) A, float(K,N) B, float gain) -> (float(M,N) C) {
    C(m,n) += A(m,k) * B(k,n) * gain
  })");
  const Buffer a = small_integers({8, 9}, 1);
  const Buffer b = small_integers({9, 10}, 2);
  const Buffer c = small_integers({8, 10}, 3);
  std::vector<double> expected = plain_matmul(a, b);
  for (size_t i = 0; const float before : c.elements<float>()) expected[i++] += before;

  const TuneOptions options{.inputs = {{"A", a}, {"B", b}, {"gain", 1}, {"C", c}}, .trials = 3};
  build(tune(f, options).schedule)({a, b, 1, c});
  EXPECT_EQ(c.to_float64(), expected);
}

TEST(ApiTune, ReportsProgressAndStopsWhenAsked) {
  std::atomic<bool> stop = false;
  std::vector<int64_t> seen;
  TuneOptions options{.sizes = {{"M", 16}, {"K", 16}, {"N", 16}}, .stop = &stop};
  options.progress = [&](const TuneProgress& now) {
    seen.push_back(now.trials);
    EXPECT_EQ(now.best_seconds.has_value(), now.trials > 0);
    stop = now.trials == 2;
  };
  EXPECT_EQ(tune(op("matmul"), options).trials, 2);
  EXPECT_THAT(seen, ElementsAre(0, 1, 2));

  options.progress = {};
  EXPECT_THAT(refusal([&] { tune(op("matmul"), options); }), HasSubstr("it was interrupted"));
  options.progress = [](const TuneProgress&) { throw std::domain_error("the caller's own"); };
  EXPECT_THROW(tune(op("matmul"), options), std::domain_error);
}

TEST(ApiTune, RefusesBadOptions) {
  const auto cause = [](const TuneOptions& options) {
    return refusal([&] { tune(op("matmul"), options); });
  };
  const Sizes sizes{{"M", 2}, {"K", 3}, {"N", 4}};
  const Buffer a(float32, {2, 5});
  const TempFolder folder;
  EXPECT_THAT(cause({.inputs = {{"A", a}}}), HasSubstr("settles the size `N`"));
  EXPECT_THAT(cause({.sizes = sizes, .inputs = {{"A", a}}}), HasSubstr("[2, 3] (K=3)"));
  EXPECT_THAT(cause({.sizes = sizes, .inputs = {{"C", a}}}), HasSubstr("it reads `A` and `B`"));
  EXPECT_THAT(cause({.sizes = sizes, .seconds = NAN}), HasSubstr("positive number of seconds"));
  EXPECT_THAT(cause({.sizes = sizes, .trials = 0}), HasSubstr("at least 1 trial"));
  EXPECT_THAT(cause({.sizes = sizes, .database = folder.path()}), HasSubstr("is a folder"));
  EXPECT_THAT(cause({.sizes = {{"M", 1 << 24}, {"K", 1 << 24}, {"N", 1}}}), HasSubstr("not fit"));
}

TEST(ApiTune, StoresWhatTheProgramListsAndExports) {
  const TempFolder folder;
  const TuneResult tuned = tune(imperative_kernel(), {.target = Target("cpu", 1),
                                                      .sizes = {{"rows", 2}, {"columns", 3}},
                                                      .trials = 3,
                                                      .database = folder / "k.db"});
  EXPECT_EQ(tuned.failures, 0);
  EXPECT_THAT(shell(folder, STROP_PROGRAM " best --db k.db"),
              AllOf(HasSubstr("count"), HasSubstr("rows=2,columns=3")));
  EXPECT_THAT(shell(folder, STROP_PROGRAM " log --db k.db"), HasSubstr("count"));
  shell(folder, STROP_PROGRAM " export --db k.db --out dist --name k");
  EXPECT_EQ(run_c(folder, kCallCount), "0: 12 21, 1 1 1");
}

TEST(ApiExport, WritesALibraryForAnySizes) {
  const TempFolder folder;
  const Schedule count = Schedule::naive(imperative_kernel(), {{"rows", 2}, {"columns", 3}});
  const Function twice = def("def twice(float(N) X, float by) -> (Y) { Y(i) = X(i) * by }");
  Module({count, Schedule::naive(twice).unroll("i", 2)}).export_library(folder / "dist", "k");

  EXPECT_EQ(run_c(folder, kCallCount), "0: 12 21, 1 1 1");
  EXPECT_EQ(run_c(folder, R"(
    float x[] = {1, 2, 3}, y[3];
    int status = k_twice(x, 2, y, 3);
    printf("%d: %g %g %g", status, y[0], y[1], y[2]);)"),
            "0: 2 4 6");
  EXPECT_THAT(read_file(folder / "dist/manifest.json"), HasSubstr("Y: unroll i by 2"));
  EXPECT_THAT(read_file(folder / "dist/include/k.h"), HasSubstr("rows=2, columns=3"));
}

TEST(ApiExport, PacksTheConstantsOfATunedScheduleOnce) {
  const TempFolder folder;
  TuneOptions options{.constants = {"C"}, .sizes = {{"M", 2}, {"K", 2}, {"N", 3}}, .trials = 1};
  EXPECT_THAT(refusal([&] { tune(op("matmul"), options); }), HasSubstr("`C` cannot be constant"));
  options.constants = {"B"};
  const Schedule tuned = tune(op("matmul"), options).schedule;
  EXPECT_THAT(to_string(tuned), HasSubstr("C: layout B"));
  Module({tuned}).export_library(folder / "dist", "k");
  EXPECT_EQ(run_c(folder, R"(
    float a[] = {1, 2, 3, 4}, b[] = {1, 0, 2, 0, 1, 3}, c[6], plain[6];
    k_matmul_weights *weights;
    int status = k_matmul_pack(b, 2, 3, &weights);
    status += k_matmul_packed(weights, a, c, 2, 2, 3) + k_matmul(a, b, plain, 2, 2, 3);
    k_matmul_free(weights);
    printf("%d: %g %g %g", status, c[2], c[5], plain[5]);)"),
            "0: 8 18 18");
}

TEST(ApiExport, GivesAGpusFunctionsTheirSuffix) {
  const TempFolder folder;
  Module({op("relu")}, stand_in_target("cuda:sm_90")).export_library(folder / "dist", "k");
  EXPECT_THAT(read_file(folder / "dist/include/k.h"), HasSubstr("int k_relu_cuda("));
  EXPECT_THAT(read_file(folder / "dist/manifest.json"), HasSubstr("cuda:sm_90"));
}

TEST(ApiExport, RefusesWhatALibraryCannotHold) {
  const TempFolder folder;
  const std::string dist = folder / "dist";
  const Module partly({Schedule::naive(op("matmul"), {{"K", 4}}).unroll("k")});
  EXPECT_THAT(refusal([&] { partly.export_library(dist, "k"); }), HasSubstr("must fix all of"));
  const Module plain({Schedule::naive(op("matmul"))});
  EXPECT_THAT(refusal([&] { plain.export_library(dist, "9"); }), HasSubstr("no digit first"));
  EXPECT_FALSE(std::filesystem::exists(dist));
}

}  // namespace
}  // namespace strop::dsl
