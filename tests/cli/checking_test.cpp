// Subscripts from data, wrong answers, and shapes too large to check.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using Checking = CliTest;

TEST_F(Checking, RunNamesASubscriptOutOfRangeAndWritesNothing) {
  save("table.npy", {3, 2}, {1, 2, 3, 4, 5, 6});
  save("bad.npy", {3}, {2, 3, 0}, Type::int64());
  save("good.npy", {2}, {2, 0}, Type::int64());
  const std::string command = "run embedding --in table=table.npy --out Y=y.npy --in ids=";
  expect_refused(command + "bad.npy",
                 {"`table` is read at 3 in dimension 0, whose extent is 3", "n=1"});
  EXPECT_FALSE(exists("y.npy"));
  strop(command + "good.npy");
  EXPECT_THAT(load("y.npy"), ElementsAre(5, 6, 1, 2));
}

TEST_F(Checking, ALookUpNeedsNoDataToBeTuned) {
  EXPECT_THAT(strop("verify embedding --size V=5,D=19,N=11 --schedules 2"), HasSubstr("matched"));
  strop("tune embedding --size V=5,D=19,N=11 --trials 2");
}

TEST_F(Checking, DataThatCannotBeMadeUpIsAskedFor) {
  write("square.tc", "def f(float(5) T, int32(3) I) -> (Y) { Y(n) = T(I(n) * I(n)) }");
  save("i.npy", {3}, {-2, 1, 2}, Type::int32());
  for (const std::string command :
       {"verify square.tc --schedules 1", "tune square.tc --trials 1"}) {
    expect_refused(command, {"cannot make up valid data", "`I` with --in"});
    strop(command + " --in I=i.npy");
  }
}

TEST_F(Checking, VerifyReportsAWrongAnswerAndHowToSeeItAgain) {
  // Kernels call the float32 function of the C library, and the reference the float64 one.
  write("faulty.c", "float cbrtf(float x) { return 42; }");
  write("root.tc", "def root(float(N) X) -> (Y) { Y(i) = cbrt(X(i)) }");
  ASSERT_EQ(shell(STROP_C_COMPILER " -shared -fPIC -o faulty.so faulty.c").status, 0);
  const std::string faulty =
      "export LD_PRELOAD=./faulty.so ASAN_OPTIONS=verify_asan_link_order=0; ";

  const Outcome outcome = shell(faulty + "strop verify root.tc --size N=9 --schedules 2 --json");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("on small integers, Y[0] is 42; expected"));
  const nlohmann::json failures = nlohmann::json::parse(outcome.out).at("failures");
  ASSERT_EQ(failures.size(), 2);

  const std::string again = failures.at(1).at("command");
  EXPECT_EQ(shell(faulty + again).out, "root: 1 of 1 schedule failed\n");
  EXPECT_EQ(shell(again).status, 0);
}

TEST_F(Checking, AShapeTooLargeIsRefusedBeforeAnyIsTuned) {
  expect_refused("tune matmul --size M=2,N=2,K=2 --size M=3000000,N=3000000,K=1 --db big.db",
                 {"does not fit in this machine's"});
  EXPECT_FALSE(exists("big.db"));
}

}  // namespace
}  // namespace strop::cli
