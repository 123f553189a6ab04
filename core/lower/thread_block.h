#pragma once

#include <array>
#include <functional>

#include "core/lower/storage.h"
#include "core/target/gpu.h"

namespace strop {

/// The threads that run one stage at the top and all that is computed in its loops.
class ThreadBlock {
 public:
  ThreadBlock(const Schedule& schedule, const Placements& placements, const Stage& top,
              const Gpu& gpu, Function& function);

  const Gpu& gpu() const { return gpu_; }
  Function& function() const { return function_; }
  int64_t extent(int dimension) const { return shape_.at(dimension); }
  int64_t size() const { return shape_[0] * shape_[1] * shape_[2]; }

  /// Runs `body` on every thread. It may use `index` and `rank`.
  Stmt on_all_threads(Stmt body) const;
  Index index(int dimension) const { return vars_.at(dimension); }
  Index rank() const { return index(0) + ((index(1) + (index(2) * shape_[1])) * shape_[0]); }

  /// Nothing, for a block of one thread.
  Stmt barrier() const;

  /// A buffer that all the block's threads see.
  TensorId add_shared(const std::string& name, Type type, int64_t size) const;

  Stmt launch(const std::string& name, Stmt body) const;

 private:
  const Gpu& gpu_;
  Function& function_;
  std::array<Index, 3> grid_{1, 1, 1};
  std::array<int64_t, 3> shape_{1, 1, 1};
  std::array<Var, 3> vars_{};
};

/// A loop from 0 that is bound to one dimension of the threads, or that is unrolled.
Stmt thread_loop(Var var, int dimension, int64_t count, Stmt body);
Stmt unrolled_loop(Var var, int64_t count, Stmt body);

Stmt intrinsic(Intrinsic::Kind kind, std::vector<Intrinsic::Address> addresses = {},
               int64_t number = 0);

}  // namespace strop
