#include "core/schedule/shared_tiles.h"

#include <algorithm>

#include "core/support/integers.h"

namespace strop {
namespace {

/// More than any device has, and few enough that sizes cannot overflow.
constexpr int64_t kMostElements = int64_t{1} << 20;

[[noreturn]] void refuse_unbounded() {
  throw InputError(
      "what one iteration reads of it has no small constant bound: share it further in");
}

std::vector<Range> box_of(const Expr& read, const std::map<Var, Range>& axes, const Facts& facts) {
  std::vector<Range> box;
  for (const Index& subscript : read->indices) {
    const std::optional<Range> range = range_over(subscript, axes, facts);
    if (!range) refuse_unbounded();
    box.push_back({facts.simplify(range->low), facts.simplify(range->high)});
  }
  return box;
}

/// Grows the tile round the box, if the two move together.
bool absorb(SharedTile& tile, const std::vector<Range>& box, const Facts& facts) {
  const auto move_together = [](const Range& a, const Range& b) {
    return (a.low - b.low).as_constant().has_value();
  };
  if (!std::ranges::equal(tile.box, box, move_together)) return false;
  for (size_t d = 0; d < box.size(); ++d) {
    tile.box[d] = {min(tile.box[d].low, box[d].low),
                   facts.simplify(max(tile.box[d].high, box[d].high))};
  }
  return true;
}

/// The ranges of loops that never stop short. Tensor cores read whole matrices, even past that.
Facts reach_of(const Nest& nest, const Domain& domain) {
  Facts reach;
  for (const Loop& loop : nest.loops) {
    const Index& capacity = domain.capacity(loop.var);
    const bool in_matrix =
        nest.tensor_cores && std::ranges::count(nest.tensor_cores->value, loop.var) > 0;
    reach.assume_range(loop.var, 0,
                       in_matrix ? round_up(capacity.constant(), kMatrixSide) : capacity);
  }
  return reach;
}

void make_room_for_matrices(SharedTile& tile, const Nest& nest, const Domain& domain) {
  const Facts reach = reach_of(nest, domain);
  const std::vector<Index> distances = distances_in(tile, tile.reads.front(), nest, domain);
  for (size_t d = 0; d < distances.size(); ++d) {
    const std::optional<int64_t> farthest = reach.bounds(distances[d]).high;
    if (!farthest) refuse_unbounded();
    tile.shape[d] = std::max(tile.shape[d], *farthest + 1);
  }
}

void settle_shape(SharedTile& tile, const Nest& nest, const Domain& domain, const Facts& facts) {
  for (const Range& range : tile.box) {
    const std::optional<int64_t> most = facts.bounds(range.high - range.low + 1).high;
    if (!most) refuse_unbounded();
    tile.shape.push_back(std::max<int64_t>(*most, 1));
  }
  if (nest.tensor_cores) make_room_for_matrices(tile, nest, domain);
  double elements = 1;
  for (const int64_t extent : tile.shape) elements *= static_cast<double>(extent);
  if (elements > kMostElements) refuse_unbounded();
}

std::vector<Index> layout_of(const SharedTile& tile) {
  std::vector<Index> layout(tile.shape.begin(), tile.shape.end());
  if (tile.sharing.transposed) std::swap(layout.back(), layout[layout.size() - 2]);
  layout.back() = layout.back() + tile.sharing.pad;
  return layout;
}

}  // namespace

Index SharedTile::offset(std::vector<Index> distances) const {
  if (sharing.transposed) std::swap(distances.back(), distances[distances.size() - 2]);
  return row_major_offset(distances, layout_of(*this));
}

int64_t SharedTile::size() const {
  return round_up(element_count(layout_of(*this)).constant(), 16);
}

std::vector<SharedTile> shared_tiles(const Stage& stage, const Nest& nest, const Domain& domain,
                                     const Sharing& sharing) {
  const size_t depth = nest.depth_of(sharing.loop) + 1;
  const Facts facts = domain.facts_at(depth);
  std::map<Var, Range> axes;
  for (const auto& [axis, sweep] : domain.sweeps_at(depth)) axes[axis] = sweep.range;

  std::vector<SharedTile> tiles;
  for (const Expr& read : loads(stage.values)) {
    if (read->tensor != sharing.tensor) continue;
    const std::vector<Range> box = box_of(read, axes, facts);
    // Tensor cores count on zeros right after an operand's own box.
    if (tiles.empty() || nest.tensor_cores || !absorb(tiles.back(), box, facts)) {
      tiles.push_back({.sharing = sharing, .box = box});
    }
    tiles.back().reads.push_back(read);
  }
  for (SharedTile& tile : tiles) settle_shape(tile, nest, domain, facts);
  return tiles;
}

bool holds_whole_loops(const SharedTile& tile, const Expr& read, const Nest& nest,
                       const Domain& domain) {
  const Facts reach = reach_of(nest, domain);
  const auto is_within = [&](const Index& distance, int64_t extent) {
    return reach.proves(distance) && reach.proves(extent - 1 - distance);
  };
  return std::ranges::equal(distances_in(tile, read, nest, domain), tile.shape, is_within);
}

std::vector<Index> distances_in(const SharedTile& tile, const Expr& read, const Nest& nest,
                                const Domain& domain) {
  Substitution idle;
  for (const Loop& loop : nest.loops) {
    if (domain.capacity(loop.var) == 1) idle[loop.var] = 0;
  }
  std::vector<Index> distances;
  for (size_t d = 0; d < tile.box.size(); ++d) {
    const Index subscript = substitute(read->indices[d], domain.axis_values());
    distances.push_back(substitute(subscript - tile.box[d].low, idle));
  }
  return distances;
}

}  // namespace strop
