#pragma once

#include <vector>

#include "search/model/analysis.h"

namespace strop {

/// A schedule as the cost model sees it.
struct Features {
  double estimate = 1;  ///< In seconds.
  /// Always as many. They are shares and ratios, so they mean the same for any kernel and shape.
  std::vector<float> values;
};

/// For a fully specialized program. Throws InputError if the schedule is illegal.
Features features_of(const Program& program, const Steps& steps, const Target& target);

}  // namespace strop
