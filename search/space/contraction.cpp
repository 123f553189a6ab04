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

std::optional<Contraction> as_contraction(const Program& program, const Stage& stage) {
  const auto column = std::find_if(stage.axes.rbegin(), stage.axes.rend(),
                                   [](const Axis& axis) { return axis.extent != 1; });
  if (!stage.reduction || column == stage.axes.rend()) return std::nullopt;

  Contraction shape{.column = *column, .depth = stage.reduction->axes, .contiguous_depth = true};
  std::vector<Expr> reads = loads(stage.values);
  std::erase_if(reads, [&](const Expr& read) { return !moves_with(read, shape.depth); });
  shape.row = find_row(stage, reads, shape.column);
  for (const Axis& axis : stage.axes) {
    if (axis.var != column->var && !(shape.row && axis.var == shape.row->var)) {
      shape.batch.push_back(axis);
    }
  }

  bool reused_across_columns = false;
  for (const Expr& read : reads) {
    if (uses(read, column->var)) {
      add_once(shape.panels, read->tensor);
    } else if (shape.row && uses(read, shape.row->var)) {
      add_once(shape.strips, read->tensor);
    }
    reused_across_columns |= !uses(read, column->var);
    shape.strided_columns |= is_strided(program, read, column->var);
    shape.contiguous_depth &= !is_strided(program, read, shape.depth.back().var);
  }
  std::erase_if(shape.strips,
                [&](TensorId tensor) { return std::ranges::count(shape.panels, tensor) > 0; });

  const bool reduces_rows =
      shape.strided_columns && shape.contiguous_depth && !(shape.row && reused_across_columns);
  return reduces_rows ? std::nullopt : std::optional(shape);
}

}  // namespace strop
