// Decides who gets the machine next, and for how long. It sees no clock and no worker.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "measure/allowance.h"
#include "search/campaign/lanes.h"
#include "search/campaign/prospect.h"

namespace strop {

enum class Task : uint8_t { Search, Close };

/// Its lanes start together, and the next round waits for them all. A lane that is just as it was
/// in the round before goes on with the same workers, and so has no set-up.
struct Round {
  Task task = Task::Search;
  std::vector<Lane> lanes;
  double seconds = 0;  ///< A search's include its set-up. A closing's do not, and are a limit.
};

/// Gives each workload a short visit, then slices to the most promising, and last a closing.
/// If the budget would go on set-ups that way, each gets one visit, which ends with its closing.
class Allocator {
 public:
  /// The prospects and the demands are by workload. The budget may be infinite.
  Allocator(std::vector<Prospect> prospects, std::vector<Demand> demands, Allowance machine,
            int jobs, double budget_seconds);

  /// Empty once every workload is retired.
  std::optional<Round> next(double seconds_left);

  void report(size_t workload, const Slice& slice) { prospects_[workload].add(slice); }

  /// For one that has closed, or failed.
  void retire(size_t workload);

  size_t retired() const { return prospects_.size() - open_.size(); }

 private:
  using Workloads = std::vector<size_t>;
  using Lanes = std::vector<Lane>;

  Round choose(double seconds_left);
  Lanes ready_to_close() const;
  bool set_ups_are_too_dear() const;
  Round only_visit(double seconds_left) const;
  Round first_visit(const Workloads& unvisited) const;
  std::optional<Round> slice(double spare_seconds) const;
  Round closing(const Lanes& lanes, double seconds_left, double seconds_to_close) const;

  Workloads by_urgency(Workloads workloads) const;
  std::vector<Lanes> closing_rounds() const;
  Lanes place(const Workloads& wanted, int jobs) const;
  std::vector<Lanes> place_all(const Workloads& wanted, int jobs) const;
  double set_up_cost(const Lanes& lanes) const;
  double closing_cost(const Lanes& lanes) const;

  std::vector<Prospect> prospects_;
  std::vector<Demand> demands_;
  Allowance machine_;
  int jobs_;
  double budget_seconds_;
  std::vector<double> shares_;
  Workloads open_;
  double rounds_for_all_ = 0;  ///< How many it takes to give each workload a lane.
  bool single_visits_ = false;
  Lanes at_work_;  ///< Those of the last round that are still open.
};

}  // namespace strop
