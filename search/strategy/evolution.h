#pragma once

#include <cstdint>
#include <memory>

#include "search/strategy/strategy.h"

namespace strop {

/// Breeds from the best points so far. A trial costs far more than a guess, so each proposal is the
/// most promising of a Shortlist, as the CostModel sees it.
///
/// After the default and the leads it tries the best point's neighbours, and then mixes in mutants,
/// crosses and fresh samples. It has converged when every neighbour of the best has been tried and
/// hundreds of proposals have gained nothing.
std::unique_ptr<Strategy> make_evolution(Space space, uint64_t seed, Guidance guidance);

}  // namespace strop
