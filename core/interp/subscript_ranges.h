#pragma once

#include <cstdint>
#include <map>

#include "core/ir/program.h"

namespace strop {

/// The whole numbers that keep a tensor's use as a subscript in range.
struct SubscriptRange {
  int64_t low = 0;
  int64_t high = 0;          ///< Inclusive. Below `low` if there are none.
  bool bounds_loop = false;  ///< As the row starts of a sparse matrix do, which ascend.
};

/// For each tensor of a fully specialized program that is a subscript after no more than copies,
/// casts, offsets and strides. These are guesses at valid data, and prove nothing.
std::map<TensorId, SubscriptRange> find_subscript_ranges(const Program& program);

}  // namespace strop
