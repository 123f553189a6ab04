#include "search/space/contraction.h"

#include <algorithm>

#include "search/space/access.h"

namespace strop {
namespace {

void add_once(std::vector<TensorId>& tensors, TensorId tensor) {
  if (std::ranges::count(tensors, tensor) == 0) tensors.push_back(tensor);
}

/// The longest axis along which a panel stays put.
std::optional<Axis> find_row(const Stage& stage, const std::vector<Expr>& reads,
                             const Axis& column) {
  std::optional<Axis> row;
  for (const Expr& read : reads) {
    if (!uses(read, column.var)) continue;
    for (const Axis& axis : reuse_axes(read, stage.axes)) {
      if (!row || estimate(axis.extent) >= estimate(row->extent)) row = axis;
    }
  }
  return row;
}

}  // namespace

Contraction contraction_along(const Program& program, const Stage& stage, const Axis& column) {
  Contraction shape{.column = column, .depth = stage.reduction->axes, .contiguous_depth = true};
  std::vector<Expr> reads = loads(stage.values);
  std::erase_if(reads, [&](const Expr& read) { return !moves_with(read, shape.depth); });
  shape.row = find_row(stage, reads, shape.column);
  for (const Axis& axis : stage.axes) {
    if (axis.var != column.var && !(shape.row && axis.var == shape.row->var)) {
      shape.batch.push_back(axis);
    }
  }

  for (const Expr& read : reads) {
    if (uses(read, column.var)) {
      add_once(shape.panels, read->tensor);
    } else if (shape.row && uses(read, shape.row->var)) {
      add_once(shape.strips, read->tensor);
    }
    shape.strided_columns |= is_strided(program, read, column.var);
    shape.contiguous_depth &= !is_strided(program, read, shape.depth.back().var);
  }
  std::erase_if(shape.strips,
                [&](TensorId tensor) { return std::ranges::count(shape.panels, tensor) > 0; });
  return shape;
}

std::optional<Contraction> as_contraction(const Program& program, const Stage& stage) {
  if (!stage.reduction || stage.axes.empty() || last_long_axis(stage).extent == 1) {
    return std::nullopt;
  }
  const Contraction shape = contraction_along(program, stage, last_long_axis(stage));
  const bool reused_across_columns =
      std::ranges::any_of(loads(stage.values), [&](const Expr& read) {
        return moves_with(read, shape.depth) && !uses(read, shape.column.var);
      });
  const bool reduces_rows =
      shape.strided_columns && shape.contiguous_depth && !(shape.row && reused_across_columns);
  return reduces_rows ? std::nullopt : std::optional(shape);
}

}  // namespace strop
