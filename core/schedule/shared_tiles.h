#pragma once

#include "core/schedule/domain.h"

namespace strop {

/// The side of the tiles that tensor cores work on.
constexpr int64_t kMatrixSide = 16;

/// A box of a tensor that a block keeps in shared memory, with zeros wherever it has no element.
struct SharedTile {
  Sharing sharing;
  std::vector<Expr> reads;     ///< Those that it serves, in the stage's axes.
  std::vector<Range> box;      ///< What one iteration of the sharing's loop needs.
  std::vector<int64_t> shape;  ///< It holds any such box.

  /// Of the element at these distances from the box's corner.
  Index offset(std::vector<Index> distances) const;

  /// The elements of one buffer: whole 16-byte words, whatever the type.
  int64_t size() const;
};

/// The tiles of one `share`: one, unless the reads lie far apart. Throws InputError if a box has no
/// constant bound.
std::vector<SharedTile> shared_tiles(const Stage& stage, const Nest& nest, const Domain& domain,
                                     const Sharing& sharing);

/// Whether the read would stay inside the tile if no loop stopped short of its capacity.
bool holds_whole_loops(const SharedTile& tile, const Expr& read, const Nest& nest,
                       const Domain& domain);

/// How far a read of the tile is from its corner, in terms of the stage's loops.
std::vector<Index> distances_in(const SharedTile& tile, const Expr& read, const Nest& nest,
                                const Domain& domain);

}  // namespace strop
