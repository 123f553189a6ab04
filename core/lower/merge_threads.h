#pragma once

#include "core/lower/locals.h"
#include "core/lower/thread_block.h"

namespace strop {

/// Merges the private `partials` of all threads along one dimension, and leaves the result with the
/// first. It shuffles where it can, and goes through shared memory for the rest.
Stmt merge_threads(const ThreadBlock& threads, int dimension, const Reducer& reducer,
                   const Exprs& partials);

}  // namespace strop
