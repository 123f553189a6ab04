#pragma once

#include "search/space/draft.h"

namespace strop {

/// Spreads a stage's independent axes over threads and vector lanes, and keeps its other loops in
/// their order between the two. It suits statements, and reducers that no other rule takes.
void draft_lanes(Draft& draft, const Stage& stage);

}  // namespace strop
