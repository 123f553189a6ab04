#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <vector>

#include "search/strategy/point.h"

namespace strop {

/// Ten points. `panel` is asked only when packing, and its options depend on `tile`.
inline void small_space(Chooser& chooser) {
  const int64_t tile = chooser.choose({"tile", {2, 4, 8}, 4});
  if (chooser.choose({"pack", {0, 1}, 1}) == 0) return;
  std::vector<int64_t> panels{tile, 2 * tile};
  if (tile == 8) panels.push_back(32);
  chooser.choose({"panel", panels, 2 * tile});
}
inline constexpr size_t kSmallSpaceSize = 10;

/// Millions of points, asked as a matmul's sketch would.
inline void matmul_space(Chooser& chooser) {
  const int64_t vectors = chooser.choose({"vectors", {1, 2, 3, 4}, 2});
  std::vector<int64_t> rows;
  for (int64_t count = 1; count * vectors <= 12; ++count) rows.push_back(count);
  chooser.choose({"rows", rows, rows.back()});
  chooser.choose({"order", {0, 1, 2}, 0});
  if (chooser.choose({"pack", {0, 1}, 1}) == 1) chooser.choose({"pack_both", {0, 1}, 0});
  chooser.choose({"depth", {16, 32, 64, 96, 128, 192, 256, 384, 512, 1024}, 128});
  chooser.choose({"width", {32, 64, 128, 256, 512, 1024}, 512});
  chooser.choose({"height", {24, 48, 96, 192, 384}, 96});
  chooser.choose({"unroll", {1, 2, 4, 8}, 1});
  chooser.choose({"prefetch", {0, 1, 2, 4, 8}, 0});
  chooser.choose({"idle", {0, 1, 2}, 0});
}

/// A fake timer for `matmul_space`, whose least cost is 1. The best depth hangs on the loop order,
/// and the best width on the depth. Some points fail.
inline std::optional<double> matmul_cost(const Answers& point) {
  const auto at = [&](const char* name) { return static_cast<double>(point.at(name)); };
  const auto octaves = [](double value, double best) { return std::abs(std::log2(value / best)); };
  if (at("unroll") == 8 && at("vectors") == 4) return std::nullopt;

  const double accumulators = at("rows") * at("vectors");
  double cost = std::sqrt(12 / accumulators) * (1 + (0.06 * octaves(at("vectors"), 3)));
  cost *= at("pack") == 0 ? 2.5 : 1 + (0.04 * (1 - at("pack_both")));
  cost *= at("order") == 1 ? 1 : 1.07 + (0.2 * at("order"));
  cost *= 1 + (0.06 * octaves(at("depth"), at("order") == 1 ? 512 : 192));
  cost *= 1 + (0.05 * octaves(at("depth") * at("width"), 65536));
  cost *= 1 + (0.01 * octaves(at("height"), 192));
  cost *= 1 + (0.03 * octaves(at("unroll"), 4));
  return cost * (1 + (0.015 * octaves(1 + at("prefetch"), 3)));
}

}  // namespace strop
