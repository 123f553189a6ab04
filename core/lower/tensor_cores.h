#pragma once

#include "core/lower/share.h"
#include "core/schedule/matrix_product.h"

namespace strop {

/// The three innermost loops of a tensorized stage, as one warp's matrix instructions. Its sums are
/// float32, spread over the lanes' private arrays as `mma` wants them.
class WarpProduct {
 public:
  /// `result` is the load of the element that the stage defines, and `start` what it adds to, or
  /// null. Both are over flat buffers.
  WarpProduct(const Program& program, const StageLoops& loops, const SharedReads& shared,
              Expr result, Expr start, Function& function);

  /// The number of loops outside `update`, and outside the sums.
  size_t update_depth() const { return loops_.nest().loops.size() - 3; }
  size_t depth() const { return loops_.nest().accumulator_depth(); }

  Stmt update() const;

  /// Puts the sums' allocation, clearing and write-back round the loops inside their level.
  Stmt enclose(const Stmt& inner_loops) const;

 private:
  Type type() const { return operands_[0].read->type; }

  /// The matrices along the loop over rows (0) or columns (1).
  int64_t matrices(size_t side) const;
  Index first_sum(const Index& row, const Index& half_column) const;
  Expr shared_element(size_t side, const Index& across, const Index& along) const;
  Stmt load_matrix(size_t side, const Intrinsic::Address& to, const Index& across,
                   const Index& along) const;
  Stmt write_back() const;
  Stmt on_each_lane(const Stmt& body) const;

  const StageLoops& loops_;
  const SharedReads& shared_;
  Function& function_;
  std::array<MatrixOperand, 2> operands_;
  std::array<Var, 3> tile_;
  std::vector<Loop> warps_;  ///< The thread loops inside the sums' level.
  Expr result_;
  Expr start_;
  Var lane_;
  TensorId sums_;
};

}  // namespace strop
