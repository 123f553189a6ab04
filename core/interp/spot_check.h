// What it takes to check one call without Strop. Its size, and the time to make it, do not grow
// with the tensors.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/interp/estimate.h"
#include "core/interp/fold.h"
#include "core/interp/test_data.h"

namespace strop {

struct KnownElement {
  int64_t offset = 0;
  Estimate expected;  ///< It is bounded.
};

struct SpotCheck {
  DataKind kind = DataKind::Continuous;
  DataPatterns inputs;
  /// By output. There are fewer, or none, where an element takes long to interpret.
  std::map<std::string, std::vector<KnownElement>> samples;
  bool may_fail = false;  ///< Whether a correct kernel may find a subscript out of range.
};

/// `program` is specialized for the sizes. Empty if it has no result on such data, or might never
/// end. Equal arguments give equal checks.
std::optional<SpotCheck> make_spot_check(const Program& program, const Sizes& sizes, DataKind kind,
                                         SumRounding rounding);

}  // namespace strop
