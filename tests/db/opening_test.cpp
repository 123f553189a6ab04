#include <gmock/gmock.h>

#include <filesystem>
#include <sstream>
#include <thread>

#include "core/support/files.h"
#include "db/check.h"
#include "db/database.h"
#include "db/json_lines.h"
#include "db/merge.h"
#include "db/schema.h"
#include "db/sqlite.h"
#include "db/survey.h"
#include "tests/temp_folder.h"

namespace strop {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Opening : public testing::Test {
 protected:
  void run_sql(const char* sql) const {
    sqlite::Connection(path, sqlite::Access::Create).execute_script(sql);
  }

  auto file_count() const {
    return std::distance(std::filesystem::directory_iterator(folder.path()), {});
  }

  void expect_refused_untouched(const std::string& cause) const {
    const std::string before = read_file(path);
    const auto refusal = ThrowsMessage<InputError>(AllOf(HasSubstr(path), HasSubstr(cause)));
    EXPECT_THAT([&] { Database::open(path); }, refusal);
    EXPECT_THAT([&] { Database::open_existing(path); }, refusal);
    EXPECT_EQ(read_file(path), before);
    EXPECT_EQ(file_count(), 1);
  }

  TempFolder folder;
  std::string path = folder / "strop.db";
};

TEST_F(Opening, AFileThatIsNoDatabaseIsRefusedUntouched) {
  for (const size_t size : {1, 100, 10'000}) {
    write_file(path, std::string(size, 'x'));
    expect_refused_untouched("is not a database");
  }
}

TEST_F(Opening, AnotherApplicationsDatabaseIsRefusedUntouched) {
  run_sql("CREATE TABLE trials (verdict TEXT)");
  expect_refused_untouched("another application");
}

TEST_F(Opening, ANewerSchemaIsRefusedUntouched) {
  Database::open(path);
  run_sql("PRAGMA user_version = 99");
  expect_refused_untouched("newer Strop: its schema is version 99");
}

TEST_F(Opening, ANewerSchemaInAKilledWritersLogIsRefusedUntouched) {
  const TempFolder alive;
  const Database writer = Database::open(alive / "strop.db");
  writer.connection().execute("PRAGMA user_version = 99");
  std::filesystem::copy(alive.path(), folder.path());
  const std::string before = read_file(path) + read_file(path + "-wal");
  EXPECT_THROW(Database::open(path), InputError);
  EXPECT_THROW(Database::open_existing(path), InputError);
  std::filesystem::create_symlink(path, folder / "link.db");
  EXPECT_THROW(Database::open(folder / "link.db"), InputError);
  EXPECT_EQ(read_file(path) + read_file(path + "-wal"), before);
}

TEST_F(Opening, ACopyWithNoWriteAheadLogGetsOneFromItsFirstWriter) {
  Database::in_memory().connection().execute("VACUUM INTO ?", path);
  EXPECT_EQ(Database::open(path).connection().execute(
                "SELECT journal_mode = 'wal' FROM pragma_journal_mode"),
            1);
}

TEST_F(Opening, AFileOfTheFirstSchemaBecomesLikeANewOneAndKeepsItsRecords) {
  run_sql(read_file(STROP_SOURCE_DIR "/tests/db/schema_1.sql").c_str());
  const auto layout = [](const Database& database) {
    sqlite::Statement row = database.connection().query(
        "SELECT group_concat(sql, '\n') FROM (SELECT sql FROM sqlite_schema ORDER BY name)");
    row.step();
    return row.text();
  };
  const Database upgraded = Database::open(path);
  EXPECT_EQ(layout(upgraded), layout(Database::in_memory()));
  EXPECT_EQ(upgraded.count_trials(1), 4);
  EXPECT_EQ(upgraded.best_trial(1)->id, 1);
}

TEST_F(Opening, ADatabaseCutShortIsRefusedUntouched) {
  Database::open(path);
  std::filesystem::resize_file(path, 5000);
  expect_refused_untouched("is damaged");
}

TEST_F(Opening, AFolderOrAPathInAMissingOneIsRefused) {
  EXPECT_THAT([&] { Database::open(folder.path()); },
              ThrowsMessage<InputError>(HasSubstr("is a folder")));
  EXPECT_THAT([&] { Database::open(folder / "no/strop.db"); },
              ThrowsMessage<InputError>(HasSubstr("cannot open")));
}

TEST_F(Opening, AReaderCreatesNothing) {
  EXPECT_FALSE(Database::open_existing(path));
  EXPECT_EQ(file_count(), 0);

  write_file(path, "");
  EXPECT_FALSE(Database::open_existing(path));
  EXPECT_EQ(read_file(path), "");

  Database::open(path);
  EXPECT_TRUE(Database::open_existing(path));
  EXPECT_EQ(file_count(), 1);
}

TEST_F(Opening, AReaderCannotWrite) {
  Database::open(path);
  EXPECT_THROW(Database::open_existing(path)->add_device({.name = "Chip"}), InputError);
}

TEST_F(Opening, AProtectedFolderCanBeRead) {
  using std::filesystem::perms;
  Database::open(path).add_device({.name = "Chip"});
  std::filesystem::permissions(folder.path(), perms::owner_read | perms::owner_exec);
  EXPECT_EQ(Database::open_existing(path)->devices().size(), 1);
  std::filesystem::permissions(folder.path(), perms::owner_all);
}

TEST_F(Opening, ANameIsNeverReadAsAUri) {
  const std::string odd = folder / "50% #1?mode=memory";
  Database::open(odd);
  EXPECT_TRUE(std::filesystem::exists(odd));
}

TEST_F(Opening, ANameIsNeverReadAsMemory) {
  const std::filesystem::path start = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  Database::open(":memory:").add_device({.name = "Chip"});
  std::filesystem::current_path(start);
  EXPECT_EQ(Database::open(folder / ":memory:").devices().size(), 1);
}

TEST_F(Opening, SeveralWritersMayCreateOneFileAtOnce) {
  {
    std::vector<std::jthread> writers(8);
    for (std::jthread& writer : writers) {
      writer = std::jthread([&] { Database::open(path).add_device({.name = "Chip"}); });
    }
  }
  EXPECT_EQ(Database::open(path).devices().size(), 1);
}

/// Today's file and its dump, under a Strop that has one more migration.
class LaterStrop : public Opening {
 protected:
  LaterStrop() {
    run_sql(read_file(STROP_SOURCE_DIR "/tests/db/schema_1.sql").c_str());
    write_json_lines(Database::open(path), [&](const std::string& line) { dump += line + '\n'; });
    migrations().push_back(R"sql(
      ALTER TABLE trials ADD COLUMN nanoseconds REAL NOT NULL DEFAULT 0;
      UPDATE trials SET nanoseconds = coalesce(seconds, 0) * 1e9;
      ALTER TABLE runs RENAME COLUMN owner TO process;
      CREATE TABLE rebuilt (id INTEGER PRIMARY KEY, name TEXT NOT NULL, target TEXT NOT NULL,
                            caches TEXT NOT NULL, limits TEXT NOT NULL, driver TEXT NOT NULL,
                            UNIQUE (name, target));
      INSERT INTO rebuilt SELECT * FROM devices;
      DROP TABLE devices;
      ALTER TABLE rebuilt RENAME TO devices;)sql");
  }
  ~LaterStrop() override { migrations().pop_back(); }

  static void expect_upgraded(const Database& database) {
    EXPECT_EQ(schema_version(database.connection()), latest_schema_version());
    EXPECT_EQ(database.connection().execute(
                  "SELECT count(*) FROM trials WHERE workload = 1 AND nanoseconds = seconds * 1e9"),
              4);
    EXPECT_THAT(find_damage(database), testing::IsEmpty());
  }

  static void expect_mergeable(const Database& source) {
    Database destination = Database::temporary();
    EXPECT_THAT(merge(destination, source).damaged, testing::IsEmpty());
    expect_upgraded(destination);
  }

  std::string dump;
};

TEST_F(LaterStrop, UpgradesAFileThatItWrites) {
  expect_upgraded(Database::open(path));
  EXPECT_EQ(schema_version({path, sqlite::Access::Existing}), latest_schema_version());
}

TEST_F(LaterStrop, ReadsChecksAndMergesAFileWithoutChangingIt) {
  const std::string before = read_file(path);
  expect_upgraded(Database::open_existing(path).value());
  expect_upgraded(Database::open_untouched(path).value());
  expect_mergeable(Database::open_untouched(path).value());
  EXPECT_EQ(Survey(path).count_trials(1), 4);
  EXPECT_THROW(Database::open_existing(path)->add_device({.name = "Chip"}), InputError);
  EXPECT_EQ(read_file(path), before);
  EXPECT_EQ(file_count(), 1);
}

TEST_F(LaterStrop, ReadsWhatAnOlderTunerHasOnlyInItsLog) {
  const sqlite::Connection tuner(path, sqlite::Access::Existing);
  tuner.execute("UPDATE devices SET driver = 'new'");
  EXPECT_EQ(Database::open_untouched(path)->devices().at(0).driver, "new");
}

TEST_F(LaterStrop, LoadsADump) {
  std::istringstream text(dump);
  expect_mergeable(read_json_lines(text, "old.jsonl"));
}

TEST_F(LaterStrop, LeavesAFileAsItWasIfAMigrationFails) {
  const std::string before = read_file(path);
  migrations().back() = "DELETE FROM trials; SELECT nothing";
  EXPECT_THROW(Database::open(path), Error);
  EXPECT_EQ(read_file(path), before);
}

}  // namespace
}  // namespace strop
