#pragma once

#include <string>
#include <vector>

#include "search/strategy/point.h"

namespace strop {

/// A point, and how bad it proved to be on any scale.
struct Example {
  const Answers* point = nullptr;
  double loss = 0;
};

/// Guesses the loss of untried points from tried ones with like answers: a Gaussian process.
/// It learns which options do well, alone and together, from a few dozen examples. Fitting takes
/// time cubic in their number.
class Surrogate {
 public:
  struct Guess {
    double loss = 0;
    double deviation = 0;  ///< Large where no example is like the point.
  };

  /// Needs at least one example.
  explicit Surrogate(const std::vector<Example>& examples);

  Guess guess(const Answers& point) const;

  /// Adds the point with the loss that is guessed for it: deviations shrink, and no guess changes.
  void assume(const Answers& point);

 private:
  /// A number for each of `names_`, which is 0 only where the choice was not asked.
  using Coordinates = std::vector<float>;

  /// Adds a row to the factor.
  void extend(const Answers& point);

  Coordinates coordinates_of(const Answers& point) const;
  std::vector<double> correlations(const Coordinates& coordinates) const;

  /// Solves `factor_ * x = values`, with the rows that the factor has so far.
  std::vector<double> solve(std::vector<double> values) const;

  std::vector<std::string> names_;
  std::vector<std::vector<float>> columns_;  ///< For each name, the examples' coordinates.
  std::vector<std::vector<double>> factor_;  ///< Cholesky's, of the examples' correlations.
  std::vector<double> residuals_;            ///< The solution for the losses less their mean.
  double mean_ = 0;
  double scale_ = 0;
};

}  // namespace strop
