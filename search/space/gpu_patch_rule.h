#pragma once

#include "search/space/draft.h"

namespace strop {

/// Offers to give each block a rectangle of the result, and to pass through shared memory the reads
/// that are transposed or that overlap, as a stencil's do. Returns false, having written nothing,
/// if there are none or the offer is declined.
bool draft_gpu_patches(Draft& draft, const Stage& stage);

}  // namespace strop
