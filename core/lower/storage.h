#pragma once

#include <map>
#include <vector>

#include "core/ir/function.h"
#include "core/schedule/regions.h"

namespace strop {

/// Where a tensor, or the region of it that exists at one time, lies in a buffer.
struct Storage {
  TensorId buffer{};
  std::vector<Index> origin;
  std::vector<Index> shape;

  Index offset(const std::vector<Index>& subscripts) const;

  /// Whether the element lies in the buffer.
  Expr holds(const std::vector<Index>& subscripts) const;
};

using Storages = std::map<TensorId, Storage>;

/// `0 <= subscript < extent`.
Expr is_within(const Index& subscript, const Index& extent);

/// Puts inputs and outputs in the caller's buffers, and gives each temporary one that fits its
/// region. Versions of a tensor share a buffer where `find_overwrites` allows. The old value of an
/// in-place output that may not has a buffer that `preserve_inputs` fills.
Storages assign_storage(const Schedule& schedule, const Placements& placements, Function& function);

Stmt copy_buffer(TensorId to, TensorId from, Function& function);

/// Copies the in-place outputs that need it before `body` runs.
Stmt preserve_inputs(Stmt body, const Program& program, const Storages& storages,
                     Function& function);

/// Allocates the stage's results round `body`, and first gives an effect's their starting values.
Stmt provide_results(Stmt body, const Stage& stage, const Storages& storages, Function& function);

}  // namespace strop
