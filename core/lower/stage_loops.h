#pragma once

#include <functional>
#include <vector>

#include "core/lower/storage.h"

namespace strop {

/// An array with a dimension for each of some loops, so that they walk it in order.
/// A thread loop needs none, as each thread has an array of its own.
struct LoopArray {
  Index offset;
  Index size;
};

/// One stage's loops, from which its nest and the nests that serve it are made.
class StageLoops {
 public:
  StageLoops(const Stage& stage, const Nest& nest, const Domain& domain, int64_t native_lanes);

  const Stage& stage() const { return stage_; }
  const Nest& nest() const { return nest_; }
  const Domain& domain() const { return domain_; }

  /// The stage's values, and the element that they go to, in terms of the loops.
  const std::vector<Expr>& values() const { return values_; }
  std::vector<Index> subscripts() const;

  /// The loops inside the first `depth` for which `keep` holds.
  std::vector<Loop> inner_loops(size_t depth, const std::function<bool(const Loop&)>& keep) const;

  /// The inner loops that move an element with these subscripts.
  std::vector<Loop> moving_loops(size_t depth, const std::vector<Index>& subscripts) const;

  /// Those of the loop at `depth`, in the stage's own nest.
  LoopBounds bounds(size_t depth) const {
    return domain_.bounds(nest_.loops[depth].var, nest_.outer_vars(depth));
  }

  /// Runs `body` over the valid iterations of `loops`, directly inside the first `depth` loops.
  Stmt wrap(size_t depth, const std::vector<Loop>& loops, Stmt body) const;

  /// Runs `body` over the capacities of the loops inside the first `depth`, which are all static.
  Stmt wrap_whole(size_t depth, Stmt body) const;

  /// The lanes in each vector of a vectorized loop.
  int64_t width(const Loop& loop) const;

  /// The loop's capacity, rounded up to whole vectors if it is vectorized.
  Index padded_capacity(const Loop& loop) const;

  LoopArray array_over(const std::vector<Loop>& loops) const;

 private:
  const Stage& stage_;
  const Nest& nest_;
  const Domain& domain_;
  int64_t native_lanes_;
  std::vector<Expr> values_;
};

/// Whether the innermost of `loops` is vectorized.
bool ends_in_vector(const std::vector<Loop>& loops);

}  // namespace strop
