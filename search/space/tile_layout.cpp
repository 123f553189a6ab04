#include "search/space/tile_layout.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/access.h"
#include "search/space/constant_operands.h"

namespace strop {
namespace {

/// Whether a step along `outer` takes every load just past where `inner` ends.
bool continues(const StageDraft& stage, const Axis& outer, const std::vector<Axis>& inner) {
  return std::ranges::all_of(loads(stage.stage().values), [&](const Expr& read) {
    const Index offset =
        row_major_offset(read->indices, stage.program().tensor(read->tensor).shape);
    const std::optional<int64_t> step = offset.stride(inner.back().var);
    return step && offset.stride(outer.var) == *step * iterations(inner);
  });
}

/// Whether the axis moves none of the loads of those tensors.
bool leaves_still(const Stage& stage, const Axis& axis, const std::vector<TensorId>& tensors) {
  return std::ranges::none_of(loads(stage.values), [&](const Expr& read) {
    return std::ranges::count(tensors, read->tensor) > 0 && uses(read, axis.var);
  });
}

TileLayout lay_out(const StageDraft& own, const Contraction& shape) {
  const Stage& stage = own.stage();
  TileLayout layout{.shape = shape, .columns = {shape.column}};
  std::vector<Axis>& batch = layout.shape.batch;
  const auto can_join = [&](const Axis& axis, const Axis& side) {
    return std::ranges::count(batch, axis.var, &Axis::var) > 0 && axis.extent != 1 &&
           has_constant_extent(axis) && has_constant_extent(side);
  };
  const auto take = [&](const Axis& axis) {
    std::erase_if(batch, [&](const Axis& other) { return other.var == axis.var; });
  };

  for (auto axis = std::ranges::find(stage.axes, shape.column.var, &Axis::var);
       axis != stage.axes.begin();) {
    if (--axis; !can_join(*axis, shape.column) || !continues(own, *axis, layout.columns)) break;
    layout.columns.insert(layout.columns.begin(), *axis);
    take(*axis);
  }
  for (const Axis& axis : stage.axes) {
    if (shape.row && (axis.var == shape.row->var ||
                      (can_join(axis, *shape.row) && leaves_still(stage, axis, shape.panels)))) {
      layout.rows.push_back(axis);
      take(axis);
    }
  }
  if (!batch.empty() && batch.back().extent != 1 &&
      leaves_still(stage, batch.back(), shape.strips)) {
    layout.line = batch.back();
  }
  return layout;
}

/// Roughly what share of the time goes to useful multiply-adds.
double efficiency(const StageDraft& stage, const TileLayout& layout, bool scatters) {
  const auto share = [](int64_t useful, int64_t lost) {
    return static_cast<double>(useful) / static_cast<double>(useful + lost);
  };
  const int64_t lanes = stage.target().lanes(stage.lane_type());
  const int64_t columns = iterations(layout.columns);
  const bool transposes = layout.shape.strided_columns && !are_constant(stage, layout.shape.panels);
  const int64_t depth = iterations(layout.shape.depth);
  const double packed = share(columns, round_up(columns, lanes) - columns) *
                        share(iterations(layout.rows), transposes ? lanes : 0) *
                        share(depth, scatters ? 6 * lanes : 0);
  // A tile that is one vector wide has a load for every multiply-add.
  if (scatters) return columns > lanes ? packed : 0.9 * packed;
  return suits_dot_products(layout.shape, lanes) ? std::max(packed, 0.95 * share(depth, 6 * lanes))
                                                 : packed;
}

}  // namespace

bool suits_dot_products(const Contraction& shape, int64_t lanes) {
  return shape.strided_columns && shape.contiguous_depth &&
         2 * estimate(shape.depth.back().extent) > lanes;
}

TileLayout choose_tile_layout(const StageDraft& stage, const Contraction& shape) {
  TileLayout plain = lay_out(stage, shape);
  if (!shape.row || shape.strips.empty()) return plain;
  TileLayout swapped =
      lay_out(stage, contraction_along(stage.program(), stage.stage(), *shape.row));
  if (swapped.rows.empty() || swapped.rows.back().var != shape.column.var) return plain;
  const double usual = efficiency(stage, plain, false);
  const double gain = efficiency(stage, swapped, true) / usual;
  const bool in_doubt = usual < 0.98 && gain > 0.95;
  return in_doubt && stage.decide("lanes_along_rows", gain > 1.03) ? swapped : plain;
}

}  // namespace strop
