#include "search/strategy/surrogate.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <span>
#include <utility>

namespace strop {
namespace {

/// The correlation lost to one wholly different answer. Being small, it lets the effect of an
/// option carry over to other points, while still allowing for interactions.
constexpr float kDecay = 0.2F;

/// The share of a loss's variance that is put down to the timing.
constexpr double kNoise = 0.01;

/// The coordinate of the answer 2. Answers up to it are mostly switches and labels, with no order.
constexpr float kLargestLabel = 3;

/// Sizes are alike by their ratio, though a small step can cross a cache's capacity.
float likeness(float a, float b) {
  const float low = std::min(a, b);
  const float ratio = 0.8F * low / std::max({a, b, kLargestLabel});
  const float unequal = low <= kLargestLabel ? 0 : ratio;
  return a == b ? 1 : unequal;
}

/// Of `b` with the start of `a`.
double dot(const std::vector<double>& a, std::span<const double> b) {
  return std::transform_reduce(b.begin(), b.end(), a.begin(), 0.0);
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
  columns_.resize(names_.size());

  std::vector<double> centred;
  for (const Example& example : examples) {
    extend(*example.point);
    centred.push_back(example.loss - mean_);
  }
  residuals_ = solve(std::move(centred));
  // The scale of greatest likelihood, kept positive so that deviations still rank equal guesses.
  scale_ = std::max(1e-6, std::sqrt(dot(residuals_, residuals_) / count));
}

void Surrogate::assume(const Answers& point) {
  extend(point);
  residuals_.push_back(0);
}

void Surrogate::extend(const Answers& point) {
  const Coordinates coordinates = coordinates_of(point);
  std::vector<double> row = solve(correlations(coordinates));
  row.push_back(std::sqrt(1 + kNoise - dot(row, row)));
  factor_.push_back(std::move(row));
  for (size_t i = 0; i < columns_.size(); ++i) columns_[i].push_back(coordinates[i]);
}

Surrogate::Guess Surrogate::guess(const Answers& point) const {
  const std::vector<double> weights = solve(correlations(coordinates_of(point)));
  return {.loss = mean_ + dot(weights, residuals_),
          .deviation = scale_ * std::sqrt(std::max(0.0, 1 - dot(weights, weights)))};
}

Surrogate::Coordinates Surrogate::coordinates_of(const Answers& point) const {
  Coordinates coordinates(names_.size());
  for (size_t i = 0; i < names_.size(); ++i) {
    const auto found = point.find(names_[i]);
    if (found == point.end()) continue;
    const auto answer = static_cast<float>(found->second);
    coordinates[i] = answer >= 0 ? 1 + answer : answer;
  }
  return coordinates;
}

std::vector<double> Surrogate::correlations(const Coordinates& coordinates) const {
  std::vector<float> distances(factor_.size());
  for (size_t i = 0; i < columns_.size(); ++i) {
    const float own = coordinates[i];
    std::ranges::transform(
        distances, columns_[i], distances.begin(),
        [own](float sum, float other) { return sum + 1 - likeness(own, other); });
  }
  std::vector<double> result;
  result.reserve(distances.size() + 1);
  for (const float distance : distances) result.push_back(std::exp(-kDecay * distance));
  return result;
}

std::vector<double> Surrogate::solve(std::vector<double> values) const {
  for (size_t i = 0; i < factor_.size(); ++i) {
    const std::vector<double>& row = factor_[i];
    const double known = dot(values, std::span(row).first(i));
    values[i] = (values[i] - known) / row.back();
  }
  return values;
}

}  // namespace strop
