#include "search/strategy/surrogate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace strop {
namespace {

/// The correlation lost to one wholly different answer. Being small, it lets the effect of an
/// option carry over to other points, while still allowing for interactions.
constexpr double kDecay = 0.2;

/// The share of a loss's variance that is put down to the timing.
constexpr double kNoise = 0.005;

/// The feature of the answer 2. Answers up to it are mostly switches and labels, with no order.
constexpr double kLargestLabel = 3;

/// Sizes are alike by their ratio, though a small step can cross a cache's capacity.
double likeness(double a, double b) {
  if (a == b) return 1;
  const auto [low, high] = std::minmax(a, b);
  return low <= kLargestLabel ? 0 : 0.8 * low / high;
}

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

Surrogate::Surrogate(const std::vector<Example>& examples) {
  const auto count = static_cast<double>(examples.size());
  std::set<std::string> names;
  for (const Example& example : examples) {
    for (const auto& [name, answer] : *example.point) names.insert(name);
    mean_ += example.loss / count;
  }
  names_.assign(names.begin(), names.end());

  std::vector<double> centred;
  for (const Example& example : examples) {
    Features features = features_of(*example.point);
    std::vector<double> row = solve(correlations(features));
    row.push_back(std::sqrt(1 + kNoise - dot(row, row)));
    factor_.push_back(std::move(row));
    examples_.push_back(std::move(features));
    centred.push_back(example.loss - mean_);
  }
  residuals_ = solve(std::move(centred));
  // The scale of greatest likelihood, kept positive so that deviations still rank equal guesses.
  scale_ = std::max(1e-6, std::sqrt(dot(residuals_, residuals_) / count));
}

Surrogate::Guess Surrogate::guess(const Answers& point) const {
  const std::vector<double> weights = solve(correlations(features_of(point)));
  return {.loss = mean_ + dot(weights, residuals_),
          .deviation = scale_ * std::sqrt(std::max(0.0, 1 - dot(weights, weights)))};
}

Surrogate::Features Surrogate::features_of(const Answers& point) const {
  Features features(names_.size());
  for (size_t i = 0; i < names_.size(); ++i) {
    const auto found = point.find(names_[i]);
    if (found == point.end()) continue;
    const auto answer = static_cast<double>(found->second);
    features[i] = answer >= 0 ? 1 + answer : answer;
  }
  return features;
}

std::vector<double> Surrogate::correlations(const Features& features) const {
  std::vector<double> result;
  result.reserve(examples_.size() + 1);
  for (const Features& example : examples_) {
    double distance = 0;
    for (size_t i = 0; i < features.size(); ++i) distance += 1 - likeness(features[i], example[i]);
    result.push_back(std::exp(-kDecay * distance));
  }
  return result;
}

std::vector<double> Surrogate::solve(std::vector<double> values) const {
  for (size_t i = 0; i < factor_.size(); ++i) {
    const std::vector<double>& row = factor_[i];
    const double known = std::inner_product(row.begin(), row.end() - 1, values.begin(), 0.0);
    values[i] = (values[i] - known) / row.back();
  }
  return values;
}

}  // namespace strop
