#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "db/records.h"
#include "measure/referee.h"

namespace strop {

TrialOutline outline_of(const TrialRecord& trial);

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

  /// Trials come oldest first.
  const Entry& add(const TrialOutline& trial);

  /// Notes that a candidate which was not tried has the schedule or the code of a trial.
  void add_twin(const TrialRecord& candidate, RecordId trial);

  /// Makes one of the trials the best, as it now stands. One that has no cost leaves none.
  void crown(std::optional<TrialRecord> trial);

  /// Empty if it failed, or there is no such trial.
  std::optional<double> cost(RecordId trial) const;

  /// A cost on the scale of the stored times. Empty while there is no best.
  std::optional<double> seconds_of(std::optional<double> cost) const;

  /// Up to that many trials, the lowest cost first.
  std::vector<Entry> cheapest(size_t count) const;

  /// Up to that many trials, the oldest of them first.
  std::vector<Entry> newest(size_t count) const;

  // Null if there is no such trial.
  const Entry* find_schedule(const std::string& schedule) const;
  const Entry* find_code(const std::string& code_digest) const;
  const Entry* find_twin(const TrialRecord& candidate) const;  ///< By either.

  const std::optional<TrialRecord>& best() const { return best_; }
  int64_t size() const { return std::ssize(entries_); }

  /// How many trials are newer than the best.
  int64_t trials_since_best() const;

  // 0 if there is none.
  RecordId best_id() const { return best_ ? best_->id : 0; }
  RecordId newest_id() const { return entries_.empty() ? 0 : entries_.back().id; }

  /// Writes a measurement against `best` into the trial.
  ///
  /// The stored times agree with the ranking: none is below the best's. A winner gets its wall
  /// time, or the incumbent's if the machine has slowed. Gains are never compounded, since two
  /// schedules can take turns to win as the machine's load changes.
  void fill_in(TrialRecord& trial, const Measurement& measurement) const;

 private:
  /// By a 64-bit hash of the digest, which takes a third of the memory.
  using Index = std::unordered_map<size_t, RecordId>;

  std::optional<double> cost_of(const TrialOutline& trial) const;
  const Entry* find(RecordId trial) const;
  const Entry* find(const Index& index, const std::string& digest) const;

  std::deque<Entry> entries_;  ///< By id.
  Index by_schedule_;
  Index by_code_;
  std::set<std::pair<double, RecordId>> by_cost_;
  std::optional<TrialRecord> best_;
};

}  // namespace strop
