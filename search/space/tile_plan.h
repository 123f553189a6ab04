#pragma once

#include <cstdint>

#include "search/space/register_tile.h"
#include "search/space/tile_layout.h"

namespace strop {

/// How a contraction is cut up for threads, caches and registers. Sizes count elements.
struct TilePlan {
  bool dot = false;       ///< The vectors run along the depth.
  int64_t dot_group = 1;  ///< Steps of the depth that one instruction takes in each lane.
  RegisterTile tile;
  int64_t tile_columns = 1;

  bool parallel = false;
  int64_t row_block = 0;  ///< 0 for all the rows.
  int64_t column_block = 1;
  int64_t depth_block = 1;  ///< Of the first reduced axis.
  int64_t row_group = 0;    ///< Rows that pass by one panel. With 0, the panels pass by one strip.

  int64_t unrolled_axes = 0;  ///< The last reduced axes, which are written out.
  int64_t unroll = 1;         ///< Otherwise, steps of the depth in each trip.

  bool pack_panels = false;
  bool pack_strips = false;
  bool sums_apart = false;  ///< A block of the result is summed in a buffer, tile after tile.
  bool prefetch_result = false;
  bool prefetch_panels = false;
  int64_t prefetch_steps = 0;  ///< Ahead in a laid-out panel, or 0 to fetch by blocks.
  int64_t prefetch_every = 0;  ///< Steps between hints for the next block, or 0 for once a tile.
};

/// Asks the questions about a contraction. With an epilogue, a block of the result has to stay in
/// cache until that has read it.
TilePlan plan_tiles(const StageDraft& stage, const TileLayout& layout, bool has_epilogue);

}  // namespace strop
