#include "search/space/register_tile.h"

#include <algorithm>

#include "core/support/integers.h"

namespace strop {
namespace {

/// Half-cycles for one step of the depth, on a core with two multiply-add units of latency four
/// and two load ports. Among equals, fewer loads win, and vectors come from further away.
double step_cost(int64_t rows, int64_t vectors) {
  if (rows == 0 || vectors == 0) return 0;
  const int64_t bound = std::max({rows * vectors, rows + vectors, int64_t{8}});
  return static_cast<double>(bound) + (0.1 * static_cast<double>(rows)) +
         (0.15 * static_cast<double>(vectors));
}

struct TileModel {
  const Isa& isa;
  int64_t rows = 1;
  int64_t vectors = 1;

  /// The same for the whole result.
  double cost(RegisterTile tile) const {
    const auto strip_cost = [&](int64_t height) {
      const int64_t tiles = vectors / tile.vectors;
      return (static_cast<double>(tiles) * step_cost(height, tile.vectors)) +
             step_cost(height, vectors % tile.vectors);
    };
    const int64_t strips = rows / tile.rows;
    return (static_cast<double>(strips) * strip_cost(tile.rows)) + strip_cost(rows % tile.rows);
  }

  /// The other registers hold one row of the panel, one broadcast and, without FMA, one product.
  int64_t most_rows(int64_t width) const {
    constexpr int64_t kAddressRegisters = 14;
    const int64_t spare = isa.vector_registers - width - (isa.fma ? 1 : 2);
    return std::clamp<int64_t>(spare / width, 1, std::min(rows, kAddressRegisters));
  }

  RegisterTile best_of_width(int64_t width) const {
    RegisterTile best{1, width};
    for (RegisterTile tile = best; tile.rows <= most_rows(width); ++tile.rows) {
      if (cost(tile) < cost(best)) best = tile;
    }
    return best;
  }
};

}  // namespace

RegisterTile choose_register_tile(const StageDraft& stage, const Isa& isa, int64_t rows,
                                  int64_t vectors) {
  const TileModel model{isa, rows, vectors};
  const auto width_cost = [&](int64_t width) { return model.cost(model.best_of_width(width)); };
  const int64_t lanes = isa.vector_bytes / stage.lane_type().bytes();
  // With few rows memory sets the pace, and the model deserves less trust.
  const double tolerance = rows <= 32 ? 1.3 : 1.06;

  std::vector<int64_t> widths =
      capped({1, 2, 3, 4, 5, 6, 8, 12}, std::min(vectors, kMostLanes / lanes));
  const int64_t best = std::ranges::min(widths, {}, width_cost);
  std::erase_if(widths,
                [&](int64_t width) { return width_cost(width) > tolerance * width_cost(best); });
  RegisterTile tile = model.best_of_width(stage.choose("tile_vectors", widths, best));

  const int64_t most = model.most_rows(tile.vectors);
  std::vector<int64_t> heights{tile.rows, most, std::max<int64_t>(most - 1, 1),
                               ceil_div(2 * most, 3)};
  std::erase_if(heights, [&](int64_t height) {
    return model.cost({height, tile.vectors}) > tolerance * model.cost(tile);
  });
  tile.rows = stage.choose("tile_rows", heights, tile.rows);
  return tile;
}

}  // namespace strop
