#pragma once

#include "search/space/contraction.h"
#include "search/space/draft.h"

namespace strop {

/// Schedules a contraction as a BLAS does: blocks for threads, panels for caches, a tile for
/// registers. `epilogue`, if not null, is a map of the same shape that alone reads the result. It
/// then runs on each block while that is in cache.
void draft_tiles(Draft& draft, const Stage& stage, const Contraction& shape, const Stage* epilogue);

}  // namespace strop
