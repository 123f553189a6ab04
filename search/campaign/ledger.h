#pragma once

#include <cstddef>
#include <optional>

#include "db/database.h"
#include "measure/stopwatch.h"
#include "search/campaign/campaign.h"

namespace strop {

/// The seconds from now to the earlier of the campaign's limits, once that many have been spent.
std::optional<double> seconds_left(const Campaign& campaign, double spent_seconds);

/// What a campaign has spent and which runs are its own, kept in step with the database.
class Ledger {
 public:
  /// Takes over the record of the same campaign if its tuner has gone, and else adds one.
  /// A workload that had failed gets a new run, as the cause may have been mended since.
  Ledger(const Campaign& campaign, Database& database);
  Ledger(const Ledger&) = delete;
  Ledger& operator=(const Ledger&) = delete;

  /// Leaves an unfinished campaign's record for the next tuner.
  ~Ledger();

  /// Empty unless it took over a record.
  std::optional<double> earlier_seconds() const { return earlier_seconds_; }

  double elapsed_seconds() const { return stopwatch_.seconds(); }
  double spent_seconds() const { return earlier_seconds_.value_or(0) + elapsed_seconds(); }

  /// The workload's run, added now if it has none. Throws InputError if it cannot be tuned here.
  RecordId open_run(size_t workload);

  /// Ends the run of a workload whose search could not.
  void end_run(size_t workload, TuneEnd end);

  /// What the records say of the workload. A failure's cause is not among them.
  TuneResult result(size_t workload) const;

  /// Saves what has been spent if that is due. A kill loses only the time since.
  void keep_alive();

  /// The same campaign will now spend a new budget.
  void finish();

 private:
  std::optional<RunRecord> run(size_t workload) const;
  void take_over(CampaignRecord earlier);
  void save();

  const Campaign& campaign_;
  Database& database_;
  Stopwatch stopwatch_;
  CampaignRecord record_;
  std::optional<double> earlier_seconds_;
  bool finished_ = false;
};

}  // namespace strop
