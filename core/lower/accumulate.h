#pragma once

#include "core/lower/locals.h"
#include "core/lower/stage_loops.h"
#include "core/lower/thread_block.h"

namespace strop {

/// A reduction's local arrays, one for each accumulator. They have an element for each iteration of
/// the stage's own loops inside their level, times the lanes if a reduced loop is vectorized.
///
/// Each visit starts from the identities and merges into memory at the end. The k-loop of a matmul
/// then starts without waiting for a load. With no merge, a visit goes on from what memory holds.
class Accumulator {
 public:
  /// `results` are the loads of the elements that the stage defines, and `start` is what the first
  /// visit folds into, or null. Both are over flat buffers. `threads` is null on a processor.
  Accumulator(const StageLoops& loops, Exprs results, const Expr& start, const ThreadBlock* threads,
              Function& function);

  size_t depth() const { return depth_; }

  /// Lets the loops inside the first `depth`, which are static and not reduced, run whole: `update`
  /// then includes them. What they add past their ends is never written back.
  void run_whole_from(size_t depth) { whole_depth_ = depth; }

  /// The number of loops outside `update`.
  size_t update_depth() const { return whole_depth_; }

  /// The innermost statement, which folds in `values`.
  Stmt update(const Exprs& values) const;

  /// Puts the allocations, the initial values and the write-back round the loops inside the level.
  Stmt enclose(const Stmt& inner_loops) const;

 private:
  /// With no loop inside the level there is no array, and updates go straight to the results.
  bool is_direct() const { return depth_ == loops_.nest().loops.size(); }

  Exprs elements_at(const Index& offset) const;
  Stmt over_tile(const Stmt& body) const { return loops_.wrap(depth_, tile_, body); }

  // Threads that merge do so for every element of their arrays, whether the tile has it or not.
  Stmt over_capacity(Stmt body) const;
  Stmt over_partials(const Stmt& body) const;

  Stmt on_first_visit(const Stmt& first, const Stmt& later) const;
  Stmt vector_loop(int64_t count, const Stmt& body) const;
  Stmt initialize() const;
  Stmt merge_lanes(const Index& first_lane) const;
  Stmt write_back(const Exprs& totals) const;

  const StageLoops& loops_;
  const Reducer& reducer_;
  const ThreadBlock* threads_;  ///< If they hold partial results of the same elements.
  Function& function_;
  Exprs results_;
  Exprs start_;  ///< Empty for the identities.
  size_t depth_;
  size_t whole_depth_ = loops_.nest().loops.size();
  std::vector<Loop> tile_;
  const Loop* lanes_ = nullptr;  ///< The vectorized reduced loop.
  std::vector<TensorId> buffers_;
  Index offset_;
};

}  // namespace strop
