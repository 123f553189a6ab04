#pragma once

#include "core/lower/storage.h"

namespace strop {

/// Keeps a temporary in the part of an output that a map is about to compute from it, element for
/// element. That saves cache, and the output's lines arrive while the producer computes.
/// A temporary that is small enough for registers keeps its own buffer.
void borrow_outputs(const Schedule& schedule, const Placements& placements,
                    const Function& function, Storages& storages);

}  // namespace strop
