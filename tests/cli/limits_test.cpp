// What docs/limits.md promises: large inputs work, and those past a limit are refused cheaply.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

/// In each copy `{0}` is its position, and `{1}` the next.
std::string repeated(std::string_view pattern, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(pattern), i, i + 1);
  return text;
}

std::string over_matrix(const std::string& body) {
  return "def f(float(M,N) X) -> (Y) {\n" + body + "\n}";
}

class Limits : public CliTest {
 protected:
  /// Within 512 MiB, and 10 s of a processor. A sanitizer needs far more of both.
  void expect_quick_refusal(const std::string& arguments, const std::string& cause) const {
    const std::string caps = STROP_SANITIZED ? "" : "ulimit -d 524288 && ulimit -t 10 && ";
    const Outcome outcome = shell(caps + "strop " + arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err.substr(0, 1000), HasSubstr(cause));
  }

  void refuses_kernel(const std::string& text, const std::string& cause) const {
    write("k.tc", text);
    expect_quick_refusal("show k.tc --emit loops", cause);
  }

  void refuses_schedule(const std::string& body, const std::string& steps,
                        const std::string& cause) const {
    write("k.tc", over_matrix(body));
    write("k.schedule", steps);
    expect_quick_refusal("show k.tc --emit loops --schedule k.schedule", cause);
  }

  void refuses_plan(const std::string& workloads, const std::string& cause) const {
    write("plan.json", R"({"workloads": [)" + workloads + "]}");
    expect_quick_refusal("tune --dry-run plan.json", cause);
  }

  /// Runs a C program against the export of what has been tuned.
  std::string call_export(const std::string& body) const {
    strop("export --name big");
    write("main.c",
          "#include <stdio.h>\n#include <stdlib.h>\n#include \"big.h\"\nint main(void) {" + body +
              "}");
    const Outcome outcome =
        shell(STROP_C_COMPILER " main.c -Idist/include dist/lib/libbig.a -lm && ./a.out");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }
};

