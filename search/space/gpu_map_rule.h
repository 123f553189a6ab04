#pragma once

#include "search/space/draft.h"

namespace strop {

/// Gives each thread a few elements of the result, or iterations of the statements, with neighbours
/// on neighbouring threads. It suits any stage that has an independent axis. `fold`, if not null,
/// is a short reduction that the stage alone reads: each thread then computes the elements it
/// needs.
void draft_gpu_map(Draft& draft, const Stage& stage, const Stage* fold);

}  // namespace strop
