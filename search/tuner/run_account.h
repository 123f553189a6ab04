#pragma once

#include <cstdint>
#include <optional>

#include "db/database.h"
#include "measure/stopwatch.h"
#include "search/tuner/tuner.h"

namespace strop {

/// A budget and what has been spent of it, kept in step with the run's record in the database.
class RunAccount {
 public:
  /// Takes over the workload's unfinished run if the same request began it, and else adds a run.
  /// All the time on the stopwatch counts as spent.
  RunAccount(Database& database, RecordId workload, const TuneRequest& request,
             Stopwatch stopwatch);

  /// Whether it took over a run.
  bool resumed() const { return resumed_; }

  double spent_seconds() const { return earlier_seconds_ + stopwatch_.seconds(); }

  // Empty where the budget sets no limit.
  std::optional<double> seconds_left() const;
  std::optional<int64_t> trials_left() const;

  /// Saves the trial together with what has now been spent, and gives it its ids.
  void record(TrialRecord& trial);

  /// Saves the run if that is due, which tells readers that it has not been killed.
  void keep_alive();

  void close(TuneEnd end);

 private:
  void save();

  Database& database_;
  Stopwatch stopwatch_;
  RunRecord run_;
  double earlier_seconds_ = 0;
  bool resumed_ = false;
};

}  // namespace strop
