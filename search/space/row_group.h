#pragma once

#include <cstddef>
#include <vector>

#include "search/space/draft.h"

namespace strop {

/// Maps and row reductions that run together a few rows at a time, so that each row comes from
/// memory once: a norm, a softmax, or one stage alone.
struct RowGroup {
  const Stage* host = nullptr;
  std::vector<const Stage*> members;  ///< Producers first.
  size_t row_axes = 0;                ///< How many leading axes of each stage pick the row.
};

/// The host and those of `candidates` that only its rows need. An output joins only if the rows
/// that `rule` makes turn out to cover it exactly once.
RowGroup find_row_group(const Draft& draft, const Stage& host, std::vector<const Stage*> candidates,
                        void (*rule)(Draft&, const RowGroup&));

}  // namespace strop
