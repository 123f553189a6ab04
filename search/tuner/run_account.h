#pragma once

#include <cstdint>
#include <optional>

#include "db/database.h"
#include "measure/stopwatch.h"
#include "search/tuner/shared_history.h"
#include "search/tuner/tuner.h"

namespace strop {

/// Adds the request's workload, and a run of it that no search has opened yet.
/// Throws InputError if it cannot be tuned here.
RecordId add_paused_run(Database& database, const TuneRequest& request);

/// A budget and what has been spent of it, kept in step with the run's record in the database.
class RunAccount {
 public:
  /// Opens the given run. With none it takes over one that the same request began and no tuner is
  /// at work on, or else adds one. All the time on the stopwatch counts as spent.
  RunAccount(Database& database, RecordId workload, const TuneRequest& request,
             std::optional<RecordId> run, Stopwatch stopwatch);
  RunAccount(const RunAccount&) = delete;
  RunAccount& operator=(const RunAccount&) = delete;

  /// Leaves a run that is still open as interrupted, if the database allows.
  ~RunAccount();

  /// Whether any of the budget was spent before.
  bool resumed() const { return earlier_seconds_ > 0; }

  double spent_seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }
  int64_t spent_trials() const { return run_.spent_trials; }

  // Empty where the budget sets no limit.
  std::optional<double> seconds_left() const;
  std::optional<int64_t> trials_left() const;

  /// How many older runs of the workload are live.
  int64_t count_elders() const;

  /// Adds the trial together with what has now been spent. Throws Overtaken.
  void record(TrialRecord& trial, SharedHistory& history);

  /// Saves the run if that is due, which tells readers that it has not been killed.
  void keep_alive();

  void pause();
  void close(TuneEnd end);

 private:
  void save();

  Database& database_;
  Stopwatch stopwatch_;
  RunRecord run_;
  double earlier_seconds_;
};

}  // namespace strop
