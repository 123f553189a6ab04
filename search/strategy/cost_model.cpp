#include "search/strategy/cost_model.h"

#include <algorithm>
#include <cmath>

namespace strop {
namespace {

struct Spread {
  double mean = 0;
  double variance = 0;
};

Spread spread_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  Spread spread;
  for (const double value : values) spread.mean += value / count;
  for (const double value : values) spread.variance += std::pow(value - spread.mean, 2) / count;
  return spread;
}

}  // namespace

void CostModel::fit(const std::vector<Observation>& observations, int64_t total) {
  if (total >= next_growth_) {
    grow_trees(observations);
    next_growth_ = total + std::clamp<int64_t>(total / 6, 5, 40);
  }
  surrogate_.reset();
  if (observations.empty()) return;

  std::vector<Example> errors;
  errors.reserve(observations.size());
  for (const auto& [subject, cost] : observations) {
    errors.push_back({subject.point, std::log(cost / subject.features->estimate)});
  }
  surrogate_.emplace(errors);
  if (ranker_) calibrate(observations);
}

void CostModel::assume(const Answers& point) {
  if (surrogate_) surrogate_->assume(point);
}

std::vector<CostModel::Guess> CostModel::guess(const std::vector<Subject>& subjects) const {
  std::vector<const Features*> features;
  std::vector<Guess> guesses;
  for (const Subject& subject : subjects) {
    const Surrogate::Guess error =
        surrogate_ ? surrogate_->guess(*subject.point) : Surrogate::Guess{};
    features.push_back(subject.features);
    guesses.push_back({std::log(subject.features->estimate) + error.loss, error.deviation});
  }
  if (!ranker_) return guesses;

  const std::vector<double> scores = ranker_->scores(features);
  for (size_t i = 0; i < guesses.size(); ++i) {
    guesses[i].log_cost = (guesses[i].log_cost + intercept_ + (slope_ * scores[i])) / 2;
  }
  return guesses;
}

void CostModel::grow_trees(const std::vector<Observation>& observations) {
  SampleGroup& own = groups_.emplace_back();
  for (const auto& [subject, cost] : observations) own.push_back({*subject.features, cost});
  ranker_ = Ranker::train(groups_);
  groups_.pop_back();
}

/// Gives the scores the mean and the spread of the observed costs.
void CostModel::calibrate(const std::vector<Observation>& observations) {
  constexpr double kLeastVariance = 1e-3;
  std::vector<const Features*> features;
  std::vector<double> log_costs;
  for (const auto& [subject, cost] : observations) {
    features.push_back(subject.features);
    log_costs.push_back(std::log(cost));
  }
  const Spread costs = spread_of(log_costs);
  const Spread scores = spread_of(ranker_->scores(features));
  slope_ = std::sqrt((costs.variance + kLeastVariance) / (scores.variance + kLeastVariance));
  intercept_ = costs.mean - (slope_ * scores.mean);
}

}  // namespace strop
