// The commands that write and read the database.
#include <nlohmann/json.hpp>
#include <set>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

using TuneCommand = CliTest;
using ExportCommand = CliTest;

constexpr const char* kTuneMatmul = "tune matmul --size M=24,N=48,K=16 --threads 1 ";

/// Exits with 0 if the library's matmul is exact at the tuned size and at others.
constexpr const char* kCaller = R"(
#include <kernels.h>

static float a[4096], b[4096], c[4096];

static int is_right(int M, int K, int N) {
  if (kernels_product(a, b, c, M, K, N) != 0) return 0;
  for (int i = 0; i < M * N; ++i) {
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += a[i / N * K + k] * b[k * N + i % N];
    if (c[i] != sum) return 0;
  }
  return 1;
}

int main(void) {
  for (int i = 0; i < 4096; ++i) a[i] = i % 7, b[i] = i % 5 - 1;
  kernels_set_threads(2);
  return !(is_right(64, 64, 64) && is_right(37, 19, 53) && is_right(1, 1, 1));
}
)";

TEST_F(TuneCommand, LeavesTrialsThatCanBeExplained) {
  strop(kTuneMatmul + std::string("--trials 3"));
  const json best = strop_json("explain matmul --size M=24");
  ASSERT_EQ(best.size(), 1);
  EXPECT_EQ(best[0].at("trial"), strop_json("best")[0].at("id"));

  const json last = strop_json("explain --trial 3");
  EXPECT_GT(last.at("predicted").get<double>(), 0);
  EXPECT_EQ(last.at("bound"), last.at("costs").at(0).at("resource"));
  EXPECT_GT(last.at("added_steps").size() + last.at("removed_steps").size(), 0);
  EXPECT_THAT(strop("explain --trial 1"), HasSubstr("It is the default schedule"));
  expect_refused("explain --trial 4", {"no trial 4"});
  expect_refused("explain softmax --trial 1", {"trial 1", "no workload"});
}

TEST_F(TuneCommand, KeepsColdTimesApartAndGivesThemNoShareOfPeak) {
  const json warm = strop_json(kTuneMatmul + std::string("--trials 1")).at("workloads").at(0);
  const json cold =
      strop_json(kTuneMatmul + std::string("--trials 2 --cache cold")).at("workloads").at(0);
  EXPECT_NE(cold.at("workload"), warm.at("workload"));
  EXPECT_EQ(cold.at("failures"), 0);
  EXPECT_TRUE(cold.at("share_of_peak").is_null());
  EXPECT_TRUE(cold.at("baseline").is_object()) << cold;
}

