#include <filesystem>
#include <tuple>

#include "core/support/files.h"
#include "tests/server/fixture.h"

namespace strop {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

json column(const json& items, const std::string& key) {
  json values = json::array();
  for (const json& item : items) values.push_back(item.at(key));
  return values;
}

TEST_F(Dashboard, ADatabaseThatIsNotThereYetIsEmptyUntilItIs) {
  const json before = get_json("/api/status");
  EXPECT_EQ(before["exists"], false);
  EXPECT_EQ(get_json("/api/workloads")["items"], json::array());
  EXPECT_EQ(get_json("/api/download/trials.json"), json::array());
  EXPECT_TRUE(std::filesystem::is_empty(folder()));

  add_workload();
  EXPECT_EQ(get_json("/api/workloads/1/history")["points"], json::array());
  const json started = get_json("/api/status");
  EXPECT_EQ(get_json("/api/status")["revision"], started["revision"]);
  add_best(1e-3);
  const json after = get_json("/api/status");
  EXPECT_EQ(after["trials"], 1);
  EXPECT_EQ(after["running"], 1);
  EXPECT_NE(started["revision"], before["revision"]);
  EXPECT_NE(after["revision"], started["revision"]);
}

TEST_F(Dashboard, AWorkloadHasItsSpeedUpsRatesAndLimit) {
  add_workload();
  add_best(80e-6);
  add_failure("crash", "it died");
  add_best(20e-6);
  add_good(30e-6);
  database().set_baselines(3, {{.library = "MKL", .ratio = 1.5}, {.library = "Slow", .ratio = 3}});

  const json item = get_json("/api/workloads")["items"].at(0);
  EXPECT_EQ(item["sizes_text"], "M=64,K=64,N=64");
  EXPECT_EQ(item["trials"], 4);
  EXPECT_EQ(item["failures"], 1);
  EXPECT_EQ(item["best_trial"], 3);
  EXPECT_EQ(item["convergence"], json::parse("[[1, 80e-6], [3, 20e-6]]"));
  EXPECT_DOUBLE_EQ(item["speedup"], 4);
  EXPECT_EQ(item["vendor"]["name"], "MKL");
  EXPECT_DOUBLE_EQ(item["vendor"]["seconds"], 30e-6);
  const double operations = 2.0 * 64 * 64 * 64;
  EXPECT_DOUBLE_EQ(item["operations_per_second"], operations / 20e-6);
  EXPECT_DOUBLE_EQ(item["bytes"], 3 * 64 * 64 * 4);
  EXPECT_DOUBLE_EQ(item["limit"]["bytes_per_second"], 10e9);
  EXPECT_DOUBLE_EQ(item["limit"]["share"], operations / 100e9 / 20e-6);
  EXPECT_EQ(get_json("/api/workloads/1")["statuses"], json({{"ok", 3}, {"crash", 1}}));

  database().crown_trial(
      {.id = 3, .workload = 1, .seconds = 20e-6, .share_of_peak = 0.5, .speedup = 3});
  const json paired = get_json("/api/workloads/1");
  EXPECT_EQ(paired["speedup"], 3);
  EXPECT_DOUBLE_EQ(paired["default_seconds"], 60e-6);
  EXPECT_EQ(paired["limit"]["share"], 0.5);
}

TEST_F(Dashboard, TheOutlookSaysWhetherTheSecondHalfGained) {
  for (const int64_t gain_at : {20, 21}) {
    add_workload(gain_at);
    for (int64_t number = 1; number <= 40; ++number) {
      number == 1 ? add_best(1e-3) : number == gain_at ? add_best(0.9e-3) : add_good(2e-3);
    }
  }
  add_workload(1);
  add_best(1e-3);
  add_workload(64);
  add_best(5.5e-6);  // The limit is 5.24 µs.
  add_workload(2);
  add_best(1e-3);
  database().update_run({.id = 5, .state = RunState::Finished, .ending = "converged"});

  const json outlooks = column(get_json("/api/workloads")["items"], "outlook");
  EXPECT_EQ(column(outlooks, "verdict"),
            json({"flat", "improving", "unknown", "at_limit", "converged"}));
  EXPECT_EQ(outlooks[1]["reason"], "The last 20 trials took 10.0% off the time.");
}

TEST_F(Dashboard, ARunHasItsProgressAndIsLostOnceItFallsSilent) {
  add_workload();
  database().update_run({.id = 1,
                         .budget_seconds = 60,
                         .budget_trials = 200,
                         .spent_seconds = 6,
                         .spent_trials = 50});
  const json run = get_json("/api/runs?workload=1")["items"].at(0);
  EXPECT_EQ(run["state"], "running");
  EXPECT_EQ(run["progress"], 0.25);

  run_sql("UPDATE runs SET updated_at = updated_at - 600");
  EXPECT_EQ(get_json("/api/runs")["items"][0]["state"], "lost");
  EXPECT_EQ(get_json("/api/status")["running"], 0);

  run_sql("UPDATE runs SET state = 'paused'");
  EXPECT_EQ(get_json("/api/runs")["items"][0]["state"], "paused");
}

TEST_F(Dashboard, TrialsAreFilteredSortedAndPaged) {
  add_workload(1);
  add_best(9);
  add_workload(2);
  for (const double seconds : {3, 1, 2}) add_good(seconds);
  add_failure("crash", "");
  add_failure("wrong", "");

  const auto ids = [&](const std::string& query) {
    return column(get_json("/api/trials?" + query)["items"], "id");
  };
  EXPECT_EQ(ids(""), json({1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(ids("workload=2&order=desc&offset=1&limit=2"), json({5, 4}));
  EXPECT_EQ(ids("workload=2&sort=seconds"), json({3, 4, 2}));
  EXPECT_EQ(ids("sort=seconds&order=desc&limit=2"), json({1, 2}));
  EXPECT_EQ(ids("workload=2&status=failed"), json({5, 6}));
  EXPECT_EQ(ids("status=wrong"), json({6}));
  EXPECT_EQ(ids("run=1"), json({1}));
  EXPECT_EQ(ids("offset=9223372036854775807"), json::array());
  EXPECT_EQ(get_json("/api/trials?workload=2&status=ok&limit=1")["total"], 3);
  EXPECT_EQ(get_json("/api/trials")["items"], json::parse(shell("strop log --json").body));
}

TEST_F(Dashboard, AHistoryIsThinnedEvenlyAndKeepsEveryBest) {
  add_workload(1);
  add_good(1);
  add_workload(2);
  for (int number = 1; number <= 100; ++number) number % 47 == 0 ? add_best(1) : add_good(2);

  const json history = get_json("/api/workloads/2/history?points=4");
  EXPECT_EQ(history["total"], 100);
  EXPECT_EQ(column(history["points"], "number"), json({1, 26, 51, 76}));
  EXPECT_EQ(column(history["best"], "number"), json({47, 94}));
  EXPECT_EQ(get_json("/api/workloads/2/history?points=99")["points"].size(), 99);
  EXPECT_EQ(get_json("/api/workloads/2/history")["points"].size(), 100);
}

TEST_F(Dashboard, TheChoiceThatSetsTheTimeComesFirst) {
  add_workload();
  // Log times of 0, 1, 2 and of 4, 5, 6: the sums of squares are 24 between and 4 within.
  for (const int64_t power : {6, 5, 4, 2, 1, 0}) {
    add({.choices = {{"idle", power % 2}, {"tile", power / 4}, {"unique", power}},
         .status = "ok",
         .seconds = std::exp2(power),
         .incumbent = power == 0});
  }
  add({.choices = {{"tile", 7}}, .status = "crash"});

  const json choices = get_json("/api/workloads/1/choices")["choices"];
  EXPECT_EQ(column(choices, "name"), json({"tile", "idle", "unique"}));
  EXPECT_NEAR(choices[0]["importance"], (24.0 - 1) / (28 + 1), 1e-12);
  EXPECT_EQ(choices[2]["importance"], 0);
  EXPECT_EQ(choices[0]["best_value"], 0);
  EXPECT_EQ(choices[0]["values"], json::parse(R"([
      {"value": 0, "trials": 3, "best_trial": 6, "seconds": [1, 1.5, 2, 3, 4]},
      {"value": 1, "trials": 3, "best_trial": 3, "seconds": [16, 24, 32, 48, 64]}])"));
}

TEST_F(Dashboard, FailuresThatDifferOnlyInNumbersAreOneCause) {
  add_workload();
  add_failure("crash", "C[3] is 2, not 1");
  add_failure("wrong", "C[70] is -1.5e-05, not 0.25\nat seed 4");
  add_failure("wrong", "a stray write");
  add_failure("wrong", "C[3] is 2, not 1");

  const json causes = get_json("/api/workloads/1/failures")["items"];
  EXPECT_EQ(column(causes, "trials"), json({2, 1, 1}));
  EXPECT_EQ(column(causes, "example"), json({2, 1, 3}));
  EXPECT_THAT(causes[0]["message"].get<std::string>(), HasSubstr("C[70]"));
  EXPECT_EQ(get_json("/api/workloads/1/failures?offset=1&limit=1")["items"],
            json::array({causes[1]}));
}

TEST_F(Dashboard, DamagedRowsHideNoOthers) {
  for (const int64_t rows : {1, 2, 3, 4}) {
    add_workload(rows, fmt::format("kernel{}", rows));
    add_best(2);
    add_best(1);
  }
  run_sql(
      "UPDATE trials SET schedule = 'cut' WHERE id = 2;"
      "UPDATE trials SET seconds = 0, choices = '{' WHERE id = 3;"
      "UPDATE programs SET text = 'junk' WHERE id = 2;"
      "DELETE FROM programs WHERE id = 3;"
      "UPDATE workloads SET sizes = '[' WHERE id = 4;"
      "UPDATE trials SET workload = 99, message = CAST(x'ff' AS TEXT) WHERE id = 8;"
      "UPDATE runs SET workload = 99 WHERE id = 4");

  const json items = get_json("/api/workloads")["items"];
  EXPECT_EQ(column(items, "best_trial"), json({1, 4, 6, 7}));
  EXPECT_EQ(items[0]["convergence"], json::parse("[[1, 2]]"));
  for (const json& item : items) {
    EXPECT_EQ(item["damage"].is_null(), item["id"] == 1) << item;
    for (const char* part : {"", "/history", "/choices", "/failures"}) {
      get_json(fmt::format("/api/workloads/{}{}", item["id"].dump(), part));
    }
  }
  EXPECT_EQ(get_json("/api/trials")["items"].size(), 8);
  EXPECT_EQ(get_json("/api/runs")["items"].size(), 4);
  EXPECT_EQ(get_json("/api/trials/2")["status"], "damaged");
  for (const int trial : {2, 4, 6, 8}) {
    EXPECT_EQ(get(fmt::format("/api/trials/{}/code", trial)).status, 422) << trial;
  }
}

TEST_F(Dashboard, AFileThatIsRuinedMeanwhileGetsAnErrorAndNotASilence) {
  server().port();
  write_file(path(), std::string(4096, 'x'));
  const Reply reply = get("/api/workloads");
  EXPECT_EQ(reply.status, 500);
  EXPECT_THAT(reply.body, HasSubstr("not a database"));
  EXPECT_EQ(shell("strop serve --port 0").status, 2);
}

TEST_F(Dashboard, ItStartsThoughTheOverviewCannotBeRead) {
  add_workload();
  add_best(1);
  run_sql("DROP INDEX failures_by_workload");
  EXPECT_EQ(get("/api/workloads").status, 500);
  EXPECT_EQ(get_json("/api/trials/1")["seconds"], 1);
}

TEST_F(Dashboard, ATrialHasItsOwnCodeAndACommandThatChecksIt) {
  add_workload(5);
  add({.schedule = "schedule 1\nC: unroll m\n", .status = "ok", .seconds = 2});
  add_best(1);
  add({.schedule = "schedule 1\nC: unroll nothing\n", .status = "refused"});

  EXPECT_THAT(get("/api/trials/1/code?emit=loops").body, Not(HasSubstr("for m in 0:5")));
  EXPECT_THAT(get("/api/trials/2/code").body, HasSubstr("for m in 0:5"));
  EXPECT_THAT(get("/api/trials/2/code?emit=asm").body, HasSubstr("strop_matmul:"));
  EXPECT_EQ(get_json("/api/trials/2/explanation")["trial"], 2);
  const Reply check = shell(get_json("/api/trials/1")["command"]);
  EXPECT_EQ(check.status, 0);
  EXPECT_THAT(check.body, HasSubstr("1 schedule matched the reference"));

  const Reply refused = get("/api/trials/3/code");
  EXPECT_EQ(refused.status, 422);
  EXPECT_THAT(refused.body, HasSubstr("nothing"));
  EXPECT_EQ(shell("strop show --trial 1 --size M=2").status, 2);
}

TEST_F(Dashboard, AGpuTrialShowsItsOwnCodeWithNoGpu) {
  add_workload(5);
  add({.schedule = "schedule 1\nC: bind m to blockIdx.x\nC: bind n to threadIdx.x\n",
       .status = "ok",
       .seconds = 1,
       .incumbent = true});

  for (const auto& [target, stages, keyword] :
       {std::tuple("cuda:sm_90", json({"loops", "cuda", "ptx"}), "__global__"),
        std::tuple("opencl", json({"loops", "opencl"}), "__kernel")}) {
    SCOPED_TRACE(target);
    run_sql(fmt::format(
        "UPDATE workloads SET target = '{0}'; UPDATE devices SET target = '{0}', limits = '{{}}'",
        target));
    EXPECT_EQ(get_json("/api/trials/1")["stages"], stages);
    EXPECT_EQ(get_json("/api/workloads/1")["limit"], nullptr);
    EXPECT_THAT(get("/api/trials/1/code").body, HasSubstr("(5, 1, 1) blocks of (64, 1, 1)"));
    EXPECT_THAT(get("/api/trials/1/code?emit=" + stages[1].get<std::string>()).body,
                HasSubstr(keyword));
    EXPECT_EQ(get("/api/trials/1/code?emit=asm").status, 400);
    const json launch = get_json("/api/trials/1/explanation")["launches"].at(0);
    EXPECT_EQ(launch["blocks"], 5);
    EXPECT_EQ(launch["threads"], 64);
  }
}

TEST_F(Dashboard, TheLibraryHoldsTheChosenWorkloadsAndSaysWhatItLeftOut) {
  for (const char* name : {"first", "second"}) {
    add_workload(4, name);
    add_best(1);
  }
  add_workload(4, "untuned");

  const Reply reply = get("/api/download/library.tar?workloads=2,3&name=mine");
  ASSERT_EQ(reply.status, 200) << reply.body;
  EXPECT_THAT(reply.headers.at("Content-Disposition"), HasSubstr("mine.tar"));
  write_file(path("mine.tar"), reply.body);
  ASSERT_EQ(shell("tar -xf mine.tar && test -s mine/lib/libmine.so").status, 0);
  const std::string header = read_file(path("mine/include/mine.h"));
  EXPECT_THAT(header, HasSubstr("mine_second("));
  EXPECT_THAT(header, Not(HasSubstr("mine_first(")));
  EXPECT_THAT(read_file(path("mine/NOTES.txt")), HasSubstr("untuned"));
  EXPECT_EQ(get("/api/download/library.tar?workloads=3").status, 422);
}

TEST_F(Dashboard, ALongDownloadHasEveryTrialOfTheChosenWorkloads) {
  add_workload(1);
  add_good(1);
  add_workload(2);
  for (int i = 0; i < 500; ++i) add_good(1);

  EXPECT_EQ(get_json("/api/download/trials.json?workloads=2"),
            json::parse(shell("strop log --workload 2 --json").body));
  EXPECT_EQ(get_json("/api/download/trials.json?workloads=2").size(), 500);
  EXPECT_EQ(get_json("/api/download/trials.json").size(), 501);
}

TEST_F(Dashboard, TuneServesWhileItRunsAndAfter) {
  Background tuner(folder(),
                   "tune matmul --size M=8,K=8,N=8 --trials 2 --threads 1 --serve --port 0");
  EXPECT_EQ(fetch(tuner.port(), "/").status, 200);
  tuner.wait_for("tuning is over");
  const json item = fetch(tuner.port(), "/api/workloads").json()["items"].at(0);
  EXPECT_EQ(item["state"], "finished");
  EXPECT_EQ(item["trials"], 2);
  EXPECT_EQ(tuner.interrupt(), 0);
}

}  // namespace
}  // namespace strop
