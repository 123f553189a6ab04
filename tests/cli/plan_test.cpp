// `strop tune` with a plan file.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kBert = STROP_SOURCE_DIR "/examples/bert-base.json";

class Plans : public CliTest {
 protected:
  void write_plan(const std::string& workloads, const std::string& more = "") const {
    write("plan.json", "{" + more + "\"workloads\": [\n" + workloads + "]}");
  }

  /// One key of each workload that a dry run lists.
  std::vector<json> planned(const std::string& arguments, const std::string& key) const {
    const json plan = strop_json("tune --dry-run " + arguments);
    std::vector<json> values;
    for (const json& workload : plan.at("workloads")) values.push_back(workload.at(key));
    return values;
  }
};

TEST_F(Plans, BertHasEveryCallOfFourPassesAndADryRunWritesNothing) {
  const json plan = strop_json(fmt::format("tune '{}' --dry-run", kBert));
  double shares = 0;
  double multiplications = 0;
  for (const json& workload : plan.at("workloads")) {
    shares += workload.at("share").get<double>();
    if (workload.at("constants") != json{"W"}) continue;
    double product = workload.at("weight");
    for (const json& size : workload.at("sizes")) product *= size.get<double>();
    multiplications += product;
  }
  EXPECT_EQ(plan.at("workloads").size(), 24);
  EXPECT_NEAR(shares, 1, 1e-9);
  // Each token meets each of the 12 * 12 * 768^2 weights of the encoder once.
  EXPECT_EQ(multiplications, 84'934'656.0 * (1 + 32 + 128 + 512));
  EXPECT_THAT(strop(fmt::format("tune '{}' --dry-run", kBert)),
              HasSubstr("Would tune 24 workloads for 8h00m"));
  EXPECT_EQ(shell("ls -A").out, "");
}

TEST_F(Plans, ADuplicateAddsItsWeight) {
  write_plan(R"({"kernel": "relu", "sizes": {"N": [8, 16]}, "weight": 3, "threads": 1},
                {"kernel": "relu", "sizes": {"N": 16}, "target": "cpu", "threads": 1},
                {"kernel": "relu", "sizes": {"N": 16}, "threads": 2})");
  EXPECT_THAT(planned("plan.json", "weight"), ElementsAre(3, 4, 1));
}

TEST_F(Plans, FlagsReplaceThePlansSettingsButNotAWorkloadsOwn) {
  write_plan(R"({"kernel": "relu", "sizes": {"N": 8}},
                {"kernel": "relu", "sizes": {"N": 9}, "threads": 1, "cache": "warm"})",
             R"("time": "90min", "threads": 3, "cache": "cold", )");
  EXPECT_THAT(planned("plan.json", "threads"), ElementsAre(3, 1));
  EXPECT_THAT(planned("plan.json", "cache"), ElementsAre("cold", "warm"));
  EXPECT_THAT(planned("plan.json --threads 2", "threads"), ElementsAre(2, 1));
  EXPECT_THAT(planned("plan.json --cache warm", "cache"), ElementsAre("warm", "warm"));
  EXPECT_EQ(strop_json("tune plan.json --dry-run --trials 5").at("budget_seconds"), 5400);
  EXPECT_EQ(strop_json("tune plan.json --dry-run --time 2m").at("budget_seconds"), 120);

  const json until = json::parse(
      shell("TZ=UTC0 strop tune plan.json --dry-run --json --until '2100-01-01 00:00'").out);
  EXPECT_EQ(until.at("until"), 4'102'444'800);
  EXPECT_TRUE(until.at("budget_seconds").is_null());
  expect_refused("tune plan.json --until '2001-01-01 07:00'", {"has passed"});
  expect_refused("tune plan.json --size N=8", {"--size does not go with a plan", "`sizes`"});
}

TEST_F(Plans, PathsStartAtThePlan) {
  shell("mkdir model");
  write("model/scale.tc", "def scale(float(N) X, float by) -> (Y) { Y(i) = by * X(i) }");
  save("model/x.npy", {5});
  write("model/plan.json",
        R"({"workloads": [{"kernel": "scale.tc", "inputs": {"X": "x.npy", "by": 0.5}}]})");
  EXPECT_THAT(planned("model/plan.json", "sizes"), ElementsAre(json{{"N", 5}}));
  EXPECT_EQ(strop_json("tune model/plan.json --dry-run").at("budget_seconds"), 60);
}

