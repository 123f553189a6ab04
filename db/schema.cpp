#include "db/schema.h"

#include "core/support/error.h"

namespace strop {
namespace {

constexpr int64_t kApplicationId = 0x53747270;  // "Strp".

// Identities are indices and not constraints, so that a migration can widen one in place.
// An `id` holds within one file, and a `uid` in every file that the record is merged into.
constexpr const char* kFirstSchema = R"sql(
CREATE TABLE devices (
  id     INTEGER PRIMARY KEY,
  name   TEXT NOT NULL,
  target TEXT NOT NULL,
  caches TEXT NOT NULL,
  limits TEXT NOT NULL,
  driver TEXT NOT NULL
);
CREATE UNIQUE INDEX device_identity ON devices (name, target);

CREATE TABLE programs (
  id          INTEGER PRIMARY KEY,
  digest      TEXT NOT NULL,
  name        TEXT NOT NULL,
  text        TEXT NOT NULL,
  structure   TEXT NOT NULL,
  source      TEXT NOT NULL,
  source_name TEXT NOT NULL,
  used_at     REAL NOT NULL
);
CREATE UNIQUE INDEX program_identity ON programs (digest);

CREATE TABLE workloads (
  id        INTEGER PRIMARY KEY,
  program   INTEGER NOT NULL REFERENCES programs,
  device    INTEGER NOT NULL REFERENCES devices,
  sizes     TEXT NOT NULL,
  target    TEXT NOT NULL,
  threads   INTEGER NOT NULL,
  cache     TEXT NOT NULL,
  constants TEXT NOT NULL
);
CREATE UNIQUE INDEX workload_identity
  ON workloads (program, sizes, target, threads, cache, constants, device);

CREATE TABLE runs (
  id             INTEGER PRIMARY KEY,
  uid            TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
  workload       INTEGER NOT NULL REFERENCES workloads,
  budget_seconds REAL,
  budget_trials  INTEGER,
  spent_seconds  REAL NOT NULL,
  spent_trials   INTEGER NOT NULL,
  seed           INTEGER NOT NULL,
  strategy       TEXT NOT NULL,
  state          TEXT NOT NULL,
  ending         TEXT NOT NULL,
  version        TEXT NOT NULL,
  owner          TEXT NOT NULL DEFAULT '',
  started_at     REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400),
  updated_at     REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
);
CREATE UNIQUE INDEX run_identity ON runs (uid);
CREATE INDEX runs_by_workload ON runs (workload);

CREATE TABLE trials (
  id              INTEGER PRIMARY KEY,
  uid             TEXT NOT NULL DEFAULT (lower(hex(randomblob(16)))),
  run             INTEGER NOT NULL REFERENCES runs,
  workload        INTEGER NOT NULL REFERENCES workloads,
  number          INTEGER NOT NULL,
  status          TEXT NOT NULL,
  incumbent       INTEGER NOT NULL,
  challenger      INTEGER NOT NULL DEFAULT 0,
  crowned_at      REAL NOT NULL DEFAULT 0,
  seconds         REAL,
  predicted       REAL,
  ratio           REAL,
  against         INTEGER REFERENCES trials,
  share_of_peak   REAL,
  speedup         REAL,
  error           REAL,
  compile_seconds REAL NOT NULL,
  created_at      REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400),
  compiler        TEXT NOT NULL DEFAULT '',
  code_digest     TEXT NOT NULL,
  message         TEXT NOT NULL,
  schedule        TEXT NOT NULL,
  schedule_digest TEXT NOT NULL,
  choices         TEXT NOT NULL,
  samples         TEXT NOT NULL
);
CREATE UNIQUE INDEX trial_identity ON trials (uid);
CREATE INDEX challengers_by_workload ON trials (workload) WHERE challenger;
-- The dashboard counts, filters and thins from these alone, and reads only the rows that it shows.
CREATE INDEX trials_by_workload ON trials (workload, id, number, run, status);
CREATE INDEX trials_by_time ON trials (workload, seconds, id, run, status);
CREATE INDEX incumbents_by_workload ON trials (workload, id, number, run, seconds) WHERE incumbent;
CREATE INDEX failures_by_workload ON trials (workload, status, message) WHERE status <> 'ok';

CREATE TABLE baselines (
  trial      INTEGER NOT NULL REFERENCES trials,
  library    TEXT NOT NULL,
  version    TEXT NOT NULL,
  ratio      REAL,
  ratio_low  REAL NOT NULL,
  ratio_high REAL NOT NULL,
  rounds     INTEGER NOT NULL,
  message    TEXT NOT NULL,
  created_at REAL NOT NULL DEFAULT ((julianday('now') - 2440587.5) * 86400)
);
CREATE UNIQUE INDEX baseline_identity ON baselines (trial, library);

-- Where each unfinished campaign stands. These stay with their file.
CREATE TABLE campaigns (
  id            INTEGER PRIMARY KEY,
  digest        TEXT NOT NULL,
  owner         TEXT NOT NULL,
  spent_seconds REAL NOT NULL,
  runs          TEXT NOT NULL,
  updated_at    REAL NOT NULL
);
)sql";

}  // namespace

std::vector<const char*>& migrations() {
  static std::vector<const char*> list{kFirstSchema};  // Append; never edit a released entry.
  return list;
}

int64_t schema_version(const sqlite::Connection& connection) {
  // One statement reads one snapshot, even while another process creates the tables.
  sqlite::Statement row = connection.query(
      "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "
      "FROM pragma_application_id, pragma_user_version");
  row.step();
  const int64_t application = row.integer();
  const int64_t version = row.integer();
  const int64_t objects = row.integer();

  if (application == 0 && version == 0 && objects == 0) return 0;
  if (application != kApplicationId || version < 1) {
    throw InputError("{} is not a Strop database: it belongs to another application",
                     connection.path());
  }
  if (version > latest_schema_version()) {
    throw InputError(
        "the database {} is from a newer Strop: its schema is version {}, and this "
        "Strop reads up to version {}",
        connection.path(), version, latest_schema_version());
  }
  return version;
}

void upgrade_schema(const sqlite::Connection& connection, int64_t wanted) {
  if (schema_version(connection) >= wanted) return;
  connection.use_write_ahead_log();
  connection.execute("PRAGMA foreign_keys = OFF");  // A migration may rebuild a table.

  // The version is read again under the lock: another process may have got here first.
  sqlite::Transaction transaction(connection);
  for (int64_t version = schema_version(connection); version < wanted; ++version) {
    connection.execute_script(migrations().at(static_cast<size_t>(version)));
  }
  connection.execute(fmt::format("PRAGMA application_id = {}", kApplicationId));
  connection.execute(fmt::format("PRAGMA user_version = {}", wanted));
  transaction.commit();
}

}  // namespace strop
