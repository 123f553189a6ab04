#include "search/space/register_tile.h"

#include <algorithm>

#include "core/support/integers.h"
#include "search/space/dot_groups.h"

namespace strop {
namespace {

/// Half-cycles for one step of the depth, on a core with two multiply-add units of latency four
/// and two load ports. Among equals, fewer loads win, and vectors come from further away.
double step_cost(int64_t rows, int64_t vectors) {
  if (rows == 0 || vectors == 0) return 0;
  constexpr double kLatency = 8.8;  // Eight chains leave no slack for a late load.
  constexpr double kVectorFromL2 = 2.2;
  const auto height = static_cast<double>(rows);
  const auto width = static_cast<double>(vectors);
  return std::max({height * width, height + width, kVectorFromL2 * width, kLatency}) +
         (0.1 * height) + (0.15 * width);
}

/// The sum of `cost` over the pieces that `whole` is cut into.
double over_pieces(int64_t whole, int64_t piece, const auto& cost) {
  const int64_t full = whole / piece;
  return (static_cast<double>(full) * cost(piece)) + cost(whole % piece);
}

struct TileModel {
  const Isa& isa;
  bool fma = false;
  RegisterTile result;

  /// The same for the whole result.
  double cost(RegisterTile tile) const {
    return over_pieces(result.rows, tile.rows, [&](int64_t rows) {
      return over_pieces(result.lines, tile.lines, [&](int64_t lines) {
        return over_pieces(result.vectors, tile.vectors,
                           [&](int64_t vectors) { return step_cost(rows, lines * vectors); });
      });
    });
  }

  /// The other registers hold one row of the panel, one broadcast and, without FMA, one product.
  int64_t most_rows(RegisterTile tile) const {
    constexpr int64_t kAddressRegisters = 14;
    const int64_t width = tile.lines * tile.vectors;
    const int64_t spare = isa.vector_registers - width - (fma ? 1 : 2);
    return std::clamp<int64_t>(spare / width, 1, std::min(result.rows, kAddressRegisters));
  }

  RegisterTile with_best_rows(RegisterTile tile) const {
    RegisterTile best = tile;
    for (tile.rows = 1; tile.rows <= most_rows(tile); ++tile.rows) {
      if (cost(tile) < cost(best)) best = tile;
    }
    return best;
  }
};

/// The options that cost at most `tolerance` times the cheapest, which is preferred.
int64_t choose_among_best(const StageDraft& stage, std::string_view question,
                          std::vector<int64_t> options, double tolerance, const auto& cost) {
  const int64_t best = std::ranges::min(options, {}, cost);
  std::erase_if(options, [&](int64_t option) { return cost(option) > tolerance * cost(best); });
  return stage.choose(question, options, best);
}

}  // namespace

RegisterTile choose_register_tile(const StageDraft& stage, RegisterTile result) {
  constexpr int64_t kWidest = 12;
  const TileModel model{stage.target().isa, multiplies_and_adds(stage), result};
  // With few rows memory sets the pace, and the model deserves less trust.
  const double tolerance = result.rows <= 32 ? 1.3 : 1.06;
  const auto widths = [&](int64_t lines) {
    const int64_t most = kMostLanes / stage.target().lanes(stage.lane_type());
    return capped({1, 2, 3, 4, 5, 6, 7, 8, 12}, std::min({result.vectors, most, kWidest / lines}));
  };
  const auto cost = [&](int64_t lines, int64_t vectors) {
    return model.cost(model.with_best_rows({.vectors = vectors, .lines = lines}));
  };

  RegisterTile tile;
  tile.lines = choose_among_best(
      stage, "tile_lines", capped({1, 2, 3, 4, 6, 8}, result.lines), tolerance, [&](int64_t lines) {
        const auto with = [&](int64_t vectors) { return cost(lines, vectors); };
        return with(std::ranges::min(widths(lines), {}, with));
      });
  tile.vectors = choose_among_best(stage, "tile_vectors", widths(tile.lines), tolerance,
                                   [&](int64_t vectors) { return cost(tile.lines, vectors); });
  const int64_t most = model.most_rows(tile);
  tile.rows = choose_among_best(
      stage, "tile_rows",
      {model.with_best_rows(tile).rows, most, std::max<int64_t>(most - 1, 1),
       ceil_div(2 * most, 3)},
      tolerance, [&](int64_t rows) { return model.cost({rows, tile.vectors, tile.lines}); });
  return tile;
}

}  // namespace strop
