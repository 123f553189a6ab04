#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/model/features.h"

namespace strop {

struct Sample {
  Features features;
  double cost = 1;  ///< Only its order among those of its group matters.
};

/// Timed schedules of one workload.
using SampleGroup = std::vector<Sample>;

/// Boosted trees that correct the analytic estimate, trained by XGBoost to rank within each group.
/// The library is opened when it is first needed, and runs on the caller's thread alone.
class Ranker {
 public:
  /// Empty if XGBoost is not installed, or there are no features or no pairs to learn from.
  /// The same groups give the same trees.
  static std::optional<Ranker> train(const std::vector<SampleGroup>& groups);

  static bool is_installed();

  /// Lower is faster. A score is like the logarithm of a time, on a scale of its own.
  std::vector<double> scores(const std::vector<const Features*>& schedules) const;

 private:
  explicit Ranker(std::shared_ptr<void> booster) : booster_(std::move(booster)) {}

  std::shared_ptr<void> booster_;
};

}  // namespace strop
