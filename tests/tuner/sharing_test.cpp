// A search on a machine that another tuner uses too.
#include <unistd.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "db/sqlite.h"
#include "measure/turns.h"
#include "tests/tuner/tuner_fixture.h"

namespace strop {
namespace {

class Sharing : public TunerTest {
 protected:
  Sharing() {
    setenv("STROP_LOCKS", script_.folder().c_str(), 1);
    claims_ = claims_for(request_.target);
    for (const Claim& claim : claims_) std::filesystem::create_directories(claim.folder);
  }
  ~Sharing() override { setenv("STROP_LOCKS", "", 1); }

  std::vector<Claim> claims_;
  std::atomic<bool> stop_ = false;
};

TEST_F(Sharing, TriesNothingWhileAnotherHasItsCoresAndCanBeStoppedMeanwhile) {
  Turns other(claims_, [] {}, {});
  other.take();
  const auto notice = [&](const std::string& line) {
    EXPECT_THAT(line, testing::HasSubstr("waiting for core"));
    stop_ = true;
  };
  EXPECT_EQ(tune_for({.trials = 1}, {.stop = &stop_, .notice = notice}).end, TuneEnd::Interrupted);
  EXPECT_THAT(trials_, testing::IsEmpty());
}

TEST_F(Sharing, ShowsOthersThatItIsAtWorkDuringALongTrial) {
  script_.set("endless_compile");
  request_.deadlines.compile = 60;
  const std::jthread watcher([&](const std::stop_token& stop) {
    const FileLock lock(claims_.front().folder);
    const auto await_mark = [&](int64_t mark) {
      while (!lock.sees_mark(mark) && !stop.stop_requested()) usleep(10'000);
    };
    await_mark(1);
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    await_mark(std::chrono::ceil<std::chrono::seconds>(now).count() + 1);
    stop_ = true;
  });
  tune_for({.trials = 1}, {.stop = &stop_});
  EXPECT_THAT(trials_, testing::IsEmpty());
}

TEST_F(Sharing, TakesTheLimitsThatAnotherMeasuredWhileItWaited) {
  database_.connection().execute("UPDATE devices SET limits = '{}'");
  Turns other(claims_, [] {}, {});
  other.take();
  const auto finish_measuring = [&](const std::string&) {
    host_limits(database_, request_.target,
                [] { return Limits{.operations_per_second = 1e12, .bandwidths = {{1024, 1e12}}}; });
    other.leave();
  };
  tune_for({.trials = 1}, {.notice = finish_measuring});
  EXPECT_EQ(host_limits(database_, request_.target).operations_per_second, 1e12);
}

}  // namespace
}  // namespace strop
