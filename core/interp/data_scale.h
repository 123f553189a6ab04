#pragma once

#include <cstdint>

#include "core/ir/program.h"

namespace strop {

/// How large test data may be, for a program's reductions to stay informative.
struct DataScale {
  double terms = 1;    ///< The most terms that meet in one element, through all its reductions.
  double factors = 1;  ///< The length of the longest product.
  bool has_long_product = false;  ///< One of ordinary data could leave its type's range.

  /// The magnitude that each term of a sum may have, for the sum to stay exact in its type.
  double room = 0x1p24;
};

/// `program` is fully specialized.
DataScale measure_scale(const Program& program);

}  // namespace strop
