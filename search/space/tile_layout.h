#pragma once

#include <optional>
#include <vector>

#include "search/space/contraction.h"
#include "search/space/draft.h"

namespace strop {

/// Which axes of a contraction's result become the sides of its register tile.
struct TileLayout {
  Contraction shape;  ///< Its batch has only the axes that are in neither list below.

  // Each list is fused into one loop, so that short axes do not leave tiles half empty.
  std::vector<Axis> rows;
  std::vector<Axis> columns;

  /// A batch axis along which the strips stay put, such as an image's y. A tile may take vectors
  /// from several of its lines.
  std::optional<Axis> line;
};

/// Whether vectors could run along the depth, which spares packing a transposed panel.
bool suits_dot_products(const Contraction& shape, int64_t lanes);

/// Where the result's contiguous axis fills vectors badly, it offers to put the lanes along the
/// rows instead: along a convolution's filters, say.
TileLayout choose_tile_layout(const StageDraft& stage, const Contraction& shape);

}  // namespace strop