TEST_F(Plans, SizesBesideInputsAreBlamedOnThePlanAndNotOnAFlag) {
  save("a.npy", {2, 3});
  write_plan(R"({"kernel": "matmul", "sizes": {"N": 4, "M": [2, 7]}, "inputs": {"A": "a.npy"}},
{"kernel": "matmul", "sizes": {"M": 2}, "inputs": {"A": "a.npy"}})");
  expect_refused("tune plan.json", {"plan.json:2:40: error: size `M` is 7 here, but 2 in `inputs`",
                                    "plan.json:3:31: error: `sizes` lacks `N`, which"});
}

TEST_F(Plans, ShardsHoldEachWorkloadOnce) {
  write_plan(R"({"kernel": "relu", "sizes": {"N": [1, 2, 3, 4, 5]}})");
  std::vector<json> seen;
  for (const std::string shard : {"0/2", "1/2"}) {
    for (const json& sizes : planned("plan.json --shard " + shard, "sizes")) {
      seen.push_back(sizes.at("N"));
    }
  }
  EXPECT_THAT(seen, testing::UnorderedElementsAre(1, 2, 3, 4, 5));
}

TEST_F(Plans, ABrokenSetUpListsEveryProblemBeforeAnythingRuns) {
  write("broken.tc", "def f(float(N) X) -> (Y) {\n  Y(i) = X(i) +\n}");
  write("two.tc", "def f(float X) -> (Y) { Y = X }\ndef g(float X) -> (Y) { Y = X }");
  write_plan(R"({"kernel": "matmull"},
{"kernel": "broken.tc"},
{"kernel": "two.tc"},
{"kernel": "relu", "sizes": {"n": 8}},
{"kernel": "softmax", "sizes": {"R": 8}},
{"kernel": "relu", "sizes": {"N": [8, 1e13]}},
{"kernel": "relu", "sizes": {"N": 8}, "target": "cuda:99"},
{"kernel": "relu", "sizes": {"N": 8}, "constants": ["W"]},
{"kernel": "relu", "sizes": {"N": 8}, "defines": {"eps": 1}},
{"kernel": "relu", "sizes": {"N": 8}, "cache": "hot"},
{"kernel": "relu", "sizes": {"N": 8}, "wait": 2},
{"kernel": "relu", "sizes": {"N": 8}})");
  expect_refused(
      "tune plan.json --db absent/strop.db",
      {"cannot write the database absent/strop.db",
       "plan.json:2:12: error: there is no file or library op `matmull`; did you mean `matmul`?",
       "plan.json:3:12: error", "broken.tc:3:1: error",
       "plan.json:4:12: error: two.tc has several defs",
       "plan.json:5:30: error: `relu` has no size `n`; did you mean `N`?",
       "plan.json:6:32: error: `sizes` lacks `C`", "plan.json:7:29: error: relu N=10000000000000",
       "memory", "plan.json:8:49: error", "plan.json:9:52: error", "plan.json:10:50: error",
       "plan.json:11:48: error", "plan.json:12:39: error: unknown key `wait`"});
  EXPECT_EQ(shell("strop tune plan.json").status, 2);
  EXPECT_FALSE(exists("strop.db"));
}

TEST_F(Plans, TheSummaryAddsUpTheWeightedTimes) {
  write_plan(R"({"kernel": "relu", "sizes": {"N": 64}, "weight": 48},
                {"kernel": "matmul", "sizes": {"M": 4, "N": 16, "K": 8}, "constants": "B"})",
             R"("threads": 1, )");
  const json summary = strop_json("tune plan.json --trials 2");
  const json& workloads = summary.at("workloads");
  ASSERT_EQ(workloads.size(), 2);
  for (const char* key : {"seconds", "default_seconds"}) {
    EXPECT_DOUBLE_EQ(summary.at("total").at(key).get<double>(),
                     48 * workloads[0].at(key).get<double>() + workloads[1].at(key).get<double>());
  }
  EXPECT_EQ(strop_json("log").size(), 4);
  EXPECT_EQ(strop_json("best --constant B").at(0).at("schedule"), workloads[1].at("schedule"));
}

TEST_F(Plans, AWorkloadThatFailsCostsTheExitStatusAndNotTheOthers) {
  save("ids.npy", {2}, {0, 99}, Type::int64());
  write_plan(R"({"kernel": "embedding", "sizes": {"V": 4, "D": 8}, "inputs": {"ids": "ids.npy"}},
                {"kernel": "relu", "sizes": {"N": 64}})");
  const Outcome outcome = shell("strop tune plan.json --trials 2 --threads 1");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("embedding .* failed\nrelu N=64 .* 2 .* trials\n"
                                                  "Weighted total of 1 of 2: "));
  EXPECT_THAT(outcome.err, testing::ContainsRegex("strop: error: .* embedding V=4"));
  EXPECT_EQ(strop_json("log relu").size(), 2);
}

}  // namespace
}  // namespace strop::cli
