#pragma once

#include <map>

#include "search/model/analysis.h"
#include "search/model/run_tree.h"

namespace strop {

/// The local buffers that only unrolled and vector loops walk, and the registers that each takes.
using RegisterBuffers = std::map<TensorId, double>;

RegisterBuffers register_buffers(const Function& function, const RunTree& tree,
                                 const Target& target);

/// Fills in the loops, launches and forks. Returns the busiest loop, or null if there is no loop.
const RunTree* count_instructions(const Function& function, const RunTree& tree,
                                  const RegisterBuffers& registers, const Target& target,
                                  Analysis& analysis);

}  // namespace strop
