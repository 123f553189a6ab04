#pragma once

#include "search/space/contraction.h"
#include "search/space/draft.h"

namespace strop {

/// Gives each block a tile of a contraction that has rows, and each thread or warp a part of that
/// in registers. The operands pass through shared memory a step of the depth at a time.
/// `epilogue`, if not null, is a map of the same shape that alone reads the result. It then runs on
/// each block's tile, in the same launch.
void draft_gpu_tiles(Draft& draft, const Stage& stage, const Contraction& shape,
                     const Stage* epilogue);

}  // namespace strop
