// The commands that need no database.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

using CheckCommand = CliTest;
using RunCommand = CliTest;
using ShowCommand = CliTest;
using VerifyCommand = CliTest;
using Listings = CliTest;

constexpr const char* kTwoDefs = R"(
def scale(float(N) X, float alpha) -> (Y, total) {
  Y(i) = alpha * X(i)
  total +=! Y(i)
}
def accumulate(float(M) X) -> (Y) { Y(i) += X(i) }
)";

TEST_F(CheckCommand, PrintsSignaturesWithTheSizesThatAreKnown) {
  EXPECT_EQ(strop("check matmul --size M=2"),
            "matmul(float32(2, K) A, float32(K, N) B) -> (float32(2, N) C)\n");
}

TEST_F(CheckCommand, DescribesEveryDefInJson) {
  write("two.tc", kTwoDefs);
  const json kernels = strop_json("check two.tc --size M=5").at("kernels");
  EXPECT_EQ(kernels.at(0), json::parse(R"({"name": "scale", "sizes": ["N"],
      "inputs": [{"name": "X", "dtype": "float32", "shape": ["N"]},
                 {"name": "alpha", "dtype": "float32", "shape": null}],
      "outputs": [{"name": "Y", "dtype": "float32", "shape": ["N"]},
                  {"name": "total", "dtype": "float32", "shape": []}]})"));
  EXPECT_EQ(kernels.at(1).at("outputs").at(0).at("shape"), json::array({5}));
}

TEST_F(RunCommand, TakesItsSizesFromTheInputsUnderEverySchedule) {
  save("a.npy", {2, 3}, {1, 2, 3, 4, 5, 6});
  save("b.npy", {3, 1}, {1, 10, 100});
  for (const std::string schedule : {"best", "default", "naive", "random:7"}) {
    shell("rm -f c.npy");
    const json result =
        strop_json("run matmul --in A=a.npy --in B=b.npy --out C=c.npy --schedule " + schedule);
    EXPECT_EQ(result.at("outputs").at(0).at("shape"), json::array({2, 1}));
    EXPECT_THAT(load("c.npy"), ElementsAre(321, 654)) << schedule;
  }
}

TEST_F(RunCommand, SolvesAnExtentThatIsAFormulaForItsSize) {
  write("odd.tc", R"(def odd(float(N) X) -> (Y, float(M) Z) {
    Y(i) += X(0) where i in 0:2*M+1
    Z(j) = j where j in 0:M
  })");
  save("x.npy", {1}, {7});
  save("five.npy", {5});
  save("six.npy", {6});
  const std::string run = "run odd.tc --in X=x.npy --out Z=z.npy --in Y=";
  EXPECT_EQ(strop_json(run + "five.npy").at("sizes").at("M"), 2);
  EXPECT_THAT(load("z.npy"), ElementsAre(0, 1));
  expect_refused(run + "six.npy", {"`Y`", "(5,)", "(6,)"});
  expect_refused(run + "five.npy --size M=3", {"`Y`", "(7,)", "(5,)"});
}

TEST_F(RunCommand, TakesScalarsAndDropsOutputsWithNoFile) {
  write("two.tc", kTwoDefs);
  save("x.npy", {2}, {2, 4});
  expect_refused("run two.tc --in X=x.npy", {"`scale` and `accumulate`", "--kernel"});
  EXPECT_THAT(strop("run two.tc --kernel scale --in X=x.npy --in alpha=-0.5 --out total=t.npy"),
              HasSubstr("Y: float32 (2,), not saved"));
  EXPECT_THAT(load("t.npy"), ElementsAre(-3));
}

TEST_F(RunCommand, FoldsIntoAnOutputOnceFromItsInput) {
  write("two.tc", kTwoDefs);
  save("x.npy", {2}, {1, 2});
  save("y.npy", {2}, {10, 20});
  expect_refused("run two.tc --kernel accumulate --in X=x.npy", {"folds into", "--in Y="});
  strop("run two.tc --kernel accumulate --in X=x.npy --in Y=y.npy --out Y=y.npy");
  EXPECT_THAT(load("y.npy"), ElementsAre(11, 22));
}

