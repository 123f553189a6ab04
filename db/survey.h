// Counts, pages and samples of a database that may hold millions of trials.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "db/database.h"

namespace strop {

/// The part of a list that is wanted.
struct PageRange {
  int64_t offset = 0;
  int64_t limit = 0;
};

template <typename Record>
struct Page {
  std::vector<Record> items;
  int64_t total = 0;  ///< In and out of the window.
};

struct Totals {
  int64_t workloads = 0;
  int64_t trials = 0;
  double updated_at = 0;  ///< When a run or a baseline was last saved.
};

struct TrialFilter {
  std::optional<RecordId> workload;
  std::optional<RecordId> run;
  std::optional<std::string> status;
  bool failed = false;   ///< Leaves only those that are not `ok`.
  bool by_time = false;  ///< Sorts by `seconds` and not by id, and leaves only those that have any.
  bool descending = false;
};

/// A trial that became the best.
struct Improvement {
  RecordId trial = 0;
  int64_t number = 0;
  RecordId run = 0;
  double seconds = 0;
};

/// The failures of a workload that have one status and message.
struct Failures {
  std::string status;
  std::string message;
  int64_t trials = 0;
  RecordId first = 0;
};

/// A database as it was at one moment. It changes no byte of the file, and makes no writer wait.
/// Each query reads whole rows only of the records that it returns.
class Survey {
 public:
  /// A file that is missing or empty has no records. Refuses what `Database::open` does.
  explicit Survey(const std::string& path);

  bool file_exists() const { return file_exists_; }
  const Database& database() const { return database_; }

  std::optional<ProgramRecord> find_program(RecordId id) const;
  std::optional<WorkloadRecord> find_workload(RecordId id) const;
  std::optional<TrialRecord> find_trial(RecordId id) const;

  Totals totals() const;

  /// Oldest first.
  Page<WorkloadRecord> workloads(PageRange window) const;
  /// The latest to be saved first.
  Page<RunRecord> runs(std::optional<RecordId> workload, PageRange window) const;
  /// Those that say that they are running, whether they are live or not.
  std::vector<RunRecord> open_runs() const;
  Page<TrialRecord> trials(const TrialFilter& filter, PageRange window) const;

  // The rest are of one workload, and oldest first.
  std::optional<TrialRecord> first_trial(RecordId workload) const;
  /// The number of its last trial.
  int64_t count_trials(RecordId workload) const;
  int64_t count_failures(RecordId workload) const;
  std::vector<Improvement> improvements(RecordId workload) const;
  /// All trials if there are no more than `count`, or else that many at even steps from the first.
  std::vector<TrialRecord> sample(RecordId workload, int64_t count) const;
  void for_each_failure(RecordId workload,
                        const std::function<void(const Failures&)>& visitor) const;

 private:
  explicit Survey(std::optional<Database> database);

  const sqlite::Connection& connection() const { return database_.connection(); }

  bool file_exists_;
  Database database_;
};

}  // namespace strop
