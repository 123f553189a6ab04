#include "db/survey.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "db/rows.h"
#include "db/sqlite.h"

namespace strop {
namespace {

/// `FROM` and `WHERE`, of the parameters 1 to 3: the workload, the run and the status. The index is
/// named, as the planner does not weigh how wide a row is.
std::string filtered_trials(const TrialFilter& filter) {
  std::string sql = filter.by_time ? "FROM trials INDEXED BY trials_by_time WHERE seconds NOT NULL"
                                   : "FROM trials INDEXED BY trials_by_workload WHERE true";
  sql += filter.workload ? " AND workload = ?1" : "";
  sql += filter.run ? " AND run = ?2" : "";
  sql += filter.status ? " AND status = ?3" : " AND ?3 IS NULL";
  sql += filter.failed ? " AND status <> 'ok'" : "";
  return sql;
}

}  // namespace

Survey::Survey(const std::string& path) : Survey(Database::open_untouched(path)) {}

Survey::Survey(std::optional<Database> database)
    : file_exists_(database.has_value()),
      database_(database ? *std::move(database) : Database::in_memory()) {
  connection().execute("BEGIN");  // Until it closes, every query sees the same moment.
}

std::optional<ProgramRecord> Survey::find_program(RecordId id) const {
  return kPrograms.first(connection(), "WHERE id = ?", id);
}

std::optional<WorkloadRecord> Survey::find_workload(RecordId id) const {
  return kWorkloads.first(connection(), "WHERE id = ?", id);
}

std::optional<TrialRecord> Survey::find_trial(RecordId id) const {
  return kTrials.first(connection(), "WHERE id = ?", id);
}

Totals Survey::totals() const {
  // Trials are only ever added, so the last id counts them.
  sqlite::Statement row = connection().query(
      "SELECT (SELECT count(*) FROM workloads), (SELECT max(id) FROM trials), "
      "  (SELECT max(updated_at) FROM runs), (SELECT max(created_at) FROM baselines)");
  row.step();
  return {.workloads = row.integer(),
          .trials = row.integer(),
          .updated_at = std::max({row.real(), row.real()})};
}

Page<WorkloadRecord> Survey::workloads(PageRange window) const {
  return {kWorkloads.all(connection(), "ORDER BY id LIMIT ? OFFSET ?", window.limit, window.offset),
          connection().execute("SELECT count(*) FROM workloads")};
}

Page<RunRecord> Survey::runs(std::optional<RecordId> workload, PageRange window) const {
  const std::string where = workload ? "WHERE workload = ?" : "WHERE ? IS NULL";
  return {kRuns.all(connection(), where + " ORDER BY updated_at DESC, id DESC LIMIT ? OFFSET ?",
                    workload, window.limit, window.offset),
          connection().execute("SELECT count(*) FROM runs " + where, workload)};
}

std::vector<RunRecord> Survey::open_runs() const {
  return kRuns.all(connection(), "WHERE state = ?", to_column(RunState::Running));
}

Page<TrialRecord> Survey::trials(const TrialFilter& filter, PageRange window) const {
  const std::string source = filtered_trials(filter);
  const char* direction = filter.descending ? "DESC" : "ASC";
  const std::string order = filter.by_time ? fmt::format("ORDER BY seconds {0}, id {0}", direction)
                                           : fmt::format("ORDER BY id {}", direction);
  const std::string clauses =
      fmt::format("WHERE id IN (SELECT id {0} {1} LIMIT ?4 OFFSET ?5) {1}", source, order);
  return {kTrials.all(connection(), clauses, filter.workload, filter.run, filter.status,
                      window.limit, window.offset),
          connection().execute("SELECT count(*) " + source, filter.workload, filter.run,
                               filter.status)};
}

std::optional<TrialRecord> Survey::first_trial(RecordId workload) const {
  return kTrials.first(connection(), "WHERE workload = ? ORDER BY id", workload);
}

int64_t Survey::count_trials(RecordId workload) const {
  return connection().execute(
      "SELECT number FROM trials WHERE workload = ? ORDER BY id DESC LIMIT 1", workload);
}

int64_t Survey::count_failures(RecordId workload) const {
  return connection().execute(
      "SELECT count(*) FROM trials INDEXED BY failures_by_workload "
      "WHERE workload = ? AND status <> 'ok'",
      workload);
}

std::vector<Improvement> Survey::improvements(RecordId workload) const {
  sqlite::Statement row = connection().query(
      "SELECT id, number, run, seconds FROM trials INDEXED BY incumbents_by_workload "
      "WHERE workload = ? AND incumbent AND seconds > 0 ORDER BY id",
      workload);
  std::vector<Improvement> found;
  while (row.step()) found.push_back({row.integer(), row.integer(), row.integer(), row.real()});
  return found;
}

std::vector<TrialRecord> Survey::sample(RecordId workload, int64_t count) const {
  // The product passes a multiple of the total `count` times, as a line is drawn on a grid.
  return kTrials.all(connection(),
                     "WHERE id IN (SELECT id FROM trials "
                     "  WHERE workload = ?1 AND (number - 1) * ?2 % ?3 < ?2 LIMIT ?2) ORDER BY id",
                     workload, count, count_trials(workload));
}

void Survey::for_each_failure(RecordId workload,
                              const std::function<void(const Failures&)>& visitor) const {
  sqlite::Statement row = connection().query(
      "SELECT status, message, count(*), min(id) FROM trials INDEXED BY failures_by_workload "
      "WHERE workload = ? AND status <> 'ok' GROUP BY status, message",
      workload);
  while (row.step()) visitor({row.text(), row.text(), row.integer(), row.integer()});
}

}  // namespace strop
