#pragma once

#include <map>
#include <vector>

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

/// Puts inputs and outputs in the caller's buffers, and gives each temporary one that fits its
/// region. The old value of an in-place output shares the caller's buffer if it is never needed
/// after being overwritten, and otherwise has a buffer that `preserve_inputs` fills.
Storages assign_storage(const Schedule& schedule, const Placements& placements, Function& function);

/// Copies the in-place outputs that need it before `body` runs.
Stmt preserve_inputs(Stmt body, const Program& program, const Storages& storages,
                     Function& function);

}  // namespace strop
