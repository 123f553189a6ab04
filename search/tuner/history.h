#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "db/records.h"
#include "measure/referee.h"

namespace strop {

/// What the search needs to remember of one workload's trials.
///
/// Each trial has a cost: its ratio times the cost of the trial that it was timed against. Costs
/// can therefore be compared whenever they were taken, which times on a drifting machine cannot.
/// Small gains are discounted: picked from many noisy ratios, they are overstated, and compound.
class TrialHistory {
 public:
  struct Entry {
    RecordId id = 0;
    std::optional<double> cost;  ///< Empty for a failure.
  };

  /// Trials come oldest first, with their ids.
  const Entry& add(const TrialRecord& trial);

  /// Notes that a schedule which was not tried has the same code as a trial.
  void add_twin(const std::string& schedule, RecordId trial);

  /// Makes one of the trials the best, as it now stands.
  void crown(const TrialRecord& trial) { best_ = trial; }

  /// Empty if it failed, or there is no such trial.
  std::optional<double> cost(RecordId trial) const;

  /// A cost on the scale of the stored times. Empty while there is no best.
  std::optional<double> seconds_of(std::optional<double> cost) const;

  /// Up to that many trials, the lowest cost first.
  std::vector<Entry> cheapest(size_t count) const;

  // Null if there is no such trial.
  const Entry* find_schedule(const std::string& schedule) const;
  const Entry* find_code(const std::string& code_digest) const;

  const std::optional<TrialRecord>& best() const { return best_; }
  int64_t size() const { return static_cast<int64_t>(entries_.size()); }

  /// Writes a measurement against `best` into the trial.
  ///
  /// The stored times agree with the ranking: none is below the best's. A winner gets its wall
  /// time, or the incumbent's if the machine has slowed. Gains are never compounded, since two
  /// schedules can take turns to win as the machine's load changes.
  void fill_in(TrialRecord& trial, const Measurement& measurement) const;

 private:
  std::optional<double> cost_of(const TrialRecord& trial) const;
  const Entry* find(const std::map<std::string, RecordId>& index, const std::string& key) const;

  std::map<RecordId, Entry> entries_;
  std::map<std::string, RecordId> by_schedule_;  ///< By the digest of its text.
  std::map<std::string, RecordId> by_code_;
  std::set<std::pair<double, RecordId>> by_cost_;
  std::optional<TrialRecord> best_;
};

}  // namespace strop
