#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "db/database.h"
#include "search/tuner/history.h"

namespace strop {

/// Another tuner got there first, and nothing was written. The history now has its work.
class Overtaken : public std::exception {
 public:
  const char* what() const noexcept override { return "overtaken by another tuner"; }
};

/// One workload's trials of one compiler, as the database has them. Several tuners may add to them
/// at once, so a write goes through only if what it rests on still holds.
class SharedHistory {
 public:
  SharedHistory(Database& database, RecordId workload, std::string compiler)
      : database_(database), workload_(workload), compiler_(std::move(compiler)) {}

  /// As of the last call of any other method.
  const TrialHistory& known() const { return known_; }

  RecordId workload() const { return workload_; }

  /// Reads the trials that are new, and which is the best.
  void catch_up();

  /// The trials of others that have been read since the last call.
  std::vector<RecordId> take_news() { return std::exchange(news_, {}); }

  /// Saves the trial together with its run, and gives it its id and its compiler.
  /// Throws Overtaken if the best has changed, or the trial now has a twin.
  void add(TrialRecord& trial, const RunRecord& run);

  /// As `Database::crown_trial`. Throws Overtaken if the best has changed.
  void crown(const TrialRecord& trial);

  void add_twin(const TrialRecord& candidate, RecordId trial) { known_.add_twin(candidate, trial); }

  /// The latest winner under any other compiler.
  std::optional<TrialRecord> stale_winner() const;

 private:
  void write_unless_overtaken(const std::function<void()>& write);

  Database& database_;
  RecordId workload_;
  std::string compiler_;
  TrialHistory known_;
  std::vector<RecordId> news_;
};

}  // namespace strop
