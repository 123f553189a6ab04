#pragma once

#include <span>
#include <string>
#include <vector>

#include "measure/cores.h"
#include "tools/bench/contender.h"

namespace strop::bench {

struct Standing {
  std::string contender;
  std::string route;
  double ratio = 0;  ///< Its time over the first contender's.
};

struct Comparison {
  double seconds = 0;  ///< Of one call of the first contender.
  std::vector<Standing> standings;
};

/// Throws Error unless every route leaves in `output` what the first contender does.
void check_answers(const std::vector<Contender>& contenders, std::span<float> output);

/// Finds each contender's fastest route, and times those together for about `seconds`.
Comparison compare(const std::vector<Contender>& contenders, const Cores& cores, double seconds);

/// The seconds that Strop's pool adds to a loop in which each thread has a few microseconds' work.
/// With no work at all, the caller would take the shares back and nothing would fork.
double fork_and_join_seconds(const Cores& cores, double seconds);

}  // namespace strop::bench
