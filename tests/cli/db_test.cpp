// `strop db`.
#include <nlohmann/json.hpp>

#include "core/support/files.h"
#include "core/support/text.h"
#include "tests/cli/cli_fixture.h"

namespace strop::cli {
namespace {

using nlohmann::json;
using testing::ContainsRegex;
using testing::HasSubstr;

class DbCommand : public CliTest {
 protected:
  static constexpr const char* kTune = "tune matmul --size M=24,N=48,K=16 --threads 1 ";

  /// strop.db becomes the file that the first schema's Strop wrote.
  void restore_fixture() const {
    write("strop.db", "");
    run_sql(read_file(STROP_SOURCE_DIR "/tests/db/schema_1.sql"));
  }

  std::string fingerprint(const std::string& files) const { return shell("cksum " + files).out; }
};

TEST_F(DbCommand, MergingTwiceChangesNoByteAndASourceNeverChanges) {
  restore_fixture();
  const std::string source = fingerprint("strop.db");
  const json first = strop_json("db merge strop.db --db all.db").at(0);
  EXPECT_EQ(first.at("trials"), strop_json("log").size());
  EXPECT_EQ(strop("best --json --db all.db"), strop("best --json"));

  const std::string merged = fingerprint("all.db");
  EXPECT_THAT(strop("db merge strop.db --db all.db"), HasSubstr("0 new trials"));
  strop("db merge all.db");
  EXPECT_THAT(shell("ln -s all.db link.db && strop db merge link.db --db all.db").err,
              HasSubstr("is the destination"));
  EXPECT_EQ(fingerprint("strop.db all.db"), source + merged);
  EXPECT_EQ(shell("ls").out, "all.db\nlink.db\nstrop.db\n");
}

TEST_F(DbCommand, ABadSourceStopsItBeforeAnythingIsMade) {
  restore_fixture();
  write("notes.txt", "no database");
  expect_refused("db merge strop.db missing.db --db all.db", {"no database at missing.db"});
  expect_refused("db merge strop.db notes.txt --db all.db", {"notes.txt is not a database"});
  expect_refused("db load notes.txt --db all.db", {"notes.txt, line 1"});
  expect_refused("db load . --db all.db", {"cannot read ."});
  expect_refused("db merge", {"SOURCE", "`strop db merge --help`"});
  expect_refused("db", {"`merge`"});
  EXPECT_FALSE(exists("all.db"));
}

TEST_F(DbCommand, RecordsOfAnotherInstructionSetAreNotExportedHoweverFast) {
  for (const auto& [target, seconds] : {std::pair{"avx2", 2e-3}, {"avx512", 1e-3}}) {
    strop(kTune + std::string("--trials 1"));
    run_sql(fmt::format(
        "UPDATE devices SET target = 'cpu:{0}'; UPDATE workloads SET target = 'cpu:{0}'; "
        "UPDATE trials SET seconds = {1}",
        target, seconds));
    shell(fmt::format("mv strop.db {}.db", target));
  }
  strop("db merge avx2.db avx512.db");
  EXPECT_EQ(strop_json("best").size(), 2);
  const json variants = strop_json("export --target cpu:avx2").at("kernels").at(0).at("variants");
  ASSERT_EQ(variants.size(), 1);
  EXPECT_EQ(variants[0].at("seconds"), 2e-3);
}

TEST_F(DbCommand, TheNextTuneGivesTheOtherWinnerItsRematch) {
  const std::string naive = "schedule 1\n";
  strop(kTune + std::string("--trials 1 --db other.db"));
  strop(kTune + std::string("--trials 1"));
  run_sql(
      fmt::format("UPDATE trials SET schedule = '{}', schedule_digest = '{}', code_digest = '', "
                  "seconds = 1e-9",
                  naive, digest(naive)));
  EXPECT_EQ(strop_json("db merge other.db").at(0).at("challengers"), 1);
  EXPECT_EQ(strop_json("best").at(0).at("schedule"), naive);

  const Outcome next = shell(fmt::format("strop {} --trials 1 --verbose", kTune));
  EXPECT_THAT(next.err, HasSubstr("final rematch: trial 2 "));
  EXPECT_NE(strop_json("best").at(0).at("schedule"), naive);
  EXPECT_THAT(strop("db dump"), Not(HasSubstr("\"challenger\":1")));
}

TEST_F(DbCommand, ADumpLoadsToTheSameBestAndTheSameLibrary) {
  restore_fixture();
  EXPECT_EQ(shell("strop db dump | strop db load - --db copy.db").status, 0);
  EXPECT_EQ(strop("log --json --db copy.db"), strop("log --json"));
  EXPECT_EQ(strop("best --json --db copy.db"), strop("best --json"));
  const Outcome exports =
      shell("strop export && mv dist first && strop export --db copy.db && diff -r first dist");
  EXPECT_EQ(exports.status, 0) << exports.out << exports.err;
}

TEST_F(DbCommand, ADumpThatCouldNotBeRestoredFails) {
  restore_fixture();
  const Outcome full = shell("strop db dump > /dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("No space left"));

  run_sql("UPDATE trials SET samples = '[1,' WHERE id = 2");
  const Outcome damaged = shell("strop db dump");
  EXPECT_EQ(damaged.status, 1);
  EXPECT_THAT(damaged.err, HasSubstr("may not load: trial 2"));
}

TEST_F(DbCommand, CheckNamesEachDamagedRecord) {
  restore_fixture();
  EXPECT_EQ(strop_json("db check").at("damaged"), json::array());

  const std::string illegal = "schedule 1\nC: unroll nothing\n";
  run_sql(
      fmt::format("UPDATE trials SET samples = '[1,' WHERE id = 1; "
                  "UPDATE trials SET schedule = '{}', schedule_digest = '{}' WHERE id = 2; "
                  "UPDATE trials SET run = 99 WHERE id = 3; "
                  "UPDATE programs SET text = 'x', digest = '{}' WHERE id = 2",
                  illegal, digest(illegal), digest("x")));
  const Outcome outcome = shell("strop db check --json");
  EXPECT_EQ(outcome.status, 1);
  std::vector<std::string> named;
  const json report = json::parse(outcome.out);
  for (const json& each : report.at("damaged")) {
    named.push_back(each.at("record").get<std::string>() + " " + each.at("id").dump());
  }
  EXPECT_THAT(named, testing::UnorderedElementsAre("trial 1", "trial 2", "trial 3", "program 2"));
  EXPECT_THAT(shell("strop db check strop.db").out, ContainsRegex("trial 2: .*nothing"));

  const Outcome merged = shell("strop db merge strop.db --db rest.db");
  EXPECT_EQ(merged.status, 1);
  EXPECT_THAT(merged.err, HasSubstr("left out trial 1: `samples`"));
}

TEST_F(DbCommand, CheckFindsADamagedPage) {
  restore_fixture();
  const Outcome outcome =
      shell("dd if=/dev/zero of=strop.db bs=4096 seek=2 count=1 conv=notrunc && strop db check");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("file: "));
}

TEST_F(DbCommand, EveryCommandRefusesANewerDatabaseUntouched) {
  restore_fixture();
  shell("strop db dump > old.jsonl && cp strop.db old.db");
  write("plan.json", R"({"workloads": [{"kernel": "softmax", "sizes": {"R": 4, "C": 8}}]})");
  save("a.npy", {2, 2});
  run_sql("PRAGMA user_version = 2");
  const std::string before = fingerprint("*");
  for (const char* command :
       {"best", "log", "explain", "export", "report", "serve --port 0", "show --trial 1",
        "verify --trial 1", "show matmul --size M=2,N=2,K=2",
        "run matmul --in A=a.npy --in B=a.npy", kTune, "tune plan.json",
        "tune plan.json --slurm ''", "db check", "db dump", "db load old.jsonl", "db merge old.db",
        "db merge strop.db --db old.db"}) {
    expect_refused(command, {"strop.db is from a newer Strop"});
  }
  EXPECT_EQ(fingerprint("*"), before);
}

}  // namespace
}  // namespace strop::cli
