// What `strop export` proves of a library, and what can be done with it afterwards.
#include <nlohmann/json.hpp>

#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Shipping : public CliTest {
 protected:
  Outcome succeed(const std::string& script) const {
    Outcome outcome = shell(script);
    EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.out << outcome.err;
    return outcome;
  }
};

TEST_F(Shipping, TheManifestAloneGivesTheSameBytes) {
  strop("tune sum --size R=24,C=48 --trials 2 --threads 2");
  EXPECT_THAT(strop("export --name mine"), HasSubstr(" calls against the reference"));
  // On one core, and as if on a narrower processor.
  EXPECT_THAT(succeed("rm strop.db* && cp dist/manifest.json lock.json && "
                      "core=$(taskset -pc $$ | grep -o '[0-9]*$') && STROP_MAX_ISA=sse2 "
                      "taskset -c $core strop export --from lock.json --out again")
                  .out,
              HasSubstr("Every file has the bytes that the manifest records"));
  succeed("diff -r dist again && " STROP_C_COMPILER
          " again/test/mine_test.c again/lib/libmine.a -lm && ./a.out --check");
  EXPECT_FALSE(exists("strop.db"));

  succeed(R"(sed -i 's/"threads": 2/"threads": 3/' dist/manifest.json)");
  const Outcome edited = succeed("strop export --from dist --json");
  EXPECT_EQ(nlohmann::json::parse(edited.out).at("reproduced"), false);
  EXPECT_THAT(edited.err, AllOf(HasSubstr("`include/mine.h`"), HasSubstr("it was edited")));
}

TEST_F(Shipping, FromRefusesWhatIsNoManifestAndFlagsThatSelect) {
  write("other.json", "{}");
  expect_refused("export --from absent.json", {"absent.json"});
  expect_refused("export --from other.json", {"not the manifest of an export"});
  expect_refused("export --from other.json --size M=1", {"--from", "--size"});
  EXPECT_FALSE(exists("dist"));
}

TEST_F(Shipping, ALibraryThatIsWrongOrCrashesReplacesNothing) {
  // Kernels call the float32 function of the C library, and the reference the float64 one.
  write("root.tc", "def root(float(N) X) -> (Y) { Y(i) = cbrt(X(i)) }");
  strop("tune root.tc --size N=9 --trials 1");
  succeed("strop export --name old && cp -r dist before");
  for (const auto& [fault, cause] : {std::pair("return 42", "Y[0] is 42; expected"),
                                     {"__builtin_trap()", "it ended with the signal"}}) {
    write("faulty.c", std::string("float cbrtf(float x) { ") + fault + "; }");
    const Outcome outcome = shell(STROP_C_COMPILER
                                  " -shared -fPIC -o faulty.so faulty.c && LD_PRELOAD=./faulty.so "
                                  "ASAN_OPTIONS=verify_asan_link_order=0 strop export");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err,
                AllOf(HasSubstr("nothing was exported, as kernels_root N=9"), HasSubstr(cause)));
    succeed("diff -r before dist");
  }
}

TEST_F(Shipping, TheExampleInCLinksAnExportAndIsRight) {
  strop("tune " STROP_SOURCE_DIR "/examples/matmul.tc --size M=128,N=3072,K=768 --trials 1");
  strop("tune " STROP_SOURCE_DIR "/examples/layernorm.tc --size R=4096,C=768 --trials 1");
  strop("export");
  EXPECT_THAT(succeed(STROP_C_COMPILER " -O2 -Wall -Wextra -Werror " STROP_SOURCE_DIR
                                       "/examples/call_kernels.c -Idist/include "
                                       "dist/lib/libkernels.a -lm && ./a.out")
                  .out,
              AllOf(HasSubstr("matmul M=128 N=3072 K=768 (tuned): right answer"),
                    HasSubstr("layernorm R=1001 C=257 (not tuned): right answer")));
}

}  // namespace
}  // namespace strop::cli
