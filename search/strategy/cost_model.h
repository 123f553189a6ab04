#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "search/model/ranker.h"
#include "search/strategy/point.h"
#include "search/strategy/surrogate.h"

namespace strop {

/// Guesses what untried points cost. Two learners each correct the analytic estimate, and their
/// guesses are averaged: trees on the features, which carry over between workloads, and a Gaussian
/// process on the answers, which sees what the features miss and knows what it has not seen.
class CostModel {
 public:
  struct Subject {
    const Answers* point = nullptr;
    const Features* features = nullptr;
  };

  struct Observation {
    Subject subject;
    double cost = 1;
  };

  struct Guess {
    double log_cost = 0;
    double deviation = 0;
  };

  /// From other workloads.
  explicit CostModel(std::vector<SampleGroup> experience) : groups_(std::move(experience)) {}

  /// Learns from some of the `total` observations so far, and forgets what it learned of the rest.
  /// The trees are grown again only once the total has grown enough.
  void fit(const std::vector<Observation>& observations, int64_t total);

  /// Until the next fit, takes the point to be as expected, so that its like are less of a novelty.
  void assume(const Answers& point);

  /// With no observation, they are on no particular scale.
  std::vector<Guess> guess(const std::vector<Subject>& subjects) const;

 private:
  void grow_trees(const std::vector<Observation>& observations);
  void calibrate(const std::vector<Observation>& observations);

  std::vector<SampleGroup> groups_;
  std::optional<Surrogate> surrogate_;
  std::optional<Ranker> ranker_;
  int64_t next_growth_ = 0;

  // From a score of the ranker's to the logarithm of a cost.
  double slope_ = 1;
  double intercept_ = 0;
};

}  // namespace strop
