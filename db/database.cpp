#include "db/database.h"

#include <unistd.h>

#include <filesystem>
#include <utility>

#include "core/support/error.h"
#include "core/support/text.h"
#include "db/json_column.h"
#include "db/rows.h"
#include "db/schema.h"
#include "db/sqlite.h"

namespace strop {
namespace {

namespace fs = std::filesystem;

/// Whether the file exists. Refuses what SQLite would overwrite, hang on or explain poorly.
bool probe_file(const std::string& path) {
  constexpr uintmax_t kSmallestPage = 512;
  if (path.empty()) throw InputError("the path of the database is empty");
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (status.type() == fs::file_type::not_found) return false;
  if (error) throw InputError("cannot open the database {}: {}", path, error.message());
  if (fs::is_directory(status)) throw InputError("{} is a folder, not a database", path);

  const uintmax_t size = fs::file_size(path, error);
  if (error || (size > 0 && size < kSmallestPage)) throw InputError("{} is not a database", path);
  return true;
}

/// SQLite keeps the log beside the file that a link leads to.
fs::path log_of(const std::string& path) {
  std::error_code error;
  const fs::path file = fs::canonical(path, error);
  return (error ? fs::absolute(path) : file).string() + "-wal";
}

/// Even a reader makes the log's files beside the database. Where it may not, and no writer has
/// made them, the file is all there is.
sqlite::Access access_for_reading(const std::string& path) {
  const fs::path log = log_of(path);
  const bool writable =
      access(path.c_str(), W_OK) == 0 && access(log.parent_path().c_str(), W_OK) == 0;
  const bool has_log = access(log.c_str(), F_OK) == 0;
  return writable || has_log ? sqlite::Access::Existing : sqlite::Access::Frozen;
}

bool has_filled_log(const std::string& path) {
  std::error_code no_log;
  return fs::file_size(log_of(path), no_log) > 0 && !no_log;
}

/// A connection that may write folds the log into the file as it closes, even after a refusal.
void refuse_before_folding_log(const std::string& path) {
  if (has_filled_log(path)) schema_version(sqlite::Connection(path, sqlite::Access::ReadOnly));
}

/// Null if the file is empty. One of an older schema is read through an upgraded copy, as it may be
/// protected, or still in use by the Strop that made it.
std::unique_ptr<sqlite::Connection> open_reader(const std::string& path, sqlite::Access access) {
  auto connection = std::make_unique<sqlite::Connection>(path, access);
  const int64_t version = schema_version(*connection);
  if (version == 0) return nullptr;
  if (version < latest_schema_version()) {
    auto copy = std::make_unique<sqlite::Connection>(path + " (upgraded in $TMPDIR)",
                                                     sqlite::Access::Temporary);
    copy->copy_from(*connection);
    upgrade_schema(*copy);
    connection = std::move(copy);
  }
  connection->execute("PRAGMA query_only = ON");
  return connection;
}

template <typename Record>
Record by_id(const sqlite::Connection& connection, const RowType<Record>& rows,
             std::string_view noun, RecordId id) {
  std::optional<Record> record = rows.first(connection, "WHERE id = ?", id);
  if (!record) throw InputError("the database {} has no {} {}", connection.path(), noun, id);
  return *std::move(record);
}

}  // namespace

Database::Database(std::unique_ptr<sqlite::Connection> connection)
    : connection_(std::move(connection)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

Database Database::open(const std::string& path) {
  if (probe_file(path)) refuse_before_folding_log(path);
  auto connection = std::make_unique<sqlite::Connection>(path, sqlite::Access::Create);
  upgrade_schema(*connection);
  connection->use_write_ahead_log();  // A copy by VACUUM INTO has none.
  // With a write-ahead log, NORMAL survives any kill, and spares each trial a flush to the disk.
  connection->execute_script("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
  return Database(std::move(connection));
}

Database Database::in_memory() {
  auto connection = std::make_unique<sqlite::Connection>("in memory", sqlite::Access::Memory);
  upgrade_schema(*connection);
  return Database(std::move(connection));
}

Database Database::temporary() {
  auto connection = std::make_unique<sqlite::Connection>("in $TMPDIR", sqlite::Access::Temporary);
  upgrade_schema(*connection);
  connection->execute("PRAGMA foreign_keys = ON");
  return Database(std::move(connection));
}

std::optional<Database> Database::open_existing(const std::string& path) {
  if (!probe_file(path)) return std::nullopt;
  refuse_before_folding_log(path);
  auto connection = open_reader(path, access_for_reading(path));
  if (!connection) return std::nullopt;
  return Database(std::move(connection));
}

std::optional<Database> Database::open_untouched(const std::string& path) {
  if (!probe_file(path)) return std::nullopt;
  auto connection =
      open_reader(path, has_filled_log(path) ? sqlite::Access::ReadOnly : access_for_reading(path));
  if (!connection) return std::nullopt;
  return Database(std::move(connection));
}

void Database::transact(const std::function<void()>& body) {
  sqlite::Transaction transaction(*connection_);
  body();
  transaction.commit();
}

RecordId Database::add_device(const DeviceRecord& device) {
  return connection_->execute(
      "INSERT INTO devices (name, target, caches, limits, driver) VALUES (?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET driver = excluded.driver, "
      "  caches = iif(json_valid(caches), json_patch(caches, excluded.caches), excluded.caches), "
      "  limits = iif(json_valid(limits), json_patch(limits, excluded.limits), excluded.limits) "
      "RETURNING id",
      device.name, device.target, to_column(device.caches), to_column(device.limits),
      device.driver);
}

RecordId Database::add_program(const ProgramRecord& program) {
  return connection_->execute(
      "INSERT INTO programs (digest, name, text, structure, source, source_name, used_at) "
      "VALUES (?, ?, ?, ?, ?, ?, max((julianday('now') - 2440587.5) * 86400, "
      "  (SELECT coalesce(max(used_at), 0) + 1e-3 FROM programs))) "
      "ON CONFLICT DO UPDATE SET text = excluded.text, source = excluded.source, "
      "  source_name = excluded.source_name, used_at = excluded.used_at "
      "RETURNING id",
      digest(program.text), program.name, program.text, program.structure, program.source,
      program.source_name);
}

RecordId Database::add_workload(const WorkloadRecord& workload) {
  // The update changes nothing, but without one no id would be returned for an existing row.
  return connection_->execute(
      "INSERT INTO workloads (program, device, sizes, target, threads, cache, constants) "
      "VALUES (?, ?, ?, ?, ?, ?, ?) "
      "ON CONFLICT DO UPDATE SET threads = threads RETURNING id",
      workload.program, workload.device, to_column(workload.sizes), workload.target,
      workload.threads, workload.cache, to_column(workload.constants));
}

RecordId Database::add_run(const RunRecord& run) {
  return connection_->execute(
      "INSERT INTO runs (workload, budget_seconds, budget_trials, spent_seconds, spent_trials, "
      "  seed, strategy, state, ending, version, owner) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
      "RETURNING id",
      run.workload, run.budget_seconds, run.budget_trials, run.spent_seconds, run.spent_trials,
      run.seed, run.strategy, to_column(run.state), run.ending, run.version, run.owner);
}

void Database::update_run(const RunRecord& run) {
  connection_->execute(
      "UPDATE runs SET budget_seconds = ?, budget_trials = ?, spent_seconds = ?, "
      "  spent_trials = ?, state = ?, ending = ?, owner = ?, "
      "  updated_at = (julianday('now') - 2440587.5) * 86400 WHERE id = ?",
      run.budget_seconds, run.budget_trials, run.spent_seconds, run.spent_trials,
      to_column(run.state), run.ending, run.owner, run.id);
}

RecordId Database::add_trial(const TrialRecord& trial) {
  return connection_->execute(
      "INSERT INTO trials (run, workload, schedule, schedule_digest, choices, code_digest, status, "
      "  message, seconds, ratio, against, samples, error, compile_seconds, incumbent, predicted, "
      "  compiler, number) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1 + "
      "  coalesce((SELECT number FROM trials WHERE workload = ?2 ORDER BY id DESC LIMIT 1), 0)) "
      "RETURNING id",
      trial.run, trial.workload, trial.schedule, digest(trial.schedule), to_column(trial.choices),
      trial.code_digest, trial.status, trial.message, trial.seconds, trial.ratio, trial.against,
      to_column(trial.samples), trial.error, trial.compile_seconds, trial.incumbent,
      trial.predicted, trial.compiler);
}

RecordId Database::add_trial(const TrialRecord& trial, const RunRecord& run) {
  sqlite::Transaction transaction(*connection_);
  update_run(run);
  const RecordId id = add_trial(trial);
  transaction.commit();
  return id;
}

void Database::crown_trial(const TrialRecord& trial) {
  sqlite::Transaction transaction(*connection_);
  connection_->execute(
      "UPDATE trials SET incumbent = 0 WHERE workload = ? AND compiler = ? AND incumbent "
      "  AND id > ?",
      trial.workload, trial.compiler, trial.id);
  connection_->execute(
      "UPDATE trials SET incumbent = 1, challenger = 0, "
      "  crowned_at = max((julianday('now') - 2440587.5) * 86400, crowned_at + 1e-3), "
      "  seconds = ?, share_of_peak = ?, speedup = ? WHERE id = ?",
      trial.seconds, trial.share_of_peak, trial.speedup, trial.id);
  transaction.commit();
}

void Database::dismiss_challenger(RecordId trial) {
  connection_->execute("UPDATE trials SET challenger = 0 WHERE id = ?", trial);
}

void Database::set_baselines(RecordId trial, const std::vector<BaselineRecord>& baselines) {
  sqlite::Transaction transaction(*connection_);
  connection_->execute("DELETE FROM baselines WHERE trial = ?", trial);
  for (const BaselineRecord& baseline : baselines) {
    connection_->execute(
        "INSERT INTO baselines (trial, library, version, ratio, ratio_low, ratio_high, rounds, "
        "  message) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        trial, baseline.library, baseline.version, baseline.ratio, baseline.ratio_low,
        baseline.ratio_high, baseline.rounds, baseline.message);
  }
  transaction.commit();
}

RecordId Database::save_campaign(const CampaignRecord& campaign) {
  return connection_->execute(
      "REPLACE INTO campaigns (id, digest, owner, spent_seconds, runs, updated_at) "
      "VALUES (nullif(?, 0), ?, ?, ?, ?, (julianday('now') - 2440587.5) * 86400) RETURNING id",
      campaign.id, campaign.digest, campaign.owner, campaign.spent_seconds,
      to_column(campaign.runs));
}

void Database::remove_campaign(RecordId id) {
  connection_->execute("DELETE FROM campaigns WHERE id = ?", id);
}

DeviceRecord Database::device(RecordId id) const {
  return by_id(*connection_, kDevices, "device", id);
}

ProgramRecord Database::program(RecordId id) const {
  return by_id(*connection_, kPrograms, "program", id);
}

WorkloadRecord Database::workload(RecordId id) const {
  return by_id(*connection_, kWorkloads, "workload", id);
}

RunRecord Database::run(RecordId id) const { return by_id(*connection_, kRuns, "run", id); }

TrialRecord Database::trial(RecordId id) const { return by_id(*connection_, kTrials, "trial", id); }

std::optional<DeviceRecord> Database::find_device(const std::string& name,
                                                  const std::string& target) const {
  return kDevices.first(*connection_, "WHERE name = ? AND target = ?", name, target);
}

std::optional<ProgramRecord> Database::find_program(const std::string& text) const {
  return kPrograms.first(*connection_, "WHERE digest = ?", digest(text));
}

std::vector<DeviceRecord> Database::devices() const {
  return kDevices.all(*connection_, "ORDER BY id");
}

std::vector<ProgramRecord> Database::programs() const {
  return kPrograms.all(*connection_, "ORDER BY used_at, id");
}

std::vector<WorkloadRecord> Database::workloads() const {
  return kWorkloads.all(*connection_, "ORDER BY id");
}

std::vector<CampaignRecord> Database::campaigns(const std::string& digest) const {
  return kCampaigns.all(*connection_, "WHERE digest = ? ORDER BY id", digest);
}

std::vector<RunRecord> Database::runs(RecordId workload) const {
  return kRuns.all(*connection_, "WHERE workload = ? ORDER BY id", workload);
}

std::vector<TrialRecord> Database::trials(RecordId workload) const {
  return kTrials.all(*connection_, "WHERE workload = ? ORDER BY id", workload);
}

std::vector<BaselineRecord> Database::baselines(RecordId trial) const {
  return kBaselines.all(*connection_, "WHERE trial = ? ORDER BY ratio NULLS LAST, library", trial);
}

void Database::for_each_trial(const std::vector<RecordId>& workloads, std::optional<int64_t> limit,
                              const std::function<void(const TrialRecord&)>& visitor) const {
  // The inner query reads the index alone, so only ids are ever sorted.
  sqlite::Statement row = kTrials.query(
      *connection_,
      "WHERE id IN (SELECT id FROM trials "
      "  WHERE workload IN (SELECT value FROM json_each(?)) ORDER BY id DESC LIMIT ?) "
      "ORDER BY id",
      to_column(workloads), limit.value_or(-1));
  while (row.step()) visitor(kTrials.read(row));
}

void Database::for_each_outline(RecordId workload, const std::string& compiler, RecordId after,
                                const std::function<void(const TrialOutline&)>& visitor) const {
  sqlite::Statement row =
      kOutlines.query(*connection_, "WHERE workload = ? AND compiler = ? AND id > ? ORDER BY id",
                      workload, compiler, after);
  while (row.step()) visitor(kOutlines.read(row));
}

int64_t Database::count_trials(RecordId workload) const {
  return connection_->execute("SELECT count(*) FROM trials WHERE workload = ?", workload);
}

int64_t Database::count_failures(const RunRecord& run) const {
  return connection_->execute(
      "SELECT count(*) FROM trials WHERE workload = ? AND run = ? AND status <> 'ok'", run.workload,
      run.id);
}

std::vector<TrialRecord> Database::incumbents(RecordId workload) const {
  return kTrials.all(*connection_, "WHERE workload = ? AND incumbent ORDER BY id", workload);
}

std::vector<TrialRecord> Database::challengers(RecordId workload) const {
  return kTrials.all(*connection_, "WHERE workload = ? AND challenger ORDER BY id", workload);
}

std::optional<TrialRecord> Database::best_trial(RecordId workload,
                                                const std::optional<std::string>& compiler) const {
  sqlite::Statement row = kTrials.query(
      *connection_,
      "WHERE workload = ? AND incumbent AND compiler = coalesce(?, compiler) ORDER BY id DESC",
      workload, compiler);
  while (row.step()) {
    if (TrialRecord trial = kTrials.read(row); trial.ok()) return trial;
  }
  return std::nullopt;
}

}  // namespace strop
