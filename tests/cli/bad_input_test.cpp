#include <filesystem>
#include <regex>
#include <set>
#include <sstream>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

using Usage = CliTest;
using BadInput = CliTest;

/// The indented lines under a heading of a help text, without their indent.
std::vector<std::string> section(const std::string& help, const std::string& heading) {
  std::istringstream text(help);
  std::string line;
  while (std::getline(text, line) && line != heading) continue;
  std::vector<std::string> lines;
  while (std::getline(text, line) && line.starts_with("  ")) lines.push_back(line.substr(2));
  return lines;
}

/// An example with its waiting cut short.
std::string hurried(const std::string& example) {
  if (example.starts_with("strop tune")) return example + " --trials 1";
  if (!example.starts_with("strop serve")) return example;
  return std::regex_replace(example, std::regex("--port \\d+"), "--port 0") + R"( >url & server=$!
      while kill -0 $server && ! grep -qs http url; do sleep 0.01; done
      kill -TERM $server; wait $server)";
}

TEST_F(Usage, EveryCommandHasAnExampleThatWorks) {
  save("a.npy", {2, 3});
  save("b.npy", {3, 4});
  strop("tune relu --size N=8 --trials 1 --db laptop.db");
  strop("db merge laptop.db --db server.db");

  std::vector<std::string> commands = {"strop"};
  std::set<std::string> tried;
  for (size_t next = 0; next < commands.size(); ++next) {
    const std::string command = commands[next];
    const std::string help = shell(command + " --help").out;
    for (const std::string& line : section(help, "Commands:")) {
      commands.push_back(command + " " + line.substr(0, line.find(' ')));
    }
    const std::vector<std::string> examples = section(help, "Example:");
    EXPECT_FALSE(examples.empty()) << command;
    for (const std::string& example : examples) {
      EXPECT_THAT(example, StartsWith(command));
      if (!tried.insert(example).second) continue;
      const Outcome outcome = shell(hurried(example));
      EXPECT_EQ(outcome.status, 0) << example << '\n' << outcome.err;
    }
  }
  EXPECT_THAT(commands, testing::IsSupersetOf({"strop tune", "strop serve", "strop db load"}));
  EXPECT_THAT(commands, Not(testing::Contains("strop worker")));
}

TEST_F(Usage, HelpIsACommandToo) {
  EXPECT_EQ(strop("help"), strop("--help"));
  EXPECT_EQ(strop("help db merge"), strop("db merge --help"));
}

TEST_F(Usage, EveryScriptHasHelpWithAnExample) {
  for (const auto& file : std::filesystem::directory_iterator(STROP_SOURCE_DIR "/tools")) {
    if (!file.is_regular_file() || file.path().has_extension()) continue;
    const Outcome outcome = shell("'" + file.path().string() + "' --help");
    EXPECT_EQ(outcome.status, 0) << file;
    EXPECT_THAT(outcome.out, HasSubstr("Example: tools/" + file.path().filename().string()));
  }
}

TEST_F(Usage, TheVersionIsPrinted) { EXPECT_THAT(strop("--version"), StartsWith("strop 0.")); }

TEST_F(Usage, FlagsMayComeBeforeTheKernel) {
  EXPECT_THAT(strop("check --size M=2 --size 'K = 3, N = 4' matmul"), HasSubstr("(2, 4) C"));
}

TEST_F(Usage, MistakesAreNamed) {
  expect_refused("", {"Usage:"});
  expect_refused("tume matmul", {"no command `tume`", "`tune`"});
  expect_refused("check", {"KERNEL", "strop check --help"});
  expect_refused("check matmul --sise M=1", {"no flag `--sise`", "did you mean `--size`?"});
  expect_refused("check matmul --size M=1 N=2", {"`N=2`", "commas"});
  expect_refused("tune matmul --size M=1 --size N=2,K=3", {"in one flag"});
  expect_refused("--json best", {"after the command"});
  expect_refused("db merg a.db", {"did you mean `merge`?"});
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

TEST_F(BadInput, AKernelThatLosesItsOutputIsRemarkedOn) {
  write("k.tc", "def swap(float(N) X) -> (Y) { Y(i) = i < N/2 ? X(i + N/2) : X(i - N/2) }");
  write("plan.json", R"({"workloads": [{"kernel": "k.tc", "sizes": {"N": 8}}]})");
  for (const std::string subject : {"k.tc --size N=8", "plan.json"}) {
    const Outcome outcome = shell("strop tune --dry-run " + subject);
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.err, HasSubstr("k.tc:1:50: warning: this read is guarded"));
    EXPECT_THAT(outcome.err, HasSubstr("swap N=8 gives an empty output: float32(0) Y"));
  }
  EXPECT_EQ(shell("strop tune --dry-run relu --size N=8").err, "");
}

TEST_F(BadInput, AnEmptyScheduleFileIsNotTakenForThePlainNest) {
  write("lost.txt", "");
  expect_refused("show matmul --schedule lost.txt", {"lost.txt is empty"});
}

TEST_F(BadInput, AMissingFileIsNamed) {
  write("mine.tc", "");
  expect_refused("check mine", {"did you mean `mine.tc`?"});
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
