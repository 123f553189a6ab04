// Records on their way between files: merging, JSON Lines and checking.
#include "db/merge.h"

#include <gmock/gmock.h>

#include <random>
#include <set>
#include <sstream>

#include "db/check.h"
#include "db/json_lines.h"
#include "db/sqlite.h"

namespace strop {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::FieldsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;
using testing::ThrowsMessage;

/// A file that a tuner fills. A trial's schedule is its name, and a workload's is its size.
struct File {
  RecordId workload(int64_t size = 1) {
    return database.add_workload(
        {.program = program, .device = device, .sizes = {{"M", size}}, .target = "cpu:avx2"});
  }

  RecordId add(const std::string& name, double seconds, bool wins, int64_t size = 1) {
    TrialRecord trial{.workload = workload(size),
                      .schedule = name,
                      .choices = {{"rows", 4}},
                      .status = "ok",
                      .seconds = seconds,
                      .samples = {seconds / 3},
                      .incumbent = wins};
    trial.run = database.add_run({.workload = trial.workload, .seed = ~uint64_t{0}});
    trial.compiler = compiler;
    if (const auto rival = database.best_trial(trial.workload)) trial.against = rival->id;
    return database.add_trial(trial);
  }

  TrialRecord find(const std::string& name) const {
    return database.trial(
        database.connection().execute("SELECT id FROM trials WHERE schedule = ?", name));
  }

  /// As a closing does.
  void crown(const std::string& name, double speedup = 1) {
    TrialRecord trial = find(name);
    trial.speedup = speedup;
    for (const TrialRecord& met : database.challengers(trial.workload)) {
      database.dismiss_challenger(met.id);
    }
    database.crown_trial(trial);
  }

  std::string best(int64_t size = 1) { return database.best_trial(workload(size))->schedule; }

  std::vector<std::string> challengers() {
    std::vector<std::string> names;
    for (const TrialRecord& trial : database.challengers(workload()))
      names.push_back(trial.schedule);
    return names;
  }

  MergeReport take(const File& source) { return merge(database, source.database); }

  std::string dump() const {
    std::string text;
    write_json_lines(database, [&](const std::string& line) { text += line + '\n'; });
    return text;
  }

  void damage(const std::string& sql) const {
    database.connection().execute_script(("PRAGMA foreign_keys = OFF; " + sql).c_str());
  }