TEST_F(RunCommand, FillsInDefines) {
  write("shift.tc", "def shift(float(N) X) -> (Y) {{ Y(i) = X(i) + {amount} }}");
  save("x.npy", {1}, {1});
  strop("run shift.tc --define amount=0.25 --in X=x.npy --out Y=y.npy");
  EXPECT_THAT(load("y.npy"), ElementsAre(1.25));
}

TEST_F(RunCommand, MultipliesEmptyMatricesIntoZeros) {
  save("a.npy", {2, 0});
  save("b.npy", {0, 2});
  strop("run matmul --in A=a.npy --in B=b.npy --out C=c.npy");
  EXPECT_THAT(load("c.npy"), ElementsAre(0, 0, 0, 0));
}

TEST_F(ShowCommand, PrintsEachStageWithSizesOrWithout) {
  const std::map<std::string, std::string> marks{{"program", "matmul"},
                                                 {"schedule", "C: vectorize"},
                                                 {"loops", "for"},
                                                 {"llvm", "define"},
                                                 {"asm", "strop_matmul"}};
  for (const auto& [stage, mark] : marks) {
    EXPECT_THAT(strop("show matmul --emit " + stage), HasSubstr(mark));
    const json shown = strop_json("show matmul --size M=64,N=64 --emit " + stage);
    EXPECT_THAT(shown.at("text").get<std::string>(), HasSubstr(mark));
  }
}

TEST_F(ShowCommand, PrintsAScheduleThatLoadsAgain) {
  const std::string show = "show layernorm --size R=9,C=100 --schedule ";
  write("saved.txt", strop(show + "random:3"));
  EXPECT_EQ(strop(show + "saved.txt --emit loops"), strop(show + "random:3 --emit loops"));
}

TEST_F(ShowCommand, RefusesAnIllegalScheduleAtItsLine) {
  write("illegal.txt", "schedule 1\nC: parallel k\n");
  expect_refused("show matmul --schedule illegal.txt", {"illegal.txt:2:"});
}

TEST_F(VerifyCommand, ChecksRandomSchedulesAtEachShape) {
  const json result =
      strop_json("verify matmul --size M=5,N=17,K=3 --size M=1,N=1,K=33 --schedules 3");
  EXPECT_EQ(result.at("ok"), true);
  EXPECT_EQ(result.at("checked"), 6);
  EXPECT_EQ(result.at("failures"), json::array());
}

TEST_F(VerifyCommand, ChecksOneNamedSchedule) {
  EXPECT_THAT(strop("verify softmax --size R=3,C=19 --schedule default"),
              HasSubstr("1 schedule matched"));
  expect_refused("verify softmax --size R=3,C=19 --schedule naive --schedules 2", {"--schedules"});
}

TEST_F(Listings, DevicesHaveMeasuredLimits) {
  const json devices = strop_json("devices --target cpu --threads 1");
  ASSERT_EQ(devices.size(), 1);
  EXPECT_GT(devices[0].at("operations_per_second").get<double>(), 0);
  EXPECT_THAT(strop("devices --threads 1"), HasSubstr(devices[0].at("target").get<std::string>()));
}

TEST_F(Listings, EveryOpCanBeNamedAsAKernel) {
  const json ops = strop_json("ops");
  EXPECT_FALSE(ops.empty());
  for (json op : ops) {
    EXPECT_EQ(op.erase("summary") + op.erase("parameters"), 2);
    EXPECT_EQ(strop_json("check " + op.at("name").get<std::string>()).at("kernels").at(0), op);
  }
}

TEST_F(Listings, AnOpsSourceIsAKernelFileWithItsParametersFilledIn) {
  EXPECT_THAT(strop("ops"), HasSubstr("stride=1, stride_h={stride}"));
  write("mine.tc", strop("ops max_pool2d --define window=3"));
  EXPECT_THAT(strop("check mine.tc --size H=9,W=7"), HasSubstr("(N, C, 3, 2) Y"));
  EXPECT_THAT(strop("check max_pool2d --define stride=1 --size H=9,W=7"),
              HasSubstr("(N, C, 8, 6) Y"));
  EXPECT_THAT(strop_json("ops exp").at("source").get<std::string>(), HasSubstr("def exp("));
  expect_refused("ops maxpool", {"no op `maxpool`", "`max_pool2d`"});
  expect_refused("ops --define stride=2", {"--define", "NAME"});
  expect_refused("check conv2d --define strid=2", {"no parameter `strid`", "`stride`"});
}

}  // namespace
}  // namespace strop::cli
