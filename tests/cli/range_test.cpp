// Ranges of sizes, from the flag or the plan to the export.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

using Ranges = CliTest;

std::vector<int> rows_of(const json& workloads) {
  std::vector<int> rows;
  for (const json& workload : workloads) rows.push_back(workload.at("sizes").at("M"));
  return rows;
}

TEST_F(Ranges, AFlagAndAPlanTuneTheSameBuckets) {
  write("plan.json", R"({"workloads": [
    {"kernel": "matmul", "sizes": {"M": ["1..512", 197], "N": 768, "K": 768}}]})");
  for (const std::string subject :
       {"plan.json", "matmul --size M=1..512,N=768,K=768 --size M=197,N=768,K=768"}) {
    EXPECT_THAT(rows_of(strop_json("tune --dry-run " + subject).at("workloads")),
                ElementsAre(1, 4, 16, 64, 256, 512, 197));
  }
}

TEST_F(Ranges, BadOnesAreRefusedAtTheirPlace) {
  write("plan.json", "{\"workloads\": [{\"kernel\": \"relu\",\n \"sizes\": {\"N\": \"64..8\"}}]}");
  expect_refused("tune plan.json", {"plan.json:2:17: error:", "did you mean 8..64?"});
  expect_refused("tune relu --size N=8..", {"bad range `8..` for size `N`"});
  for (const std::string command : {"check", "run", "show"}) {
    expect_refused(command + " relu --size N=1..8", {"the range `1..8`", "takes one value"});
  }
}

TEST_F(Ranges, AreTunedSelectedAndExported) {
  strop("tune matmul --size M=2..32,N=8,K=8 --trials 1 --threads 1");
  EXPECT_THAT(rows_of(strop_json("best")), UnorderedElementsAre(2, 4, 16, 32));
  EXPECT_THAT(rows_of(strop_json("best --size M=3..16")), UnorderedElementsAre(4, 16));

  const Outcome exported = shell("strop export --size M=16..32 --verbose");
  EXPECT_EQ(exported.status, 0) << exported.err;
  EXPECT_THAT(exported.err,
              HasSubstr("near M=16,K=8,N=8 that have K=8,N=8 with the schedule tuned there"));
}

}  // namespace
}  // namespace strop::cli
