// Paired timing. A machine's speed drifts, so only times from the same round are compared.
#pragma once

#include <functional>
#include <vector>

#include "measure/cores.h"

namespace strop::bench {

/// The seconds that one call took, in each round.
using Times = std::vector<double>;

/// Times the calls in rounds for about `seconds`, and for at least `min_rounds`. In a round each
/// has a short turn, in a random order, that starts once the others' threads sleep and it is warm.
std::vector<Times> time_in_rounds(const std::vector<std::function<void()>>& calls,
                                  const Cores& cores, double seconds, int min_rounds);

/// The median over the rounds of `numerator / denominator`.
double paired_ratio(const Times& numerator, const Times& denominator);

}  // namespace strop::bench
