#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/frontend/notation.h"

namespace strop::bench {

/// A set of cases with one target for their ratios to the fastest peer.
struct Group {
  std::string_view name;
  double least_mean = 0;
  double least_case = 0;
};

enum class Tier : uint8_t {
  Short,    ///< One of the few that stand for the suite.
  Suite,    ///< The rest of the suite.
  Packed,   ///< Every contender may pack the weights beforehand.
  HeldOut,  ///< Kept out of daily work, to show whether the suite's ratios carry over.
};

/// One row of the benchmark, in float32.
struct Case {
  Group group;
  std::string kernel;  ///< A library op, or a file under the source folder.
  std::vector<std::pair<std::string, int64_t>> sizes;
  Defines defines;
  Tier tier = Tier::Suite;
  std::string constant;  ///< The name of the weights, if they may be packed beforehand.

  /// The name of the `def`.
  std::string operation() const;

  /// The operation, then the sizes: `matmul 128x3072x768`.
  std::string name() const;
};

std::vector<Case> all_cases();

/// Throws InputError if there is no such case.
Case find_case(const std::string& name);

}  // namespace strop::bench