  Database database = Database::temporary();
  RecordId device = database.add_device({.name = "Chip", .target = "cpu:avx2"});
  RecordId program = database.add_program({.name = "matmul", .text = "text"});
  std::string compiler = "new";
};

class Merging : public testing::Test {
 protected:
  File a;
  File b;
};

TEST_F(Merging, RemapsReferencesAndNumbers) {
  a.add("other", 1, true, 2);
  a.add("a", 5, true);
  b.add("b1", 3, true);
  b.database.set_baselines(b.add("b2", 2, true), {{.library = "MKL", .ratio = 0.5}});
  b.add("b3", 1, true, 3);

  const MergeReport report = a.take(b);
  EXPECT_EQ(report.trials, 3);
  EXPECT_EQ(report.workloads, 1);
  const TrialRecord moved = a.find("b2");
  EXPECT_EQ(moved.workload, a.workload());
  EXPECT_EQ(moved.number, 3);
  EXPECT_EQ(moved.against, a.find("b1").id);
  EXPECT_EQ(moved.run, a.database.runs(a.workload()).back().id);
  EXPECT_EQ(moved.created_at, b.find("b2").created_at);
  EXPECT_THAT(a.database.baselines(moved.id), ElementsAre(Field(&BaselineRecord::ratio, 0.5)));
}

TEST_F(Merging, OfWinnersThatNeverMetTheShorterTimeLeadsAndTheOtherIsOwedARematch) {
  a.add("fast", 1, true);
  b.add("slow", 2, true);
  for (const auto& [first, second] : {std::pair{&a, &b}, {&b, &a}}) {
    File both;
    both.take(*first);
    EXPECT_EQ(both.take(*second).challengers, 1);
    EXPECT_EQ(both.best(), "fast");
    EXPECT_THAT(both.challengers(), ElementsAre("slow"));
  }
}

TEST_F(Merging, AWinnerThatBeatOursIsTheBestWhateverItsTime) {
  a.add("old", 1, true);
  b.take(a);
  b.add("new", 2, true);
  EXPECT_EQ(a.take(b).new_bests, 1);
  EXPECT_EQ(a.best(), "new");
  EXPECT_THAT(a.challengers(), IsEmpty());
}

TEST_F(Merging, ASourceThatHasGrownBringsItsNewTrialsAndALaterCrowning) {
  b.add("first", 2, true);
  b.database.set_baselines(b.add("second", 1, true), {{.library = "MKL"}});
  a.take(b);
  File backup;
  backup.take(b);

  b.add("third", 3, false);
  b.crown("first", 7);
  b.damage(
      "UPDATE runs SET spent_trials = 9, updated_at = updated_at + 1 WHERE id = 1; "
      "UPDATE baselines SET library = 'OpenBLAS', created_at = created_at + 1");
  EXPECT_EQ(a.take(b).trials, 1);
  a.take(backup);
  EXPECT_EQ(a.best(), "first");
  EXPECT_EQ(a.find("first").speedup, 7);
  EXPECT_EQ(a.database.runs(a.workload()).at(0).spent_trials, 9);
  EXPECT_THAT(a.database.baselines(a.find("second").id),
              ElementsAre(Field(&BaselineRecord::library, "OpenBLAS")));
}

TEST_F(Merging, ARematchThatWasHeldInACopyIsNotOwedAgain) {
  a.add("fast", 1, true);
  b.add("slow", 2, true);
  a.take(b);
  File job;
  job.take(a);
  ASSERT_THAT(job.challengers(), ElementsAre("slow"));
  job.crown("fast");
  a.take(job);
  a.take(b);
  EXPECT_THAT(a.challengers(), IsEmpty());
}

TEST_F(Merging, WinnersOfDifferentCompilersDoNotCompete) {
  a.add("current", 2, true);
  b.compiler = "old";
  b.add("stale", 1, true);
  EXPECT_EQ(a.take(b).challengers, 0);
  EXPECT_EQ(a.database.best_trial(a.workload(), "new")->schedule, "current");
  EXPECT_EQ(a.database.best_trial(a.workload(), "old")->schedule, "stale");
}

TEST_F(Merging, TheProgramAndTheDriverThatWereUsedLastStaySo) {
  b.database.add_program({.name = "matmul", .text = "older"});
  b.database.add_device(
      {.name = "Chip", .target = "cpu:avx2", .limits = {{"x", 1}, {"y", 1}}, .driver = "1"});
  b.add("b", 1, true);
  b.damage("UPDATE programs SET used_at = 1; UPDATE runs SET updated_at = 1");
  a.database.add_device(
      {.name = "Chip", .target = "cpu:avx2", .limits = {{"x", 2}}, .driver = "2"});
  a.add("a", 1, true);
  a.take(b);
  b.take(a);
  for (const File* file : {&a, &b}) {
    EXPECT_EQ(file->database.programs().back().text, "text");
    EXPECT_EQ(file->database.devices().at(0).driver, "2");
    EXPECT_THAT(file->database.devices().at(0).limits, ElementsAre(Pair("x", 2), Pair("y", 1)));
  }
}

TEST_F(Merging, InAnyOrderLosesNoTrialRepeatsNoneAndChangesNothingTheSecondTime) {
  std::mt19937 random(1);
  std::array<File, 3> files;
  std::array<std::set<std::string>, 3> expected;
  for (int step = 0; step < 150; ++step) {
    const size_t one = random() % 3;
    const size_t other = (one + 1 + (random() % 2)) % 3;
    File& file = files.at(one);
    const auto action = random() % 4;
    if (action == 0 && !expected.at(one).empty()) {
      file.crown(*std::next(expected.at(one).begin(), random() % expected.at(one).size()), step);
    } else if (action == 1) {
      file.take(files.at(other));
      const std::string once = file.dump();
      file.take(files.at(other));
      ASSERT_EQ(file.dump(), once) << "step " << step;
      expected.at(one).insert(expected.at(other).begin(), expected.at(other).end());
    } else {
      file.add(std::to_string(step), 1 + (random() % 9), action == 2, 1 + (random() % 2));
      expected.at(one).insert(std::to_string(step));
    }
    ASSERT_EQ(file.database.connection().execute("SELECT count(*) FROM trials"),
              expected.at(one).size());
  }
  for (const File& file : files) EXPECT_THAT(find_damage(file.database), IsEmpty());
}

TEST_F(Merging, CanTakeSomeWorkloadsAlone) {
  b.add("left", 1, true, 1);
  b.add("taken", 1, true, 2);
  EXPECT_EQ(merge(a.database, b.database, std::vector<RecordId>{}).workloads, 0);
  EXPECT_EQ(merge(a.database, b.database, std::vector{b.workload(2)}).trials, 1);
  EXPECT_EQ(a.best(2), "taken");
}

TEST_F(Merging, ThatFailsHalfWayLeavesNothing) {
  b.add("first", 2, true);
  b.add("second", 1, true);
  a.damage(
      "CREATE TRIGGER full BEFORE INSERT ON trials WHEN new.number = 2 "
      "BEGIN SELECT raise(FAIL, 'no room'); END");
  const std::string before = a.dump();
  EXPECT_THROW(a.take(b), Error);
  EXPECT_EQ(a.dump(), before);
}

TEST_F(Merging, NamesDamagedRecordsAndTakesTheRest) {
  for (const char* name : {"deleted", "whole", "cut", "orphan", "text"}) b.add(name, 1, true);
  b.damage(
      "DELETE FROM trials WHERE id = 1; UPDATE trials SET schedule = 'c' WHERE id = 3; "
      "DELETE FROM runs WHERE id = 4; UPDATE trials SET seconds = 'fast' WHERE id = 5");
  const auto cut = FieldsAre("trial", 3, HasSubstr("`schedule` does not match"));
  const auto orphan = FieldsAre("trial", 4, HasSubstr("`run` is gone"));
  const auto text = FieldsAre("trial", 5, HasSubstr("`seconds` is not a number"));
  EXPECT_THAT(a.take(b).damaged, ElementsAre(cut, orphan, text));
  EXPECT_EQ(a.best(), "whole");
  EXPECT_THAT(find_damage(a.database), IsEmpty());
  EXPECT_THAT(find_damage(b.database),
              testing::IsSupersetOf(std::vector<testing::Matcher<Damage>>{
                  cut, orphan, text, FieldsAre("trial", 2, HasSubstr("`against` is gone"))}));
}

using JsonLines = Merging;

Database load(const std::string& text) {
  std::istringstream stream(text);
  return read_json_lines(stream, "t.jsonl");
}

TEST_F(JsonLines, ARoundTripKeepsEveryColumn) {
  b.add("other", 3, true);
  a.add("it's\n\"µ\"", 0.1, true);
  a.database.set_baselines(a.add("best", 1e-7 / 3, true), {{.library = "MKL", .ratio = 2}});
  a.crown("best", 1.5);
  a.take(b);
  Database copy = Database::temporary();
  merge(copy, load(a.dump()));

  for (const char* table : {"devices", "programs", "workloads", "runs", "trials", "baselines"}) {
    const auto columns =
        copy.connection().execute("SELECT count(*) FROM pragma_table_info(?)", table);
    sqlite::Statement original =
        a.database.connection().query(fmt::format("SELECT * FROM {}", table));
    sqlite::Statement loaded = copy.connection().query(fmt::format("SELECT * FROM {}", table));
    while (original.step()) {
      ASSERT_TRUE(loaded.step());
      for (int64_t i = 0; i < columns; ++i) EXPECT_EQ(loaded.text(), original.text()) << table << i;
    }
  }
  EXPECT_EQ(copy.best_trial(1)->seconds, 1e-7 / 3);
  EXPECT_EQ(merge(a.database, copy).trials, 0);
}

TEST_F(JsonLines, ADumpThatIsCutAnywhereOrLacksALineIsRefused) {
  a.add("best", 1, true);
  const std::string text = a.dump();
  for (size_t end = text.find('\n'); end + 1 < text.size(); end = text.find('\n', end + 1)) {
    EXPECT_THAT([&] { load(text.substr(0, end + 1)); },
                ThrowsMessage<InputError>(HasSubstr("t.jsonl is cut short")));
    EXPECT_THROW(load(text.substr(0, end + 9)), InputError);
  }
  const size_t trial = text.find(R"({"type":"trial")");
  EXPECT_THAT([&] { load(text.substr(0, trial) + text.substr(text.find('\n', trial))); },
              ThrowsMessage<InputError>(HasSubstr("had 5 records, and 4 are here")));
}

TEST_F(JsonLines, ABadLineIsNamedByItsNumber) {
  const std::string header = "\xEF\xBB\xBF{\"type\": \"strop\", \"schema\": 1}\r\n\n";
  const std::string device =
      R"({"type": "device", "id": 1, "name": "", "target": "", "driver": "", )";
  const std::string whole = device + R"("caches": {}, "limits": {}})";
  const std::string end = "\n{\"type\": \"end\"}\n";
  EXPECT_EQ(load(header + whole + end).devices().size(), 1);
  const std::string deep = std::string(100'000, '[') + std::string(100'000, ']');
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "t.jsonl is empty"},
           {"\xFF\xFE{", "line 1: this is UTF-16"},
           {header + header, "line 3: a second dump"},
           {header + end + whole, "line 5: this follows the `end` line"},
           {whole, "line 1: this is not the first line"},
           {R"({"type": "strop", "schema": 2})", "line 1: it is from a newer Strop"},
           {header + device, "line 3: this is not one whole JSON object"},
           {header + R"({"type": "trail"})", "line 3: `type` is \"trail\""},
           {header + device + R"("caches": {}})", "line 3: `limits` is missing"},
           {header + device + R"("caches": {"l1": "big"}, "limits": {}})",
            "line 3: `caches` is not"},
           {header + device + R"("caches": )" + deep + "}", "line 3: `caches` cannot be"},
           {header + device + R"("cashes": {}})", "line 3: a device has no `cashes`"},
           {header + whole + "\n" + whole, "line 4: this device repeats"},
           {header + R"({"type": "workload", "id": 1, "program": 1, "device": 1, "sizes": {}, )"
                     R"("target": "", "threads": 1, "cache": "", "constants": []})",
            "line 3: this workload refers to a record"}}) {
    EXPECT_THAT([&] { load(text); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace strop
