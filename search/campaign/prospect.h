// What more time for a workload is likely to be worth.
#pragma once

#include <optional>
#include <vector>

namespace strop {

/// No workload is left with less than this part of an even share of the time.
inline constexpr double kFloorOfEvenShare = 0.25;

/// What came of a stretch of one workload's search.
struct Slice {
  double seconds = 0;
  std::optional<double> set_up_seconds;  ///< How many of those passed before it was under way.
  std::optional<double> best_seconds;
  std::optional<double> share_of_peak;
  bool ended = false;  ///< The search has no use for more time.
};

class Prospect {
 public:
  /// The estimate of one call stands in for the best until there is one.
  Prospect(double weight, double estimated_seconds)
      : weight_(weight), estimated_seconds_(estimated_seconds) {}

  void add(const Slice& slice);

  bool visited() const { return visited_; }
  bool ended() const { return ended_; }
  double spent_seconds() const { return spent_seconds_; }
  double set_up_seconds() const { return set_up_seconds_; }
  double best_seconds() const { return best_seconds_.value_or(estimated_seconds_); }

  /// What the workload adds to the weighted total.
  double weighted_seconds() const { return weight_ * best_seconds(); }

  /// How much of that the next second of its search is expected to save.
  double promise() const;

 private:
  double weight_;
  double estimated_seconds_;
  bool visited_ = false;
  bool ended_ = false;
  double spent_seconds_ = 0;
  double set_up_seconds_ = 1;
  std::optional<double> best_seconds_;
  double room_ = 0.5;       ///< The part of the best time that lies above the roofline.
  double recent_gain_ = 0;  ///< Relative, while the time spent grew by a factor of e.
};

/// How the time is expected to be split among them, by their weighted seconds. They sum to 1.
std::vector<double> expected_shares(const std::vector<Prospect>& prospects);

}  // namespace strop
