#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Usage = CliTest;
using BadInput = CliTest;

TEST_F(Usage, EveryCommandIsListedAndHasAnExample) {
  const std::string overview = strop("--help");
  for (const std::string command :
       {"check", "run", "show", "verify", "tune", "best", "log", "export", "devices", "ops"}) {
    EXPECT_THAT(overview, HasSubstr("\n  " + command + " "));
    EXPECT_THAT(strop(command + " --help"), HasSubstr("Example:\n  strop " + command));
  }
  EXPECT_THAT(overview, Not(HasSubstr("worker")));
}

TEST_F(Usage, TheVersionIsPrinted) { EXPECT_THAT(strop("--version"), StartsWith("strop 0.")); }

TEST_F(Usage, FlagsMayComeBeforeTheKernel) {
  EXPECT_THAT(strop("check --size M=2 --size 'K = 3, N = 4' matmul"), HasSubstr("(2, 4) C"));
}

TEST_F(Usage, MistakesAreNamed) {
  expect_refused("", {"Usage:"});
  expect_refused("tume matmul", {"no command `tume`", "`tune`"});
  expect_refused("check", {"KERNEL", "strop check --help"});
  expect_refused("check matmul --sise M=1", {"--sise"});
  expect_refused("show matmul --threads 0", {"--threads", "1 or more"});
  expect_refused("tune matmul --time soon", {"bad duration `soon`"});
  expect_refused("tune matmul --size M=1,N=1,K=1 --strategy lucky", {"lucky", "evolutionary"});
  expect_refused("worker", {"error"});
}

TEST_F(Usage, OutputThatCannotBeWrittenIsAFailure) {
  const Outcome outcome = shell("strop check matmul >/dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
}

TEST_F(BadInput, ASyntaxErrorShowsItsPlace) {
  write("bad.tc", "def f(float(N) X) -> (Y) {\n  Y(i) = X(i) + * 2\n}\n");
  expect_refused("check bad.tc", {"bad.tc:2:17: error: ", "Y(i) = X(i) + * 2", "^"});
  EXPECT_THAT(shell("strop check bad.tc").err, StartsWith("bad.tc:"));
}

TEST_F(BadInput, AMissingFileIsNamed) {
  expect_refused("check gone.tc", {"gone.tc", "No such file"});
  expect_refused("check matmull", {"`matmull`", "`matmul`"});
  expect_refused("run softmax --in X=gone.npy", {"`X`", "gone.npy", "No such file"});
  expect_refused("show matmul --schedule gone.txt", {"gone.txt", "random:SEED"});
}

TEST_F(BadInput, ASizeMismatchNamesBothArguments) {
  save("a.npy", {2, 3});
  save("b.npy", {4, 5});
  save("square.npy", {3, 3});
  expect_refused("run matmul --in A=a.npy --in B=b.npy", {"`K` is 3 in `A`", "4 in `B`"});
  expect_refused("run matmul --in A=a.npy --in B=square.npy --size M=7",
                 {"7 in --size", "2 in `A`"});
}

TEST_F(BadInput, AWrongRankOrLiteralDimensionShowsBothShapes) {
  write("pairs.tc", "def pairs(float(N,2) X) -> (Y) { Y(i) +=! X(i,j) }");
  save("flat.npy", {6});
  save("triples.npy", {2, 3});
  expect_refused("run pairs.tc --in X=flat.npy", {"`X`", "(N, 2)", "(6,)"});
  expect_refused("run pairs.tc --in X=triples.npy", {"`X`", "(2, 2)", "(2, 3)"});
}

TEST_F(BadInput, AWrongDtypeNamesTheArgumentAndBothTypes) {
  save("a.npy", {2, 2});
  save("b.npy", {2, 2}, {}, Type::float64());
  expect_refused("run matmul --in A=a.npy --in B=b.npy", {"`B`", "float32", "float64"});
}

TEST_F(BadInput, UnknownAndMissingArgumentsAreNamed) {
  save("a.npy", {2, 2});
  expect_refused("run matmul --in A=a.npy", {"--in B="});
  expect_refused("run matmul --in X=a.npy", {"no input `X`", "`A` and `B`"});
  expect_refused("run matmul --in A=a.npy --in B=a.npy --out D=d.npy", {"no output `D`", "`C`"});
}

TEST_F(BadInput, AMissingOrUnknownSizeListsTheKernelsAndMakesNoDatabase) {
  expect_refused("tune matmul --size M=8,N=8", {"size `K`", "`M`, `K` and `N`"});
  expect_refused("tune matmul --size M=8,N=8,K=8 --size Q=8", {"no size `Q`", "`M`, `K` and `N`"});
  expect_refused("check matmul --size m=8", {"no size `m`"});
  EXPECT_FALSE(exists("strop.db"));
}

TEST_F(BadInput, AFileThatIsNoDatabaseIsRefusedByEveryCommand) {
  write("notes.txt", "Remember the milk.\n");
  for (const std::string command :
       {"best", "log --json", "export", "show matmul", "tune matmul --size M=1,N=1,K=1"}) {
    expect_refused(command + " --db notes.txt", {"notes.txt is not a database"});
  }
  EXPECT_EQ(shell("cat notes.txt").out, "Remember the milk.\n");
}

TEST_F(BadInput, ReadingAMissingDatabaseDoesNotCreateIt) {
  for (const char* command : {"best", "log", "export"}) {
    expect_refused(command, {"no database at strop.db"});
  }
  strop("show matmul");
  EXPECT_EQ(shell("ls -A").out, "");
}

TEST_F(BadInput, AForeignTargetIsShownButNotRun) {
#ifdef __aarch64__
  const std::string flags = " matmul --size M=4,N=4,K=4 --target cpu:avx2";
#else
  const std::string flags = " matmul --size M=4,N=4,K=4 --target cpu:neon";
#endif
  EXPECT_THAT(strop("show --emit asm" + flags), HasSubstr("strop_matmul"));
  for (const std::string command : {"run", "verify", "tune"}) {
    expect_refused(command + flags, {"cannot run"});
  }
}

}  // namespace
}  // namespace strop::cli
