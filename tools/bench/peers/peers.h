// The libraries that Strop is compared with. Each is loaded at run time, so none is needed.
#pragma once

#include <vector>

#include "tools/bench/contender.h"

namespace strop::bench {

/// Has libraries that are loaded from now on use the target's threads and instruction set.
void configure_libraries(const Target& target);

/// Every peer. One that is not installed has no routes, and its description says why.
std::vector<Contender> load_peers(const Problem& problem);

}  // namespace strop::bench
