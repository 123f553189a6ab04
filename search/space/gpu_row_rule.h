#pragma once

#include "search/space/row_group.h"

namespace strop {

/// Gives each row to part of a warp, a warp or a block, which sweeps it once for each stage. What
/// the members compute stays in shared memory, so the group is one launch.
void draft_gpu_rows(Draft& draft, const RowGroup& group);

/// Whether a block has room for one row of what the member computes.
bool fits_in_block(const Draft& draft, const Stage& member, size_t row_axes);

}  // namespace strop
