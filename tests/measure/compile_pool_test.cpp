#include "measure/compile_pool.h"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <set>

#include "core/frontend/notation.h"
#include "tests/measure/scripted_worker/script.h"

namespace strop {
namespace {

using testing::HasSubstr;

Steps split_by(int64_t factor) { return {{"Y", Split{"i", factor, "io", "ii"}}}; }

class CompilePoolTest : public testing::Test {
 protected:
  CompilePool make_pool(int size, double limit = 60, Pulse pulse = [] {}) const {
    const Source source{"test.tc", "def scale(float(N) X) -> (Y) { Y(i) = 2 * X(i) }"};
    return {script_.command(),
            {.program = parse_notation(source).front(),
             .sizes = {{"N", 100}},
             .target = parse_target("cpu", 1)},
            size,
            limit,
            std::move(pulse)};
  }

  WorkerScript script_;
};

TEST_F(CompilePoolTest, CompilesSideBySideAndKeepsTheOrder) {
  CompilePool alone = make_pool(1);
  CompilePool pool = make_pool(3);
  std::vector<std::string> digests;
  for (const int64_t factor : {2, 4, 5, 10, 20}) {
    alone.submit(split_by(factor));
    digests.push_back(alone.take().digest);
  }
  // The first compile cannot end until the last has begun.
  script_.set("waits_for_company ok ok ok ok ok");
  for (const int64_t factor : {2, 4, 5, 10, 20}) pool.submit(split_by(factor));
  for (const std::string& digest : digests) {
    const Build build = pool.take();
    EXPECT_EQ(build.digest, digest);
    EXPECT_TRUE(build.code);
  }
}

TEST_F(CompilePoolTest, CompilesOnlyTheFirstOfSchedulesWithTheSameCode) {
  script_.set("ok ok unused last");
  CompilePool pool = make_pool(3);
  std::set<std::string> seen;
  for (const Steps& steps : {Steps{}, Steps{{"Y", Reorder{{"i"}}}}, split_by(4)}) {
    pool.submit(steps, [&](const std::string& digest) { return seen.insert(digest).second; });
  }
  EXPECT_TRUE(pool.take().code);
  const Build twin = pool.take();
  EXPECT_FALSE(twin.code || twin.failure);
  EXPECT_TRUE(pool.take().code);
  EXPECT_EQ(script_.rest(), "unused last");
}

TEST_F(CompilePoolTest, RefusesAnIllegalScheduleWithTheReason) {
  CompilePool pool = make_pool(1);
  pool.submit({{"Y", Unroll{"nowhere"}}});
  const CandidateFailure failure = pool.take().failure.value();
  EXPECT_EQ(failure.status, TrialStatus::Refused);
  EXPECT_THAT(failure.what(), HasSubstr("nowhere"));
}

TEST_F(CompilePoolTest, NamesEachFaultOfACompilerAndSparesTheOtherBuilds) {
  script_.set("endless_compile compiler_memory ok compiler_error compiler_exit ok");
  CompilePool pool = make_pool(2, 2);
  for (int i = 0; i < 7; ++i) pool.submit(split_by(2 + i));
  std::vector<std::string> outcomes;
  for (int i = 0; i < 7; ++i) {
    const std::optional<CandidateFailure> failure = pool.take().failure;
    outcomes.push_back(failure ? to_string(failure->status) + ": " + failure->what() : "ok");
  }
  EXPECT_THAT(outcomes,
              testing::UnorderedElementsAre("compile_timeout: not compiled after 2.0 s",
                                            "out_of_memory: the worker ran out of memory",
                                            "compile_error: no such instruction",
                                            "crash: the worker exited with status 7: last words",
                                            "ok", "ok", "ok"));
}

TEST_F(CompilePoolTest, KillsACompilerThatOutgrowsItsCap) {
  script_.set("compiler_devours_memory ok");
  CompilePool pool = make_pool(1);
  for (const int64_t factor : {2, 4}) pool.submit(split_by(factor));
  const CandidateFailure failure = pool.take().failure.value();
  EXPECT_EQ(failure.status, TrialStatus::OutOfMemory);
  EXPECT_THAT(failure.what(), HasSubstr("went over its"));
  EXPECT_TRUE(pool.take().code);
}

TEST_F(CompilePoolTest, TriesOnceMoreWhenACompilerIsKilledFromOutside) {
  script_.set("compiler_killed ok compiler_killed compiler_killed ok");
  CompilePool pool = make_pool(1);
  int asked = 0;
  pool.submit(split_by(2), [&](const std::string&) { return ++asked == 1; });
  EXPECT_TRUE(pool.take().code);
  pool.submit(split_by(4));
  EXPECT_EQ(pool.take().failure.value().status, TrialStatus::OutOfMemory);
}

TEST_F(CompilePoolTest, LeavesNoProcessBehindWhenCancelled) {
  script_.set("endless_compile");
  int pulses = 0;
  CompilePool pool = make_pool(2, 600, [&] {
    if (++pulses > 10) throw Cancelled();
  });
  for (const int64_t factor : {2, 4, 5}) pool.submit(split_by(factor));
  EXPECT_THROW(pool.settle(), Cancelled);
  pool.clear();
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace strop
