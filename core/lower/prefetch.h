#pragma once

#include "core/lower/stage_loops.h"

namespace strop {

/// Hints for the cache lines that `subscripts` will sweep when the loop `prefetch.ahead` has gone
/// `prefetch.distance` iterations further. `line` is a cache line's length in elements.
/// Iterations that would fetch the same lines each take a share of them.
Stmt prefetch_lines(const StageLoops& loops, const Prefetching& prefetch,
                    const std::vector<Index>& subscripts, const Storage& storage, int64_t line);

}  // namespace strop
