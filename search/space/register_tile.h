#pragma once

#include <cstdint>

#include "search/space/draft.h"

namespace strop {

/// A contraction's accumulators. Its vectors lie along the columns, or each holds the partial sums
/// of one column.
struct RegisterTile {
  int64_t rows = 1;
  int64_t vectors = 1;  ///< In each line.
  int64_t lines = 1;
};

/// Offers the tiles that fit the registers and keep the arithmetic units busy on a result of that
/// size, ragged edges included.
RegisterTile choose_register_tile(const StageDraft& stage, RegisterTile result);

}  // namespace strop