TEST_F(Limits, OfAKernel) {
  refuses_kernel(repeated("# {0}\n", 200'000), "the limit of 1048576 bytes");
  refuses_kernel(over_matrix(repeated("Y = 1 ", 100'000)), "the limit is 1000 statements");
  refuses_kernel(over_matrix("Y = " + std::string(1'000'000, '(')), "the limit of 200 levels");
  refuses_kernel(over_matrix("Y = " + repeated("1+1+1+1+1+", 100'000) + "1"),
                 "limit of 1000 operations");
  refuses_kernel(over_matrix("Y = t99 where t0 = X(0,0)" + repeated(", t{1} = t{0} * t{0}", 99)),
                 "the limit of 20000 operations");
  refuses_kernel(over_matrix("Y(i" + repeated(",i{0}", 16) + ") = 1"), "limit is 16 dimensions");
  refuses_kernel(over_matrix("Y +=! 1" + repeated(" * X(i{0},j{0})", 17)), "limit is 32 indices");
  refuses_kernel("def f(float(N" + repeated(",N{0}", 15) + ") X) -> (Y) { Y(i" +
                     repeated(",i{0}", 15) + ") = X(i" + repeated(",i{0}+1", 15) + ") }",
                 "the limit of 1024 terms");
  expect_quick_refusal("check /dev/zero", "not a text file");
  expect_quick_refusal("check matmul --size M=4000000000,N=4000000000", "can be addressed");
}

TEST_F(Limits, OfASchedule) {
  const std::string copy = "Y(i,j) = X(i,j)";
  refuses_schedule(copy, repeated("Y: split j by 2 into j{0} j\n", 100'000),
                   "k.schedule:201:1: error: the limit is 200 steps on one stage");
  refuses_schedule(copy, repeated("Y: fuse i j into k\nY: split k by 1{0}1 into i j\n", 50),
                   "k.schedule:100:1: error: in the loops of `Y`, a bound or a subscript is past "
                   "the limit of 1000 terms");
  refuses_schedule(
      "Y +=! X(i,j)",
      "Y: rfactor i by 2 into P0\n" + repeated("P{0}: rfactor j by 2 into P{1}\n", 300),
      "the limit is 64 axes");
  refuses_schedule(
      "T0(i,j) = X(i,j)" + repeated(" T{1}(i,j) = T{0}(i,j)", 900) + " Y(i,j) = T900(i,j)",
      repeated("T{0}: compute_at T{1} j\n", 900), "the limit is 256 loops");
}

TEST_F(Limits, OfAPlan) {
  const auto sized = [](const std::string& sizes) {
    return R"({"kernel": "relu", "sizes": {)" + sizes + "}}";
  };
  refuses_plan(sized(repeated(R"("N{0}": [1, 2],)", 64)), "over 10000 shapes");
  write("one.tc", "def one() -> (y) { y = 1 }");
  refuses_plan(repeated(R"({{"kernel": "one.tc"}},)", 10'001), "over 10000 shapes");
  refuses_plan(sized(repeated(R"("N{0}": 1,)", 100'000)), "the limit is 256 sizes");
  refuses_plan(std::string(1'000'000, '['), "nested over 16 deep");
  refuses_plan(std::string(17 << 20, ' '), "the limit of 16 MiB");
  refuses_plan(repeated("1,1,1,1,1,1,1,1,1,1,", 200'000), "the limit is 500000 values");
  refuses_plan("{\"" + std::string(15 << 20, 'k') + "\": 1}", "unknown key");
}

TEST_F(Limits, TwoHundredStatementsAreRunTunedAndExported) {
  // Each pair of statements sets a row's maximum to its own number.
  const std::string pair = " S{0}(i) max=! T{0}(i,j)  T{1}(i,j) = T{0}(i,j) - S{0}(i) + {1}";
  write("k.tc", over_matrix("T0(i,j) = X(i,j)" + repeated(pair, 20) + " Y(i,j) = T20(i,j)" +
                            repeated(" Y(i,j) += 1", 158)));
  save("x.npy", {1, 3}, {5, 7, 4});
  strop("run k.tc --in X=x.npy --out Y=y.npy");
  EXPECT_THAT(load("y.npy"), ElementsAre(176, 178, 175));

  EXPECT_EQ(strop_json("tune k.tc --size M=4,N=16 --trials 2 --threads 1")
                .at("workloads")[0]
                .at("failures"),
            0);
  EXPECT_EQ(call_export(R"(
    float x[] = {5, 7, 4}, y[3];
    if (big_f(x, y, 1, 3)) return 1;
    printf("%g %g %g", y[0], y[1], y[2]);)"),
            "176 178 175");
}

TEST_F(Limits, AFaultInOneOfManyLoopsFailsTheCall) {
  write("k.tc", "def f(int32(N) J) -> (Y) { T0(i) = J(i)" +
                    repeated(" T{1}(i) = T{0}(J(i)) + 1", 40) + " Y(i) = T40(T20(i) - 20) - 40 }");
  save("fine.npy", {2000}, {}, Type::int32());
  strop("run k.tc --in J=fine.npy --out Y=y.npy --threads 1");
  EXPECT_THAT(load("y.npy"), Each(0));
  save("stray.npy", {2000}, {0, 2000}, Type::int32());
  EXPECT_THAT(shell("strop run k.tc --in J=stray.npy --threads 1").err,
              HasSubstr("`T0` is read at 2000"));
}

/// The full tests also tune at the size of the call, which takes minutes.
TEST_F(Limits, AnExportTakesOverTwoBillionElements) {
  const bool full = std::getenv("STROP_FULL_TESTS") != nullptr && !STROP_SANITIZED;
  write("k.tc", R"(def f(uint8(R,C) X) -> (top, share) {
    top(r) max=! X(r,c)
    share(r) = top(r) * 65536.0 / (R * C)
  })");
  const std::string sizes = full ? "R=32769,C=65536" : "R=33,C=256";
  EXPECT_EQ(strop_json("tune k.tc --trials 1 --size " + sizes).at("workloads")[0].at("failures"),
            0);
  EXPECT_EQ(call_export(R"(
    enum { R = 32769, C = 65536 };
    static uint8_t top[R];
    static float share[R];
    uint8_t* x = calloc(R, C);
    x[(size_t)R * C - 1] = 7;
    if (big_f(x, top, share, R, C)) return 1;
    printf("%d %d %.3f", top[0], top[R - 1], share[R - 1] * R);)"),
            "0 7 7.000");
}

}  // namespace
}  // namespace strop::cli
