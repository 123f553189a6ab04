#pragma once

#include "search/model/analysis.h"
#include "search/model/instructions.h"
#include "search/model/run_tree.h"

namespace strop {

/// Fills in the traffic, and the footprints of `busiest` and of the loops round it.
///
/// If one iteration of a loop fits a cache, the whole loop fetches each of its lines once. If not,
/// every iteration fetches its own again. The outermost loop is the caller's, which repeats.
void count_traffic(const Function& function, const RunTree& tree, const RegisterBuffers& registers,
                   const Caches& caches, const RunTree* busiest, Analysis& analysis);

}  // namespace strop