TEST_F(TuneCommand, IsNotHeldUpByALockThatIsNoTunersAndSaysSo) {
  const Outcome outcome = shell(R"(
      mkdir -p sys/devices/system/cpu/cpu$(taskset -cp $$ | grep -o '[0-9]*$')
      exec 9<$(echo sys/devices/system/cpu/*) && flock 9
      STROP_LOCKS=sys timeout 120 strop tune matmul --size M=8,N=8,K=8 --trials 2)");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("but is not tuning: going on"));
  EXPECT_EQ(strop_json("log").size(), 2);
}

TEST_F(TuneCommand, StartsANewShapeFromATunedOne) {
  strop(kTuneMatmul + std::string("--trials 1"));
  const Outcome outcome =
      shell("strop tune matmul --size M=30,N=48,K=16 --threads 1 --trials 1 --verbose");
  EXPECT_THAT(outcome.err, HasSubstr("starting from trial 1,"));
}

TEST_F(TuneCommand, ReportsEachShape) {
  const json results =
      strop_json(kTuneMatmul + std::string("--size M=8,N=8,K=8 --trials 2")).at("workloads");
  ASSERT_EQ(results.size(), 2);
  for (const json& result : results) {
    EXPECT_EQ(result.at("end"), "trials");
    EXPECT_EQ(result.at("trials"), 2);
    EXPECT_GT(result.at("seconds").get<double>(), 0);
    EXPECT_GT(result.at("speedup").get<double>(), 0);
  }
}

TEST_F(TuneCommand, RepeatsNothingWhenRunAgain) {
  const std::string command = kTuneMatmul + std::string("--trials 4");
  EXPECT_THAT(strop(command), AllOf(HasSubstr("of peak"), HasSubstr("over the default schedule")));
  EXPECT_THAT(strop(command), HasSubstr("after 4 earlier"));

  std::set<json> schedules;
  for (const json& trial : strop_json("log")) schedules.insert(trial.at("schedule"));
  EXPECT_EQ(schedules.size(), 8);
}

TEST_F(TuneCommand, GoesOnWithItsShapesAfterASignal) {
  const std::string command =
      "tune matmul --size M=16,N=32,K=16 --size M=64,N=64,K=64 --threads 1 --trials 12 --json";
  const Outcome stopped = shell("strop " + command + R"( --verbose 2>progress.txt & tuner=$!
      while kill -0 $tuner && ! grep -qs '^matmul M=' progress.txt; do sleep 0.01; done
      kill -TERM $tuner; wait $tuner)");
  ASSERT_EQ(stopped.status, 143) << stopped.err;
  EXPECT_THAT(stopped.out, HasSubstr(R"("interrupted")"));

  EXPECT_THAT(shell("strop " + command).err, HasSubstr("Going on with the unfinished run"));
  EXPECT_EQ(strop_json("log --size M=16").size(), 12);
  EXPECT_EQ(strop_json("log --size M=64").size(), 12);
}

TEST_F(TuneCommand, FindsTheDatabaseByFlagBeforeTheEnvironment) {
  EXPECT_EQ(shell(fmt::format("STROP_DB=env.db strop {} --trials 1", kTuneMatmul)).status, 0);
  EXPECT_EQ(shell("STROP_DB=other.db strop best --db env.db").status, 0);
  EXPECT_FALSE(exists("strop.db"));
}

TEST_F(TuneCommand, BestAndLogHaveTheKeysThatScriptsRelyOn) {
  strop(kTuneMatmul + std::string("--trials 3"));
  json best = strop_json("best").at(0);
  EXPECT_TRUE(best.at("id").is_number_integer());
  EXPECT_EQ(best.at("kernel"), "matmul");
  EXPECT_EQ(best.at("sizes"), json::parse(R"({"M": 24, "N": 48, "K": 16})"));
  EXPECT_THAT(best.at("target").get<std::string>(), testing::StartsWith("cpu:"));
  EXPECT_EQ(best.at("threads"), 1);
  EXPECT_EQ(best.at("status"), "ok");
  EXPECT_GT(best.at("seconds").get<double>(), 0);
  EXPECT_TRUE(best.at("schedule").is_string());
  EXPECT_EQ(best.erase("baseline") + best.erase("baseline_note"), 2);
  EXPECT_THAT(strop_json("log"), testing::Contains(best));
  EXPECT_THAT(strop("best"), HasSubstr("M=24,K=16,N=48"));
  EXPECT_THAT(strop("log"), HasSubstr("new best"));
}

TEST_F(TuneCommand, SaysWhenTheLibraryWinsOrWhyThereIsNoBaseline) {
  const json tuned = strop_json(kTuneMatmul + std::string("--trials 1")).at("workloads").at(0);
  EXPECT_GT(tuned.at("baseline").at("ratio").get<double>(), 0);
  EXPECT_TRUE(tuned.at("baseline_note").is_null());
  EXPECT_EQ(strop_json("best").at(0).at("baseline"), tuned.at("baseline"));

  run_sql(
      "UPDATE baselines SET library = 'X' || rowid, ratio = 0.8, ratio_low = 0.75, ratio_high = "
      "0.9");
  EXPECT_THAT(strop("best"), HasSubstr("0.80x (0.75 to 0.90) X1: the library wins"));
  run_sql("UPDATE baselines SET ratio = NULL, message = 'crash: Aborted'");
  EXPECT_THAT(strop("best"), HasSubstr("no baseline: X1 failed (crash: Aborted)"));
  EXPECT_THAT(strop("tune softmax --size R=4,C=32 --trials 1"),
              HasSubstr("no baseline: it is not a plain matmul"));
}

TEST_F(TuneCommand, FlagsNarrowTheLog) {
  strop(kTuneMatmul + std::string("--trials 2"));
  strop("tune softmax --size R=4,C=32 --threads 2 --trials 1");
  const std::map<std::string, size_t> counts{{"", 3},
                                             {"--target cpu", 3},
                                             {"--kernel matmul", 2},
                                             {"softmax", 1},
                                             {"--threads 2", 1},
                                             {"--size M=24,K=16", 2},
                                             {"--size M=25", 0},
                                             {"--size M=24 --size R=4", 3},
                                             {"--limit 1", 1}};
  for (const auto& [flags, count] : counts)
    EXPECT_EQ(strop_json("log " + flags).size(), count) << flags;
}

TEST_F(TuneCommand, ItsWinnerServesTheSameSizesAtTheNearestThreadCount) {
  strop(kTuneMatmul + std::string("--trials 2"));
  run_sql("UPDATE trials SET incumbent = 1");
  const std::string show = "show matmul --threads 3 --size ";
  EXPECT_EQ(strop(show + "M=24,N=48,K=16"),
            strop_json("log").at(1).at("schedule").get<std::string>());
  EXPECT_EQ(strop(show + "M=25,N=48,K=16"), strop(show + "M=25,N=48,K=16 --schedule default"));
}

TEST_F(TuneCommand, AStaleWinnerServesWithANoteUntilItIsMeasuredAgain) {
  strop(kTuneMatmul + std::string("--trials 1"));
  const std::string show = "strop show matmul --size M=24,N=48,K=16 --threads 1";
  EXPECT_EQ(shell(show).err, "");
  run_sql("UPDATE trials SET compiler = replace(compiler, 'LLVM ', 'LLVM 1')");
  for (const std::string& command :
       {show, std::string("strop best"), std::string("strop export")}) {
    const Outcome outcome = shell(command);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("trial 1 is stale")) << command;
  }

  strop(kTuneMatmul + std::string("--trials 1"));
  EXPECT_EQ(strop_json("best").at(0).at("id"), 2);
  EXPECT_EQ(shell("strop best").err, "");

  run_sql("UPDATE trials SET status = 'wrong', incumbent = 0, seconds = NULL WHERE id = 2");
  EXPECT_THAT(strop_json("best"), testing::IsEmpty());
}

TEST_F(TuneCommand, AStaleWinnerNeverDisplacesAnOlderOneOfThisCompiler) {
  strop(kTuneMatmul + std::string("--trials 2"));
  run_sql("UPDATE trials SET incumbent = 1; UPDATE trials SET compiler = 'other' WHERE id = 2");
  EXPECT_EQ(strop_json("best").at(0).at("id"), 1);
}

TEST_F(ExportCommand, NeedsNoSourceAndServesACProgramAtAnySize) {
  write("product.tc",
        "def product(float(M,K) A, float(K,N) B) -> (C) { C(m,n) +=! A(m,k) * B(k,n) }");
  strop("tune product.tc --size M=64,N=64,K=64 --trials 3");
  shell("rm product.tc");
  EXPECT_THAT(strop("export --out dist --name kernels"), HasSubstr("kernels_product"));

  write("caller.c", kCaller);
  for (const char* library : {"dist/lib/libkernels.a", "-Ldist/lib -lkernels"}) {
    const Outcome outcome = shell(fmt::format(
        "'{}' caller.c -Idist/include {} -lm -o caller && LD_LIBRARY_PATH=dist/lib ./caller",
        STROP_C_COMPILER, library));
    EXPECT_EQ(outcome.status, 0) << library << '\n' << outcome.err;
  }
}

TEST_F(ExportCommand, HoldsEachThreadCountUnlessFlagsNarrowIt) {
  strop("tune softmax --size R=4,C=32 --trials 1 --threads 1");
  strop("tune softmax --size R=4,C=32 --trials 1 --threads 2");
  EXPECT_EQ(strop_json("export").at("kernels").at(0).at("variants").size(), 2);
  EXPECT_EQ(strop_json("export --threads 2").at("kernels").at(0).at("variants").size(), 1);
  expect_refused("export --kernel matmul", {"nothing to export"});
}

TEST_F(ExportCommand, TakesTheNewestOfTwoProgramsWithOneName) {
  write("old.tc", "def scale(float(N) X) -> (Y) { Y(i) = 2 * X(i) }");
  write("new.tc", "def scale(double(N) X) -> (Y) { Y(i) = 3 * X(i) }");
  strop("tune old.tc --size N=64 --trials 1");
  strop("tune new.tc --size N=64 --trials 1");
  EXPECT_THAT(shell("strop export").err, HasSubstr("exporting the newest, from new.tc"));
  EXPECT_THAT(shell("cat dist/include/kernels.h").out, HasSubstr("const double"));
}

TEST_F(ExportCommand, TakesOnlyTheRecordsOfOneArchitecture) {
  strop(kTuneMatmul + std::string("--size M=8,N=8,K=8 --trials 1"));
  const std::string host = strop_json("best").at(0).at("target");
  const std::string other = host.starts_with("cpu:neon") ? "cpu:avx2" : "cpu:neon";
  run_sql(fmt::format("UPDATE workloads SET target = '{}' WHERE id = 2", other));

  const Outcome outcome = shell("strop export --json");
  EXPECT_THAT(outcome.err, HasSubstr(fmt::format("picks the records for `{}`", other)));
  const json variants = json::parse(outcome.out).at("kernels").at(0).at("variants");
  ASSERT_EQ(variants.size(), 1);
  EXPECT_EQ(variants[0].at("sizes").at("M"), 24);
}

#ifdef __x86_64__
TEST_F(ExportCommand, JoinsFloatKernelsToThoseThatNeedAnExtension) {
  write("norm.tc", "def norm(int16(N) X) -> (S) { S() +=! int32(X(i)) * int32(X(i)) }");
  strop("tune norm.tc --size N=64 --trials 1");
  strop("tune relu --size N=64 --trials 1");
  EXPECT_THAT(strop_json("best --kernel relu").at(0).at("target").get<std::string>(),
              testing::Not(HasSubstr("+")));
  run_sql("UPDATE workloads SET target = 'cpu:avx2'");
  run_sql(
      "UPDATE workloads SET target = 'cpu:avx2+vnni' "
      "WHERE program = (SELECT id FROM programs WHERE name = 'norm')");

  EXPECT_EQ(strop_json("best --kernel relu --target cpu:avx2+vnni").size(), 1);
  EXPECT_EQ(strop_json("best --kernel norm --target cpu:avx2").size(), 0);
  EXPECT_THAT(shell("strop show relu --size N=64 --target cpu:avx2+vnni --verbose").err,
              HasSubstr("using trial"));
  const json library = strop_json("export --target cpu:avx2+vnni");
  EXPECT_EQ(library.at("target"), "cpu:avx2+vnni");
  EXPECT_EQ(library.at("kernels").size(), 2);
  EXPECT_EQ(strop_json("export --kernel relu --target cpu:avx2+vnni").at("target"), "cpu:avx2");
}
#endif

TEST_F(ExportCommand, NamesDamagedRecordsAndShipsTheRest) {
  strop(kTuneMatmul + std::string("--size M=8,N=8,K=8 --trials 1"));
  strop("tune softmax --size R=4,C=32 --trials 1");
  run_sql("UPDATE trials SET schedule = substr(schedule, 1, 20) WHERE id = 1");
  run_sql("UPDATE programs SET text = substr(text, 1, 20) WHERE name = 'softmax'");

  const Outcome outcome = shell("strop export --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("trial 1 is damaged"), HasSubstr("program is damaged")));
  const json kernels = json::parse(outcome.out).at("kernels");
  ASSERT_EQ(kernels.size(), 1);
  EXPECT_EQ(kernels[0].at("variants").size(), 1);
  EXPECT_EQ(strop_json("log").at(0).at("status"), "damaged");
}

}  // namespace
}  // namespace strop::cli
