#pragma once

#include "core/lower/stage_loops.h"

namespace strop {

/// A reduction's local array: an element for each iteration of the stage's own loops inside the
/// accumulator's level, times the lanes if a reduced loop is vectorized.
///
/// Each visit starts from the identity and folds the result into memory at the end. The k-loop of a
/// matmul then starts without waiting for a load.
class Accumulator {
 public:
  /// `start` is what the first visit folds into, over flat buffers, or null.
  Accumulator(const StageLoops& loops, const Storage& result, Expr start, const std::string& name,
              Function& function);

  size_t depth() const { return depth_; }

  /// The innermost statement, which folds in `value`.
  Stmt update(const Expr& value) const;

  /// Puts the allocation, the initial values and the write-back round the loops inside the level.
  Stmt enclose(const Stmt& inner_loops) const;

 private:
  /// With no loop inside the level there is no array, and updates go straight to the result.
  bool is_direct() const { return depth_ == loops_.nest().loops.size(); }

  Stmt fold_at(const Index& offset, const Expr& value) const;
  Stmt vector_loop(int64_t count, const Stmt& body) const;
  Stmt merge_lanes(const Index& first_lane) const;
  Stmt write_back(const Expr& value) const;

  const StageLoops& loops_;
  const Storage& result_;
  Expr start_;
  Type type_;
  Op combine_;
  size_t depth_;
  std::vector<Loop> tile_;
  const Loop* lanes_ = nullptr;  ///< The vectorized reduced loop.
  TensorId buffer_{};
  Index offset_;
};

}  // namespace strop
